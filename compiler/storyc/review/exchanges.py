"""Exchanges show a voice. No review treats one as a rule."""

from __future__ import annotations

from collections.abc import Iterable

from storyc.tree import Exchange, Rule, Statement
from storyc_runtime import exchange


def set_apart(rules: Iterable[Rule]) -> tuple[list[Rule], list[Rule]]:
    """Return the rules that instruct, and the exchanges."""
    parts: tuple[list[Rule], list[Rule]] = [], []
    for rule in rules:
        parts[isinstance(rule.statement, Exchange)].append(rule)
    return parts


def as_given(statement: Statement) -> str:
    """Return what the running module gives for a statement."""
    if isinstance(statement, Exchange):
        return exchange(*statement.lines)
    return statement.text
