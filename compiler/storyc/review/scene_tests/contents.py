"""What a module could ever ask or say, read off its source."""

from __future__ import annotations

import ast
import warnings
from dataclasses import dataclass
from functools import lru_cache

from storyc.module.parse import parse
from storyc.review.exchanges import set_apart
from storyc.tree import Branch, Character, Code, Question, Rule, nodes_of, rules_of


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
    nodes = [node for each in character.guidance for node in nodes_of(each.body)]
    rules, exchanges = set_apart(rules_of(character))
    statements = [rule.statement.text for rule in rules]
    guards = (node.guard for node in nodes if isinstance(node, Branch))
    questions = [guard.text for guard in guards if isinstance(guard, Question)]
    has_code = any(isinstance(node, Code) for node in nodes)
    lines = (line for each in exchanges for line in each.statement.text.split("\n"))
    known = {*statements, *questions, *lines}
    others = sorted(_strings(source) - known) if has_code else []
    return Contents(
        character, tuple(rules), (*statements, *others), (*questions, *others), has_code
    )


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
