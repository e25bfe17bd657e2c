"""A module's text: places in it, the comments that silence findings, and fixes."""

from __future__ import annotations

import ast
import io
import re
import tokenize
from collections.abc import Iterable
from itertools import accumulate
from pathlib import Path

from storyc.module.findings import Fault, Finding, Fix

Placed = ast.stmt | ast.expr | ast.pattern

_IGNORE = re.compile(r"#\s*storyc:\s*ignore\[([^\]]*)\]")


class Source:
    """A module that is known to be valid Python."""

    def __init__(self, path: Path, data: bytes, python: ast.Module) -> None:
        self.path = path
        self.python = python
        head = iter(data.splitlines(keepends=True))
        self._encoding = tokenize.detect_encoding(head.__next__)[0]
        self.text = data.decode(self._encoding)
        self._lines = io.StringIO(self.text, newline="").readlines()
        self._starts = [0, *accumulate(map(len, self._lines))]
        self.newline = self._lines[0][len(self._lines[0].rstrip("\r\n")) :]

    def finding(
        self, node: Placed, code: Fault, message: str, fix: Fix | None = None
    ) -> Finding:
        """Return a finding at the start of a node."""
        column = self._column(node.lineno, node.col_offset) + 1
        # A quoted sentence brings its own full stop.
        message = re.sub(r'(?<=[.?!]")\.(?= )', "", message)
        return Finding(self.path, node.lineno, column, code, message, fix)

    def span(self, node: Placed) -> tuple[int, int]:
        """Return where a node starts and ends in the text."""
        last = node.end_lineno or node.lineno
        return (
            self.line_start(node.lineno) + self._column(node.lineno, node.col_offset),
            self.line_start(last) + self._column(last, node.end_col_offset or 0),
        )

    def line_start(self, line: int) -> int:
        return self._starts[line - 1]

    def before(self, node: Placed) -> str:
        """Return what precedes a node on its line."""
        return self.text[self.line_start(node.lineno) : self.span(node)[0]]

    def else_above(self, first: ast.stmt) -> Placed:
        """Return a node at the `else` that opens a block. Python keeps none."""
        for number in range(first.lineno, 0, -1):
            if found := re.match(r"(\s*)else\b", self._lines[number - 1]):
                return ast.Pass(lineno=number, col_offset=len(found[1]))
        return first

    def _column(self, line: int, offset: int) -> int:
        # Python counts columns in bytes of UTF-8, and editors in characters.
        return len(self._lines[line - 1].encode()[:offset].decode(errors="ignore"))

    def with_fixes(self, fixes: Iterable[Fix]) -> bytes:
        """Return the file's bytes with these fixes, which must not overlap."""
        text = self.text
        for fix in sorted(set(fixes), reverse=True):
            text = text[: fix.start] + fix.text + text[fix.end :]
        # Only string literals can gain what an old encoding lacks.
        return text.encode(self._encoding, errors="backslashreplace")

    def unsilenced(self, findings: Iterable[Finding]) -> list[Finding]:
        """Return, in order and once each, the findings that no comment silences."""
        silenced = self._silenced() if _IGNORE.search(self.text) else {}
        kept = (f for f in findings if f.code not in silenced.get(f.line, ()))
        return sorted(dict.fromkeys(kept), key=lambda each: (each.line, each.column))

    def _silenced(self) -> dict[int, set[str]]:
        """A comment covers its whole statement, since black may wrap that."""
        silenced: dict[int, set[str]] = {}
        codes: set[str] = set()
        first = 1
        for token in tokenize.generate_tokens(io.StringIO(self.text, None).readline):
            if token.type == tokenize.COMMENT:
                for listed in _IGNORE.findall(token.string):
                    codes.update(code.strip() for code in listed.split(","))
            elif token.type == tokenize.NEWLINE:
                for line in range(first, token.start[0] + 1):
                    silenced[line] = codes
                codes, first = set(), token.start[0] + 1
        return silenced
