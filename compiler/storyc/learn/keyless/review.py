"""Judging last time's keyless rules by the tags of the story as it is now."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from storyc.learn.keyless.behaviour import Behaviour, Sort
from storyc.learn.keyless.evidence import supported, tally
from storyc.learn.keyless.propose import FEWEST_SHOWN
from storyc.learn.keyless.record import Mask, Record
from storyc.tree import Guard, Quote, Rule, Statement, Tally

# A rule needs twice the base rate to get in, and goes only when it falls below this.
STAYING_LIFT = 1.25
# A new rule whose scenes are mostly those of a like rule that stays is that rule again.
SAME_SCENES = 0.5
# Room for a few newcomers beside the traits that stay, in any one section.
MOST_LASTING = 12


class TagReviewer:
    """Keeps a standing rule unless the counts have turned clearly against it."""

    def __init__(self, record: Record, others: Sequence[Record]) -> None:
        self._record = record
        self._others = others

    def review(self, old: Rule, found: Statement | None) -> Statement | None:
        """Return the rule with today's evidence, and its old example if that holds."""
        behaviour = self._behaviour(old)
        if not behaviour:
            return found
        record, scenes = self._record, self._record.reaching(old.path)
        shown = record.shows(behaviour) & scenes
        statement = found or self._recounted(old, behaviour, scenes)
        actions = (record.pairs[row].action for row in np.flatnonzero(shown).tolist())
        quotes = {Quote(action.text, action.chapter) for action in actions}
        if statement and old.statement.example in quotes:
            return replace(statement, example=old.statement.example)
        return statement

    def crowds(self, kept: Sequence[Rule], new: Rule) -> bool:
        """Whether a kept rule says nearly the same of nearly the same scenes."""
        record, behaviour = self._record, self._behaviour(new)
        lasting = sum(not rule.path and rule.topic == new.topic for rule in kept)
        if not behaviour or (not new.path and lasting >= MOST_LASTING):
            return True
        covered = np.zeros(len(record), dtype=bool)
        for rule in kept:
            old = self._behaviour(rule)
            alike = old and old.about == behaviour.about and rule.gated == new.gated
            if old and alike and old.overlaps(behaviour, record.lexicon):
                covered |= record.reaching(rule.path)
        return bool(covered[record.reaching(new.path)].mean() > SAME_SCENES)

    def clause(self, question: Guard) -> str:
        """Return the question as it reads after "If"."""
        condition = self._record.condition(question)
        return condition.wording(self._record.lexicon).clause if condition else ""

    def _behaviour(self, rule: Rule) -> Behaviour | None:
        evidence = rule.statement.evidence
        return (
            Behaviour.from_key(evidence.behaviour, self._record.lexicon)
            if evidence
            else None
        )

    def _recounted(
        self, old: Rule, behaviour: Behaviour, scenes: Mask
    ) -> Statement | None:
        record = self._record
        support = tally(record.shows(behaviour), scenes)
        rivals = [record] if old.path else self._others
        if behaviour.sort is not Sort.MOVE and not old.path:
            rivals = [each for each in rivals if each.name not in behaviour.about]
        baseline = Tally(
            sum(int(each.shows(behaviour).sum()) for each in rivals),
            sum(map(len, rivals)),
        )
        if support.shown < FEWEST_SHOWN or support.rate < STAYING_LIFT * baseline.rate:
            return None
        clarity = record.clarity(behaviour) * scenes
        counts = (support, baseline)
        return supported(old.statement.text, record, behaviour.key, clarity, counts)
