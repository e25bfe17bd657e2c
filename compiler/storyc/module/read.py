"""A module's file, read once for merge, check, diff and every other tool."""

from __future__ import annotations

import ast
import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import libcst as cst

from storyc.errors import StorycError
from storyc.module.limits import MAX_MODULE_BYTES
from storyc.module.pair import last_compiled
from storyc.module.parse import parse_module
from storyc.module.parsed import ParsedModule
from storyc.module.sidecar import Sidecar
from storyc.module.text import ModuleText, Span, Splice
from storyc.tree import Character


@dataclass(frozen=True)
class ModuleFile:
    """A module's tree, its source and its sidecar. The module is never run."""

    path: Path
    data: bytes
    parsed: ParsedModule
    """The sections, tied to libcst's nodes, and the hand-written rest."""

    @cached_property
    def character(self) -> Character:
        return self.parsed.character

    @cached_property
    def sidecar(self) -> Sidecar | None:
        """What the last compile recorded beside the file, if anything."""
        return last_compiled(self.path)

    @cached_property
    def text(self) -> ModuleText:
        syntax = self.parsed.syntax
        return ModuleText(self.data.decode(syntax.encoding), syntax.default_newline)

    @cached_property
    def python(self) -> ast.Module:
        """Python's own reading, for a library that needs it."""
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(self.data)

    def place(self, node: cst.CSTNode) -> tuple[int, int]:
        """Return a node's line and column, both from 1."""
        start = self.parsed.positions[node].start
        return start.line, start.column + 1

    def span(self, node: cst.CSTNode) -> Span:
        """Return where a node stands in the text, without brackets around it."""
        where = self.parsed.positions[node]
        return (
            self.text.offset(where.start.line, where.start.column),
            self.text.offset(where.end.line, where.end.column),
        )

    def lines(self, node: cst.CSTNode) -> tuple[int, int]:
        """Return a node's first and last line, with its decorators."""
        first = next(iter(getattr(node, "decorators", ())), node)
        return self.place(first)[0], self.parsed.positions[node].end.line

    def rows(self, node: cst.CSTNode) -> Span:
        """Return the span of the whole lines on which a node stands."""
        first, last = self.lines(node)
        return self.text.offset(first), self.text.offset(last + 1)

    def spliced(self, splices: Iterable[Splice]) -> bytes:
        """Return the file's bytes with these changes."""
        # Only strings and comments can gain what an old encoding lacks.
        encoding = self.parsed.syntax.encoding
        return self.text.spliced(splices).encode(encoding, "backslashreplace")

    def code_key(self, node: cst.BaseStatement | cst.BaseExpression) -> str:
        """Return what two pieces of code share if only layout and comments differ."""
        code = cst.Module([]).code_for_node(node)
        is_expression = isinstance(node, cst.BaseExpression)
        return ast.dump(ast.parse(f"({code})" if is_expression else code))


def module_from(data: bytes, path: str | Path) -> ModuleFile:
    """Read a module from its bytes, which may come from git or from a merge."""
    return ModuleFile(Path(path), data, parse_module(data, str(path)))


def read_module(path: str | Path) -> ModuleFile:
    """Read a module from the disk."""
    if not Path(path).is_file():
        raise StorycError(f"{path}: no such file. Name a character_<name>.py module.")
    with Path(path).open("rb") as file:
        return module_from(file.read(MAX_MODULE_BYTES + 1), path)


def modules_in(folder: Path) -> list[Path]:
    """Return the paths of a folder's modules, in order."""
    return sorted(path for path in folder.glob("character_*.py") if path.is_file())
