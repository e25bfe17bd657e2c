"""How a character's gated rules fare on scenes that did not help to find them."""

from __future__ import annotations

from collections.abc import Iterable

from storyc.learn.frontend import Holdout
from storyc.learn.keyless.behaviour import Behaviour
from storyc.learn.keyless.record import Record
from storyc.tree import Rule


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
