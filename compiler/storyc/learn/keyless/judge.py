"""Testing candidate rules by counting tags."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from storyc.learn.decision_tree.grow import Finding, Gate, Site
from storyc.learn.keyless.evidence import FEWEST_OCCASIONS, supported, tally
from storyc.learn.keyless.propose import FEWEST_SHOWN, PERSONALITY, VOICE, Candidate
from storyc.learn.keyless.record import Mask, Record
from storyc.learn.significance import discoveries, excess_p
from storyc.models.conditions import Condition
from storyc.models.scene import Line
from storyc.story.storyline import SCENE_LENGTH
from storyc.tree import Question, Statement

RATE = {PERSONALITY: 0.2, VOICE: 0.05}
RELATIONS_RATE = 0.1
NESTED_RATE = 0.05
OTHERWISE_RATE = 0.1
# A rule must make its behaviour this many times likelier than the character's base rate.
LEAST_LIFT = 1.8
# "Tends to" is false of something rarer than this, even allowing for missed tags.
LEAST_RATE = 0.1
# The published filter: a gate that nearly always opens is no gate.
WIDEST_GATE = 0.75
# A rule that overlaps a stronger one must hold at this level without its scenes.
STANDS_ALONE = 0.05
LARGEST_P = 0.05
AIM_P = 0.2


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
        fired = np.array([self._fired(each) for each in candidates]) & here
        shown = np.array([record.shows(each.behaviour) for each in candidates]) & here
        hits, scenes = (fired & shown).sum(axis=1), fired.sum(axis=1)
        p = np.ones(len(candidates))
        enough = (hits >= FEWEST_SHOWN) & (scenes <= WIDEST_GATE * here.sum())
        p[enough] = excess_p(
            hits[enough], scenes[enough], shown.sum(axis=1)[enough], here.sum()
        )
        weights = np.array([each.weight for each in candidates])
        findings: list[Finding] = []
        kept: list[Candidate] = []
        for index in discoveries(p, self._rate(site), weights):
            candidate = candidates[index]
            if p[index] > LARGEST_P or not self._adds_to(kept, candidate, here):
                continue
            if (
                record.occasions(np.flatnonzero(fired[index] & shown[index]))
                < FEWEST_OCCASIONS
            ):
                continue
            if candidate.behaviour.whom and not self._aimed(candidate):
                continue
            statement = self._statement(candidate, fired[index])
            findings.append(Finding(statement, self._gate(candidate), candidate.answer))
            if statement:
                kept.append(candidate)
        return findings

    def _rate(self, site: Site) -> float:
        if site.path:
            return OTHERWISE_RATE if site.otherwise else NESTED_RATE
        return RATE.get(site.topic, RELATIONS_RATE / max(1, self._relations))

    def _fired(self, candidate: Candidate) -> Mask:
        return self._record.where(candidate.condition, candidate.answer)

    def _adds_to(self, kept: Sequence[Candidate], new: Candidate, here: Mask) -> bool:
        rest = here.copy()
        for old in kept:
            if old.statement == new.statement:
                return False
            if old.behaviour.overlaps(new.behaviour, self._record.lexicon):
                rest &= ~self._fired(old)
        shown = self._record.shows(new.behaviour)
        inside, whole = tally(shown, rest & self._fired(new)), tally(shown, rest)
        p = excess_p(inside.shown, inside.scenes, whole.shown, whole.scenes)
        return bool(p <= STANDS_ALONE)

    def _aimed(self, candidate: Candidate) -> bool:
        """Whether the move goes to this person more than the character's others do."""
        record, behaviour = self._record, candidate.behaviour
        named = np.array([each.line.names(behaviour.whom) for each in record.actions])
        shown = record.shows(type(behaviour)(behaviour.entry))
        inside = tally(shown, named)
        return bool(
            excess_p(inside.shown, inside.scenes, shown.sum(), len(shown)) <= AIM_P
        )

    def _statement(self, candidate: Candidate, fired: Mask) -> Statement | None:
        record, behaviour = self._record, candidate.behaviour
        shown = record.shows(behaviour)
        support, baseline = tally(shown, fired), tally(shown, np.ones_like(shown))
        if support.rate < max(LEAST_RATE, LEAST_LIFT * baseline.rate):
            return None
        clarity = record.strength(behaviour) * (shown & fired)
        return supported(
            candidate.statement, record, behaviour.key, clarity, (support, baseline)
        )

    def _gate(self, candidate: Candidate) -> Gate:
        words = candidate.condition.wording(self._record.lexicon)
        gate = Gate(Question(words.question, words.label), words.clause)
        self._conditions[gate] = candidate.condition
        return gate
