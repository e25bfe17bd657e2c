"""A character's lines for recall, and those that each scene brings up."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from storyc.module.lines import digest_of, lines_path, read_lines, row_digest
from storyc.module.sidecar import Sidecar
from storyc.review.timeline import Moment
from storyc_runtime.recall import Memory, Recalled


@dataclass(frozen=True)
class Recall:
    """What the page shows of the file of lines beside a module."""

    file: str
    lines: Sequence[Recalled]
    written: list[Recalled]
    """The lines that were added or changed by hand."""
    deleted: int
    """How many of the compiled lines are no longer there in their own words."""
    shown: list[tuple[str, str]]
    """The kind and text of each line that some scene brings up."""
    scenes: list[list[int]]
    """For each scene, places in `shown`."""

    @property
    def kinds(self) -> Counter[str]:
        return Counter(line.kind for line in self.lines)


def recall_of(
    module: Path, sidecar: Sidecar | None, name: str, moments: Sequence[Moment]
) -> Recall:
    """Rank the lines in each scene, as the runtime does."""
    lines = read_lines(module) or []
    compiled = set(sidecar.recall if sidecar and lines else ())
    written = [line for line in lines if compiled and row_digest(line) not in compiled]
    deleted = {each.partition(" ")[0] for each in compiled} - {*map(digest_of, lines)}
    memory = Memory(lines if moments else ())
    places: dict[tuple[str, str], int] = {}
    scenes = [
        [
            places.setdefault((line.kind, line.text), len(places))
            for line in memory.recall(each.scene, name, each.chapter, each.variables)
        ]
        for each in (moments if lines else ())
    ]
    file = lines_path(module).name
    return Recall(file, lines, written, len(deleted), list(places), scenes)
