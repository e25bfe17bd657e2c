"""How a character's gated rules fare on scenes that did not help to find them."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from storyc.learn.keyless.behaviour import Behaviour
from storyc.learn.keyless.record import Record
from storyc.models.conditions import Recogniser
from storyc.tree import Rule


@dataclass(frozen=True)
class Holdout:
    """Firings of some rules, pooled."""

    fired: int = 0
    shown: int = 0
    """Firings after which the character did what the rule says."""
    expected: float = 0.0
    """How many of those the character's base rates alone would give."""

    def __add__(self, other: Holdout) -> Holdout:
        return Holdout(
            self.fired + other.fired,
            self.shown + other.shown,
            self.expected + other.expected,
        )

    @property
    def lift(self) -> float:
        """How many times likelier a behaviour is when its rule fires."""
        return self.shown / self.expected if self.expected else 0.0


def hold_out(rules: Iterable[Rule], unseen: Record) -> Holdout:
    """Replay the gated rules of a keyless compile on these pairs."""
    recogniser = Recogniser(unseen.lexicon)
    speakers = {each.line.subject for scene in unseen.scenes for each in scene}
    total = Holdout()
    for rule in rules:
        if not (rule.gated and rule.statement.evidence and len(unseen)):
            continue
        fired = np.ones(len(unseen), dtype=bool)
        for question, answer in rule.path:
            condition = recogniser.recognise(question.text, speakers)
            fired &= unseen.where(condition, bool(answer)) if condition else False
        shown = unseen.shows(Behaviour.from_key(rule.statement.evidence.behaviour))
        firings = int(fired.sum())
        total += Holdout(
            firings, int((fired & shown).sum()), firings * float(shown.mean())
        )
    return total
