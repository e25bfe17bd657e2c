"""A module's tree, with each node tied to the libcst nodes that it was read from."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import libcst as cst
from libcst.metadata import CodeRange, MetadataWrapper, PositionProvider

from storyc.module.limits import FORMAT
from storyc.tree import Answer, Character, Machine, Node, Section
from storyc.variables import Defaults

Line = cst.BaseStatement | cst.SimpleStatementSuite
"""A statement, or what follows the colon in `if x: y`."""


@dataclass(frozen=True)
class ParsedNode:
    """A node of the tree, and its source."""

    node: Node
    lines: tuple[Line, ...]
    """A branch has its assignment, if any, and its `if`. Statements from one list
    share a line."""
    literal: cst.BaseExpression | None = None
    """The string that holds a statement's or a question's text, or an exchange's
    call. A branch with only an `if` and an `else` has none."""
    arms: tuple[ParsedArm, ...] = ()
    """The arms that are written out, in the module's order."""
    compound: bool = False
    """Whether it stands for an `and`, an `or` or an `elif`. Its branches then share
    their lines, so a merge must treat it as hand-written code."""


@dataclass(frozen=True)
class ParsedArm:
    """One `if`, `elif` or `else` of a branch."""

    answer: Answer
    clause: cst.If | cst.Else
    body: tuple[ParsedNode, ...]


@dataclass(frozen=True)
class ParsedSection:
    """A section, and the function that it was read from."""

    topic: str
    function: cst.FunctionDef
    body: tuple[ParsedNode, ...]
    is_machine: bool = False

    @property
    def section(self) -> Section:
        kind = Machine if self.is_machine else Section
        return kind(self.topic, tuple(parsed.node for parsed in self.body))


@dataclass(frozen=True)
class ParsedModule:
    """All of a module: its sections, its `parse_by_scene`, and the rest."""

    name: str
    syntax: cst.Module
    sections: tuple[ParsedSection, ...]
    entry: cst.FunctionDef
    rest: tuple[cst.BaseStatement, ...]
    """Docstring, imports, constants and the user's own definitions, in order."""
    chapters: int = 0
    variables: Defaults = ()
    format: int = FORMAT

    @property
    def character(self) -> Character:
        sections = tuple(parsed.section for parsed in self.sections)
        return Character(self.name, sections, self.chapters, self.variables)

    @cached_property
    def positions(self) -> Mapping[cst.CSTNode, CodeRange]:
        """Where each libcst node stands. It costs about as much as the parse."""
        wrapper = MetadataWrapper(self.syntax, unsafe_skip_copy=True)
        return wrapper.resolve(PositionProvider)
