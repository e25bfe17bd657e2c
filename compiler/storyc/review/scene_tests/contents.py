"""What a module could ever ask or say, read off its source."""

from __future__ import annotations

import ast
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from storyc.codegen.parse import parse
from storyc.tree import Block, Branch, Character, Code, Node, Rule, rules_of


@dataclass(frozen=True)
class Contents:
    """A module's tree, and the text in it."""

    character: Character
    rules: tuple[Rule, ...]
    statements: tuple[str, ...]
    questions: tuple[str, ...]
    has_code: bool
    """If so, its other strings count as both, and it may build yet more."""


@lru_cache(maxsize=64)
def read_contents(source: bytes, filename: str) -> Contents:
    """Return the contents of a module."""
    character = parse(source, filename)
    nodes = [node for each in character.sections for node in _nodes(each.body)]
    rules = tuple(rules_of(character))
    statements = [rule.statement.text for rule in rules]
    questions = [node.guard.text for node in nodes if isinstance(node, Branch)]
    has_code = any(isinstance(node, Code) for node in nodes)
    others = sorted(_strings(source) - {*statements, *questions}) if has_code else []
    return Contents(
        character, rules, (*statements, *others), (*questions, *others), has_code
    )


def _nodes(block: Block) -> Iterator[Node]:
    for node in block:
        yield node
        if isinstance(node, Branch):
            yield from _nodes(node.yes + node.no + node.unknown)


def _strings(source: bytes) -> set[str]:
    with warnings.catch_warnings(action="ignore"):
        nodes = list(ast.walk(ast.parse(source)))
    docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
    return {
        node.value
        for node in nodes
        if isinstance(node, ast.Constant)
        and isinstance(node.value, str)
        and node not in docstrings
    }
