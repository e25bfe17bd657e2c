"""How a character's gated rules fare on scenes that did not help to find them."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

from storyc.learn.keyless.behaviour import Behaviour
from storyc.learn.keyless.record import Record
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
    total = Holdout()
    for rule in rules:
        evidence = rule.statement.evidence
        behaviour = evidence and Behaviour.from_key(evidence.behaviour, unseen.lexicon)
        if not (rule.gated and behaviour and len(unseen)):
            continue
        fired, shown = unseen.reaching(rule.path), unseen.shows(behaviour)
        firings = int(fired.sum())
        total += Holdout(
            firings, int((fired & shown).sum()), firings * float(shown.mean())
        )
    return total
