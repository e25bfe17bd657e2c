"""Top-K: which rules to keep when there is room for only a few."""

from __future__ import annotations

import math
from collections.abc import Sequence
from enum import StrEnum

from storyc import clauses
from storyc.errors import StorycError
from storyc.learn.spoilers import as_learned
from storyc.review.exchanges import set_apart
from storyc.tree import Question, Rule, Tally, Variable
from storyc_runtime.budget import worst_last
from storyc_runtime.words import subject_of

# The normal quantile for a bound that holds 95 times in 100.
_Z = 1.645


class Rank(StrEnum):
    """What makes one learned rule better than another."""

    USABILITY = "usability"
    DEPTH = "depth"
    ACCURACY = "accuracy"


def top_rules(rules: Sequence[Rule], top_k: int | None, rank: str) -> list[Rule]:
    """Return the best `top_k` rules, best first, then the exchanges. None: all."""
    if rank not in list(Rank):
        raise StorycError(f'There is no rank "{rank}". Use {", ".join(Rank)}.')
    if top_k is None:
        return list(rules)
    if top_k < 1:
        raise StorycError(f"Cannot keep the best {top_k} rules. Ask for 1 or more.")

    # A rule by hand or from a profile has no counts, yet the writer surely wants it.
    def place(rule: Rule) -> tuple[float, ...]:
        evidence = rule.statement.evidence
        learned = evidence is not None and evidence.support.scenes > 0
        order = worst_last(
            learned=learned, gated=is_gated(rule), conditional=is_conditional(rule)
        )
        return (*order, learned, -_merit(rule, rank))

    others, examples = set_apart(rules)
    return sorted(others, key=place)[:top_k] + examples


def is_gated(rule: Rule) -> bool:
    """Whether it is given for the sake of this scene or turn, and is no background."""
    return is_conditional(rule) or any(
        answer is not (None if isinstance(guard, Question) else False)
        for guard, answer in rule.path
        if not (subject_of(guard.text) or isinstance(guard, Variable))
    )


def on_a_subject(rule: Rule) -> bool:
    """Whether it waits only for a word to come up: knowledge, and no instruction."""
    guards = [x for x, _ in as_learned(rule).path if not isinstance(x, Variable)]
    return rule.gated and bool(guards) and all(subject_of(x.text) for x in guards)


def is_conditional(rule: Rule) -> bool:
    """Whether it is a None arm's "If ...", which leaves the question to the actor."""
    unsure = any(answer is None for _, answer in rule.path)
    return unsure and clauses.is_conditional(rule.statement.text)


def _merit(rule: Rule, rank: str) -> float:
    evidence = rule.statement.evidence
    if rank == Rank.DEPTH:
        return len(as_learned(rule).path)
    if evidence is None:
        return 0.0
    support = evidence.support
    return support.rate if rank == Rank.USABILITY else _sure_precision(support)


def _sure_precision(support: Tally) -> float:
    """Return Wilson's lower bound, so that 3 of 3 is less accurate than 38 of 40."""
    # A sidecar does not part the lines against a rule from the unrelated ones.
    spread = max(0.0, support.shown * (1 - support.rate)) + _Z**2 / 4
    centre = support.shown + _Z**2 / 2
    return (centre - _Z * math.sqrt(spread)) / (support.scenes + _Z**2)
