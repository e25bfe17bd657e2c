"""The files of an ink story, each once, without their comments."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from storyc.errors import StorycError
from storyc.story.readers.flow import is_empty
from storyc.story.source import Source

_COMMENT = re.compile(r"(?<![:\\])//[^\n]*+|/\*.*?(?:\*/|(?P<unclosed>\Z))", re.DOTALL)
_INCLUDE = re.compile(r"INCLUDE\s++(.+)")


@dataclass(frozen=True)
class InkFile:
    """One file: its numbered lines, and apart from them the files that it includes."""

    source: Source
    lines: Sequence[tuple[int, str]]
    includes: Sequence[tuple[int, str]]
    main: Source
    """The file that its story begins with."""


def scripts(sources: Sequence[Source]) -> Iterator[InkFile]:
    """Yield each main file, followed by all that it includes."""
    given = {_real(source.path): _script(source) for source in sources}
    included = {
        _real(script.source.path.parent / name)
        for script in given.values()
        for _, name in script.includes
    }
    seen: set[Path] = set()
    for main in sorted(given, key=included.__contains__):
        waiting = [given[main].source]
        while waiting:
            source = waiting.pop()
            if (path := _real(source.path)) not in seen:
                seen.add(path)
                script = given.get(path) or _script(source)
                yield replace(script, main=given[main].source)
                waiting += reversed([*_included(script, given[main].source)])


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))


def _included(script: InkFile, main: Source) -> Iterator[Source]:
    source = script.source
    for number, name in script.includes:
        # ink looks beside the main file, but a part may be given without it.
        paths = [file.path.parent / name for file in (main, source)]
        path = next(filter(os.path.isfile, paths), None)
        if path and _real(path).suffix.lower() == ".ink":
            yield Source(path, source.options, source.notes)
        else:
            fault = "is not an .ink file" if path else "was not found"
            source.note(number, f"{name} {fault}, and is left out. Check the INCLUDE.")


def _script(source: Source) -> InkFile:
    def blank(comment: re.Match[str]) -> str:
        if comment["unclosed"] is not None:
            number = source.text.count("\n", 0, comment.start()) + 1
            raise StorycError(
                f"{source.file}:{number}: this comment is never closed. End it with */."
            )
        return "\n" * comment[0].count("\n")

    text = "" if is_empty(source) else _COMMENT.sub(blank, source.text)
    lines, includes = [], []
    for number, raw in enumerate(text.replace("\ufeff", "").split("\n"), 1):
        if include := _INCLUDE.match(line := raw.strip()):
            includes.append((number, include[1].replace("\\", "/")))
        elif line:
            lines.append((number, line))
    return InkFile(source, lines, includes, source)
