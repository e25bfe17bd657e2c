"""Testing candidate rules against a character's tagged pairs."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from storyc.learn.decision_tree.grow import Finding, Gate, Site
from storyc.learn.keyless.behaviour import Behaviour, Sort
from storyc.learn.keyless.evidence import (
    FEWEST_OCCASIONS,
    has_clear_example,
    supported,
    tally,
)
from storyc.learn.keyless.propose import (
    PERSONALITY,
    Candidate,
)
from storyc.learn.keyless.record import Mask, Record
from storyc.learn.significance import discoveries, excess_chance_p
from storyc.models.conditions import Condition
from storyc.models.tags import DOUBT
from storyc.tree import Question, Statement

# False discovery rates. The guards below remove most of what these let through.
TOPIC_RATE = 0.3
NESTED_RATE = 0.1
# A rule must make its behaviour this many times likelier than the base rate.
LEAST_LIFT = 2.0
# A rule that fires is obeyed. The tagger misses about half of what is there, so this
# stands for one that is right more often than not.
LEAST_RATE = 0.3
# The published filter: a gate that nearly always opens is no gate.
WIDEST_GATE = 0.75
# However the cast behaves, the character's own lines must pass at this level.
OWN_EVIDENCE = 0.05
# A rule that nearly repeats a stronger one must pass this without that one's scenes.
SECOND_RULE = 0.01
# A move aimed at someone must be how the character treats them, not everyone.
AIMED = 0.2


class TagJudge:
    """Keeps a rule if it beats the character's base rate by more than chance would."""

    def __init__(self, record: Record, relations: int) -> None:
        self._record = record
        self._relations = relations
        self._conditions: dict[Gate, Condition] = {}

    def split(self, site: Site, gate: Gate, answer: bool) -> tuple[int, ...]:
        """Return the site's rows on which the gate gets this answer."""
        fired = self._record.where(self._conditions[gate], answer)
        return tuple(row for row in site.rows if fired[row])

    def validate(self, site: Site, candidates: Sequence[Candidate]) -> list[Finding]:
        """Return the candidates that hold, less those that a stronger one explains."""
        if not candidates:
            return []
        record, here = self._record, self._record.mask(site.rows)
        fired = np.array([self._fired(each)[here] for each in candidates])
        places: dict[Behaviour, int] = {}
        rows = [places.setdefault(each.behaviour, len(places)) for each in candidates]
        chances = np.array([record.strength(each)[here] for each in places])
        p = excess_chance_p(chances, fired, rows)
        p[fired.mean(axis=1) > WIDEST_GATE] = 1.0
        weights = np.array([each.weight for each in candidates])
        findings: list[Finding] = []
        kept: list[Candidate] = []
        for index in discoveries(p, self._rate(site), weights):
            candidate = candidates[index]
            scenes = self._fired(candidate) & here
            if (
                self._recurs(candidate.behaviour, scenes)
                and self._adds_to(kept, candidate, here)
                and self._is_aimed(candidate.behaviour)
            ):
                statement = self._statement(candidate, scenes)
                findings.append(
                    Finding(statement, self._gate(candidate), candidate.answer)
                )
                kept += [candidate] if statement else []
        return findings

    def _rate(self, site: Site) -> float:
        rate = TOPIC_RATE / (1 if site.topic == PERSONALITY else self._relations)
        return min(rate, NESTED_RATE) if site.path else rate

    def _fired(self, candidate: Candidate) -> Mask:
        return self._record.where(candidate.condition, candidate.answer)

    def _recurs(self, behaviour: Behaviour, scenes: Mask) -> bool:
        record = self._record
        likely = np.flatnonzero(scenes & (record.strength(behaviour) >= DOUBT))
        sure = int((scenes & record.shows(behaviour)).sum())
        return min(sure, record.occasions(likely)) >= FEWEST_OCCASIONS

    def _adds_to(self, kept: Sequence[Candidate], new: Candidate, here: Mask) -> bool:
        if any(old.statement == new.statement for old in kept):
            return False
        rivals = [
            self._fired(old)
            for old in kept
            if old.behaviour.overlaps(new.behaviour, self._record.lexicon)
            and new.behaviour.about in ("", old.behaviour.about)
        ]
        rest = here & ~np.any(rivals, axis=0)
        chances = self._record.strength(new.behaviour)
        p = excess_chance_p(chances[rest], self._fired(new)[rest])
        return bool(p <= (SECOND_RULE if rivals else OWN_EVIDENCE))

    def _is_aimed(self, behaviour: Behaviour) -> bool:
        if behaviour.sort is not Sort.MOVE or not behaviour.about:
            return True
        named = self._record.shows(Behaviour(Sort.ATTENTION, about=behaviour.about))
        chances = self._record.strength(replace(behaviour, about=""))
        return bool(excess_chance_p(chances, named) <= AIMED)

    def _statement(self, candidate: Candidate, scenes: Mask) -> Statement | None:
        record, behaviour = self._record, candidate.behaviour
        shown = record.shows(behaviour)
        support, baseline = tally(shown, scenes), tally(shown, np.ones_like(shown))
        if support.rate < max(LEAST_RATE, LEAST_LIFT * baseline.rate):
            return None
        clarity = record.clarity(behaviour) * scenes
        if not has_clear_example(clarity):
            return None
        return supported(
            candidate.statement, record, behaviour.key, clarity, (support, baseline)
        )

    def _gate(self, candidate: Candidate) -> Gate:
        words = candidate.condition.wording(self._record.lexicon)
        gate = Gate(Question(words.question, words.label), words.clause)
        self._conditions[gate] = candidate.condition
        return gate
