"""What sets a character apart from the cast, whatever the scene."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from storyc.learn.keyless.behaviour import Behaviour, Sort
from storyc.learn.keyless.evidence import has_clear_example, supported, tally
from storyc.learn.keyless.record import TaggedPairs
from storyc.learn.significance import discoveries, excess_chance_p
from storyc.nlp.tags import SURE
from storyc.tree import Statement

TRAIT_RATE = 0.1
# A trait is shown twice as often as by the rest of the cast, and not just twice.
LEAST_RATIO = 2.0
FEWEST_SHOWN = 3
# A reader takes in a few traits. Past that they only dilute each other.
MOST_TRAITS = 3
# A line's length is the scene's doing, and a summary has everyone ask and explain.
UNTELLING = frozenset({"curt", "lengthy", "ask", "explain"})
# What is told of a character is put into nearly every line, so it must be usual.
LEAST_SHARE = {Sort.MANNER: 0.2, Sort.MOVE: 0.05}


def traits(
    record: TaggedPairs, others: Sequence[TaggedPairs], sort: Sort
) -> tuple[Statement, ...]:
    """Return the moves, or the manners, that the character shows more than others."""
    lexicon, everyone = record.lexicon, (record, *others)
    entries = lexicon.manners if sort is Sort.MANNER else lexicon.moves
    behaviours = [Behaviour(sort, name) for name in entries if name not in UNTELLING]
    behaviours = [b for b in behaviours if record.shows(b).sum() >= FEWEST_SHOWN]
    if not behaviours:
        return ()
    # Only speech has manners.
    counted = np.concatenate([r.spoken | (sort is Sort.MOVE) for r in everyone])
    own = (np.arange(len(counted)) < len(record))[counted]
    chances = np.array(
        [np.concatenate([r.strength(b) for r in everyone])[counted] for b in behaviours]
    )
    kept: dict[Behaviour, Statement] = {}
    for index in discoveries(excess_chance_p(chances, own), TRAIT_RATE):
        behaviour, shown = behaviours[index], chances[index] >= SURE
        counts = tally(shown, own), tally(shown, ~own)
        clarity = record.clarity(behaviour)
        if (
            counts[0].rate >= LEAST_RATIO * counts[1].rate
            and counts[0].rate >= LEAST_SHARE[sort]
            and has_clear_example(clarity)
            and not any(behaviour.overlaps(other, lexicon) for other in kept)
        ):
            text = f"{record.name} {entries[behaviour.entry].trait}."
            kept[behaviour] = supported(text, record, behaviour.key, clarity, counts)
    return tuple(kept.values())[:MOST_TRAITS]
