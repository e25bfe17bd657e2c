"""What a walk through one function finds, and the answers that lead to each place."""

from __future__ import annotations

import ast
from collections.abc import Sequence
from dataclasses import dataclass, field

from storyc.review.check.expressions import Scope
from storyc.review.check.logic import (
    ALWAYS,
    Ask,
    Known,
    Test,
    narrowed,
)
from storyc.review.check.source import Placed

Function = ast.FunctionDef | ast.AsyncFunctionDef


@dataclass(frozen=True)
class Place:
    """The tests passed on the way to a line, and what they leave possible."""

    tests: tuple[Test, ...]
    known: Known | None
    """None where no scene can get."""

    def past(self, test: Test) -> Place:
        if test == ALWAYS:
            return self
        return Place((*self.tests, test), narrowed(self.known, test))


@dataclass(frozen=True)
class Arm:
    """An `if`, `elif`, `else` or `case`."""

    head: Placed | None
    """Its condition or pattern. None for an `else`."""
    test: Test
    body: Sequence[ast.stmt]
    place: Place


@dataclass(frozen=True)
class Chain:
    """An `if` with all its arms, or a `match`."""

    node: ast.If | ast.Match
    arms: tuple[Arm, ...]
    place: Place
    scope: Scope
    above: ast.stmt | None


@dataclass(frozen=True)
class Said:
    """A statement that the function gives, and the line that gives it."""

    text: str
    literal: ast.expr
    line: ast.stmt
    place: Place


@dataclass
class Flow:
    """All that the walk saw in one function."""

    function: Function
    exchange_names: frozenset[str]
    """The names that mean the runtime's `exchange` here."""
    chains: list[Chain] = field(default_factory=list)
    said: list[Said] = field(default_factory=list)
    exchanges: list[Said] = field(default_factory=list)
    """Kept apart from `said`, since they claim nothing."""
    conditions: list[tuple[ast.expr, ast.stmt, Place, Scope]] = field(
        default_factory=list
    )
    """Each condition, with the whole `if` or the line that it is part of."""
    names: list[tuple[ast.Name, Place]] = field(default_factory=list)
    """Each use of a name."""
    given_the_scene: set[ast.expr] = field(default_factory=set)
    """The functions that are called with this one's scene, and nothing else."""
    asked: dict[str, tuple[Ask, Place]] = field(default_factory=dict)
    """The variables that get an answer in just one place."""
    returns: list[ast.Return] = field(default_factory=list)
    dead: list[ast.stmt] = field(default_factory=list)
    """The first line of each stretch that follows a way out."""
    falls_off: bool = False
    state: str | None = None
    """In `next_state`, the parameter that holds the state."""
    results: list[tuple[ast.expr, Place]] = field(default_factory=list)
    """Each value that may be returned."""
