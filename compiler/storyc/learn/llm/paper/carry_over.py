"""Carrying last time's rules over, so that a new chapter gives a small diff."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from storyc.learn.llm.paper.grow import none_arm
from storyc.learn.llm.paper.review import ModelReviewer
from storyc.tree import (
    Block,
    Branch,
    Character,
    Node,
    Rule,
    Section,
    Statement,
    rules_of,
)


def carry_over(
    standing: Character, fresh: Character, reviewer: ModelReviewer
) -> Character:
    """Return the standing rules that still hold, in their places, then the new ones."""
    found = {_key(rule): rule for rule in rules_of(fresh) if not _restates(rule)}
    kept = []
    for rule in rules_of(standing):
        again = found.pop(_key(rule), None)
        if not _restates(rule) and (
            statement := reviewer.review(rule, again.statement if again else None)
        ):
            kept.append(replace(rule, statement=statement))
    new = [
        rule
        for rule in found.values()
        if not any(_repeats(old, rule) for old in kept)
        and not reviewer.crowds(kept, rule)
    ]
    topics = dict.fromkeys(s.topic for s in (*standing.sections, *fresh.sections))
    sections = (
        Section(topic, _block([r for r in kept + new if r.topic == topic], 0, reviewer))
        for topic in topics
    )
    return Character(fresh.name, tuple(sections))


def _key(rule: Rule) -> object:
    return rule.topic, rule.path, rule.statement.text


def _restates(rule: Rule) -> bool:
    return bool(rule.path) and not rule.gated


def _repeats(one: Rule, other: Rule) -> bool:
    """Whether one scene could be given the same statement by both."""
    answers = dict(one.path)
    return one.statement.text == other.statement.text and all(
        answers.get(question, answer) is answer for question, answer in other.path
    )


def _block(rules: Sequence[Rule], depth: int, reviewer: ModelReviewer) -> Block:
    block: list[Node] = [rule.statement for rule in rules if len(rule.path) == depth]
    deeper = [rule for rule in rules if len(rule.path) > depth]
    for question in dict.fromkeys(rule.path[depth][0] for rule in deeper):
        yes, no = (
            _block([r for r in deeper if r.path[depth] == step], depth + 1, reviewer)
            for step in ((question, True), (question, False))
        )
        leaves = [node for node in yes if isinstance(node, Statement)]
        unknown = none_arm(reviewer.checks.question(question.text), leaves)
        block.append(Branch(question, yes, no, unknown))
    return tuple(block)
