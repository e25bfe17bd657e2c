"""A module's text, and changes to it that leave every other character alone."""

from __future__ import annotations

import ast
import re
import tokenize
from bisect import bisect_right
from collections.abc import Container, Iterable
from dataclasses import dataclass
from functools import cached_property

Span = tuple[int, int]
"""From one offset in the text up to another."""

_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)")
_NAMING_FIELDS = ("id", "arg", "name", "asname", "rest")


@dataclass(frozen=True)
class Splice:
    """New text for a span. Of two at one place, the first made comes first."""

    start: int
    end: int
    text: str = ""


@dataclass(frozen=True)
class Source:
    """Valid Python that ends with a line end. Lines count from 1."""

    text: str
    newline: str

    @cached_property
    def python(self) -> ast.Module:
        return ast.parse(self.text)

    @cached_property
    def _starts(self) -> list[int]:
        return [0, *(line.end() for line in _LINE.finditer(self.text))]

    @cached_property
    def _comments(self) -> dict[int, Span]:
        lines = (line.rstrip("\r\n") + "\n" for line in _LINE.findall(self.text))
        return {
            token.start[0]: (self.offset(*token.start), self.offset(*token.end))
            for token in tokenize.generate_tokens(lambda: next(lines, ""))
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

    def span_of(self, node: ast.expr | ast.stmt) -> Span:
        """Return where a node stands. Python counts its columns in bytes."""

        def offset(line: int, column: int) -> int:
            return self.offset(line, len(self.line(line).encode()[:column].decode()))

        end = offset(node.end_lineno or node.lineno, node.end_col_offset or 0)
        return offset(node.lineno, node.col_offset), end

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


def identifiers(python: ast.AST, skipped_lines: Container[int] = ()) -> list[str]:
    """Return each mention of each name in some code."""
    found: list[str] = []
    for node in ast.walk(python):
        if getattr(node, "lineno", 0) in skipped_lines:
            continue
        values = [getattr(node, field, None) for field in _NAMING_FIELDS]
        if isinstance(node, ast.Global | ast.Nonlocal):
            values += node.names
        found += [value.partition(".")[0] for value in values if isinstance(value, str)]
    return found
