"""A character's pairs, split into those to learn from and those to score on."""

from __future__ import annotations

import random
from dataclasses import dataclass

from storyc.story.storyline import Pair, Storyline

LEARN_FRACTION = 0.5
# Fewer lines than this leave too few to learn from, and too few to choose among.
FEWEST_LINES = 20


@dataclass(frozen=True)
class Split:
    """One character's part in an evaluation."""

    name: str
    learning: tuple[Pair, ...]
    unseen: tuple[Pair, ...]
    scored: tuple[Pair, ...]
    """All the unseen pairs, or a sample of them."""


def split(
    story: Storyline, name: str, sample: int | None = None, seed: int = 0
) -> Split:
    """Halve the pairs. A larger sample holds each smaller one, so caches carry over."""
    pairs = story.pairs_for(name)
    half = int(len(pairs) * LEARN_FRACTION)
    unseen = pairs[half:]
    shuffled = random.Random(f"{seed} {name}").sample(unseen, len(unseen))
    scored = sorted(shuffled[:sample], key=lambda pair: pair.index)
    return Split(name, pairs[:half], unseen, tuple(scored))
