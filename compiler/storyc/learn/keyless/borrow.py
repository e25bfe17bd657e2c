"""Borrowing strength from the cast: what others show needs less proof for one more."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from storyc.learn.keyless.behaviour import Behaviour
from storyc.learn.keyless.record import Record
from storyc.learn.significance import Numbers
from storyc.models.conditions import Condition

# Past this score the cast has made its point, and other candidates need a share too.
STRONGEST = 4.0


def cast_support(
    name: str,
    peers: Sequence[Record],
    gates: Sequence[tuple[Condition, bool]],
    behaviours: Sequence[Behaviour],
) -> Numbers:
    """Return a weight for each gate and behaviour, from a Mantel-Haenszel score."""
    excess = np.zeros((len(gates), len(behaviours)))
    # Starting above zero keeps a pattern seen once or twice from scoring high.
    variance = np.full_like(excess, 0.3)
    for peer in peers if gates else ():
        fired = np.array(
            [
                peer.where(replace(c, who=peer.name) if c.who == name else c, answer)
                for c, answer in gates
            ],
            dtype=float,
        )
        shown = np.array([peer.strength(each) for each in behaviours])
        excess += fired @ (shown - shown.mean(axis=1, keepdims=True)).T
        variance += len(peer) * np.outer(fired.var(axis=1), shown.var(axis=1))
    return np.exp(np.clip(excess / np.sqrt(variance), 0, STRONGEST))
