"""A module's text: places in it, and changes that leave the rest of it alone."""

from __future__ import annotations

import re
import tokenize
from bisect import bisect_right
from codecs import BOM_UTF8
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

Span = tuple[int, int]
"""From one offset in the text up to another."""

_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")


@dataclass(frozen=True)
class Splice:
    """New text for a span. Of two at one place, the first made comes first."""

    start: int
    end: int
    text: str = ""


@dataclass(frozen=True)
class ModuleText:
    """Valid Python. Lines count from 1, and columns from 0."""

    text: str
    newline: str

    @cached_property
    def _starts(self) -> list[int]:
        return [0, *(line.end() for line in _LINE.finditer(self.text))]

    @cached_property
    def tokens(self) -> list[tokenize.TokenInfo]:
        lines = (line.rstrip("\r\n") + "\n" for line in _LINE.findall(self.text))
        return list(tokenize.generate_tokens(lambda: next(lines, "")))

    @cached_property
    def _comments(self) -> dict[int, Span]:
        return {
            token.start[0]: (self.offset(*token.start), self.offset(*token.end))
            for token in self.tokens
            if token.type == tokenize.COMMENT
        }

    def offset(self, line: int, column: int = 0) -> int:
        return self._starts[line - 1] + column

    def line_of(self, offset: int) -> int:
        return bisect_right(self._starts, offset)

    def line(self, number: int) -> str:
        return self.text[self.offset(number) : self.offset(number + 1)]

    def indent(self, line: int) -> str:
        text = self.line(line)
        return text[: len(text) - len(text.lstrip(" \t"))]

    def comments(self, start: int, end: int) -> dict[Span, str]:
        """Return the comments that begin within a span."""
        lines = range(self.line_of(start), self.line_of(end) + 1)
        spans = (self._comments[line] for line in lines if line in self._comments)
        return {(a, b): self.text[a:b] for a, b in spans if start <= a < end}

    def is_comment(self, line: int) -> bool:
        return line in self._comments and self.line(line).lstrip().startswith("#")

    def with_comments_above(self, line: int, floor: int = 0) -> int:
        """Return where the comments right above a line start, not before `floor`."""
        while self.is_comment(line - 1) and self.offset(line - 1) >= floor:
            line -= 1
        return self.offset(line)

    def with_blanks_above(self, offset: int) -> int:
        line = self.line_of(offset)
        while line > 1 and not self.line(line - 1).strip():
            line -= 1
        return self.offset(line)

    def with_comments_below(self, last: int, indent: str) -> int:
        """Return where a block ends, with the deeper comments that close it."""
        for line in range(last + 1, len(self._starts)):
            if self.is_comment(line) and len(self.indent(line)) > len(indent):
                last = line
            elif self.line(line).strip():
                break
        return self.offset(last + 1)

    def spliced(self, splices: Iterable[Splice], span: Span | None = None) -> str:
        """Return the text, or a span of it, with these changes."""
        at, end = span or (0, len(self.text))
        parts = []
        for splice in sorted(splices, key=lambda each: (each.start, each.end)):
            parts += [self.text[at : splice.start], splice.text]
            at = max(at, splice.end)
        return "".join([*parts, self.text[at:end]])


def plain(data: bytes) -> bytes:
    """Return a file without what editors and git's settings change."""
    return data.removeprefix(BOM_UTF8).replace(b"\r\n", b"\n")


def styled(data: bytes, like: bytes) -> bytes:
    """Give a file another's byte order mark and line ends."""
    end = b"\r\n" if b"\r\n" in like else b"\n"
    return BOM_UTF8 * like.startswith(BOM_UTF8) + plain(data).replace(b"\n", end)
