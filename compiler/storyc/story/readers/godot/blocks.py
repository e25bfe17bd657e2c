"""Branches that are marked by their indent alone."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from storyc.story.readers.expressions import Check, read_check
from storyc.story.readers.flow import ScriptFlow, is_empty
from storyc.story.readers.tidy import one_line
from storyc.story.source import Source

CONDITION = re.compile(r"(if|elif|else if|while)[ (].*|else ?:?")


@dataclass(frozen=True, slots=True)
class IndentedLine:
    """A line that is neither blank nor a comment."""

    number: int
    indent: int
    text: str
    after_blank: bool = False


@dataclass
class _IndentedFork:
    indent: int
    kind: str
    optional: bool


def gdscript_check(text: str) -> Check:
    """Read a condition. `null` is no variable, and no value that a module can test."""
    return read_check(text, ignored=("null",))


def indented_lines(source: Source) -> Iterator[IndentedLine]:
    """Yield a script's lines. One that ends in a backslash takes in the next."""
    rows = enumerate([] if is_empty(source) else source.text.split("\n"), 1)
    after_blank = False
    for number, raw in rows:
        parts = [raw.strip()]
        if parts[0] and not parts[0].startswith("#"):
            while parts[-1].endswith("\\"):
                parts[-1:] = parts[-1][:-1], next(rows, (0, ""))[1].strip()
            indent = len(raw[: len(raw) - len(raw.lstrip())].expandtabs(4))
            yield IndentedLine(number, indent, one_line(" ".join(parts)), after_blank)
        after_blank = not raw.strip()


class IndentedBlocks:
    """Tells the flow where one file's branches begin and end."""

    def __init__(self, flow: ScriptFlow, source: Source) -> None:
        self._flow, self._source = flow, source
        self._forks: list[_IndentedFork] = []

    def close(self, indent: int = 0) -> None:
        """End the forks that a line with this indent is not inside."""
        while self._forks and self._forks[-1].indent >= indent:
            self._flow.rejoin(optional=self._forks.pop().optional)

    def option(self, line: IndentedLine, kind: str, condition: str) -> None:
        """Begin one of a run of alternatives: a menu's, or those picked at random."""
        self._branch(line, kind, Check())
        self._flow.require(gdscript_check(condition))

    def condition(self, line: IndentedLine, text: str) -> None:
        """Begin the block of an `if`, `elif`, `else` or `while`."""
        word = found[1] if (found := CONDITION.fullmatch(text)) else None
        if word in ("if", "while"):
            self.close(line.indent)
        test = text[len(word) :].removesuffix(":") if word else ""
        self._branch(line, "if", gdscript_check(test))
        self._forks[-1].optional = bool(word)

    def _branch(self, line: IndentedLine, kind: str, check: Check) -> None:
        self.close(line.indent + 1)
        last = self._forks[-1] if self._forks else None
        if last and (last.indent, last.kind) == (line.indent, kind):
            self._flow.branch(check)
        else:
            self.close(line.indent)
            self._flow.fork(self._source, line.number, check)
            self._forks.append(_IndentedFork(line.indent, kind, optional=False))
