"""Which reader takes which file."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

from storyc.story.line_limit import refuse_long_actions, refuse_long_lines
from storyc.story.readers.rpgmaker import is_story_file
from storyc.story.source import Source
from storyc.story.storyline import Action


@dataclass(frozen=True)
class Format:
    """A reader, which is imported only when a file needs it."""

    module: str
    together: bool = False
    """Whether files of this format refer to each other, and so are read in one call."""

    def read(self, sources: Sequence[Source]) -> list[Action]:
        """Return the actions of these files: one, unless they are read together."""
        module = import_module(f"storyc.story.readers.{self.module}")
        read: Callable[[object], list[Action]] = module.read
        for source in sources:
            refuse_long_lines(source)
        actions = read(sources if self.together else sources[0])
        refuse_long_actions(actions)
        return actions


FORMATS = {
    suffix: format
    for suffixes, format in (
        (".txt .md", Format("text")),
        (".json", Format("json_story")),
        (".jsonl .ndjson", Format("json_lines")),
        (".rpy", Format("renpy", together=True)),
        (".yarn", Format("yarn", together=True)),
        (".ink", Format("ink", together=True)),
        (".twee .tw", Format("twee", together=True)),
        (".dialogue", Format("godot.dialogue_manager", together=True)),
        (".dtl", Format("godot.dialogic", together=True)),
        (".fountain .spmd", Format("fountain")),
        (".fdx", Format("final_draft")),
        (".csv .tsv .tab", Format("delimited")),
        (".xlsx .xlsm", Format("workbook")),
        (".srt .vtt", Format("subtitles")),
    )
    for suffix in suffixes.split()
}


def format_of(path: Path) -> Format | None:
    """Return a file's format. A web page is not in FORMATS, as few are stories."""
    if is_story_file(path):
        return Format("rpgmaker", together=True)
    suffix = path.suffix.lower()
    return FORMATS.get(".twee" if suffix in (".html", ".htm") else suffix)
