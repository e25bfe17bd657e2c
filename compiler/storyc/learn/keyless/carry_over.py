"""Carrying last time's traits over, so that a new chapter gives a small diff."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from storyc.learn.keyless.behaviour import Behaviour, Sort
from storyc.learn.keyless.evidence import supported
from storyc.learn.keyless.record import TaggedPairs
from storyc.tree import Character, Quote, Rule, Section, Statement, Tally, rules_of

# A trait needs twice the cast's rate to get in, and goes only when it falls below this.
STAYING_LIFT = 1.25
# One line makes no habit.
STAYING_LINES = 2
# Room for a few newcomers beside the traits that stay, in any one section.
MOST_LASTING = 12


def carry_over(
    standing: Character,
    fresh: Character,
    record: TaggedPairs,
    others: Sequence[TaggedPairs],
) -> Character:
    """Return the standing traits that still hold, in their order, then the new ones."""
    found = {(rule.topic, rule.statement.text): rule for rule in rules_of(fresh)}
    kept = []
    for old in (rule for rule in rules_of(standing) if not rule.path):
        again = found.pop((old.topic, old.statement.text), None)
        statement = again.statement if again else None
        if behaviour := _behaviour(old, record):
            statement = statement or _recounted(old, behaviour, record, others)
            if statement and old.statement.example in _quotes(behaviour, record):
                statement = replace(statement, example=old.statement.example)
        if statement:
            kept.append(replace(old, statement=statement))
    rules = kept + [new for new in found.values() if _adds_to(kept, new, record)]
    topics = dict.fromkeys(s.topic for s in (*standing.sections, *fresh.sections))
    sections = (
        Section(topic, tuple(rule.statement for rule in rules if rule.topic == topic))
        for topic in topics
    )
    return Character(fresh.name, tuple(sections))


def _behaviour(rule: Rule, record: TaggedPairs) -> Behaviour | None:
    evidence = rule.statement.evidence
    return Behaviour.from_key(evidence.behaviour, record.lexicon) if evidence else None


def _quotes(behaviour: Behaviour, record: TaggedPairs) -> set[Quote]:
    rows = np.flatnonzero(record.shows(behaviour)).tolist()
    actions = (record.pairs[row].action for row in rows)
    return {Quote(action.text, action.chapter) for action in actions}


def _recounted(
    old: Rule, behaviour: Behaviour, record: TaggedPairs, others: Sequence[TaggedPairs]
) -> Statement | None:
    """Return the trait with today's evidence, unless that is clearly against it."""
    support = Tally(int(record.shows(behaviour).sum()), len(record))
    if behaviour.sort is not Sort.MOVE:
        others = [each for each in others if each.name not in behaviour.about]
    baseline = Tally(
        sum(int(each.shows(behaviour).sum()) for each in others), sum(map(len, others))
    )
    if support.shown < STAYING_LINES or support.rate < STAYING_LIFT * baseline.rate:
        return None
    clarity, counts = record.clarity(behaviour), (support, baseline)
    return supported(old.statement.text, record, behaviour.key, clarity, counts)


def _adds_to(kept: Sequence[Rule], new: Rule, record: TaggedPairs) -> bool:
    """Whether its section has room, and no kept trait says nearly the same."""
    behaviour = _behaviour(new, record)
    if not behaviour or sum(rule.topic == new.topic for rule in kept) >= MOST_LASTING:
        return False
    olds = filter(None, (_behaviour(rule, record) for rule in kept))
    return all(rule.statement.text != new.statement.text for rule in kept) and not any(
        old.about == behaviour.about and old.overlaps(behaviour, record.lexicon)
        for old in olds
    )
