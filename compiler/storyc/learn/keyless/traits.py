"""What sets a character apart from the cast, whatever the scene."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from storyc.learn.keyless.evidence import supported, tally
from storyc.learn.keyless.record import Behaviour, Record
from storyc.learn.significance import discoveries, excess_p
from storyc.tree import Statement, Tally

TRAIT_RATE = 0.1
# A trait is shown half as often again as by the rest of the cast, and not just twice.
LEAST_RATIO = 1.5
FEWEST_SHOWN = 4
# A reader takes in a few traits. Past that they only dilute each other.
MOST_TRAITS = 5


def standing_out(counts: Sequence[tuple[Tally, Tally]], rate: float) -> list[int]:
    """Return which of these (own, cast's) counts mark the character, the best first."""
    if not counts:
        return []
    shown, scenes, cast_shown, cast_scenes = np.array(
        [(own.shown, own.scenes, cast.shown, cast.scenes) for own, cast in counts]
    ).T
    p = excess_p(shown, scenes, shown + cast_shown, scenes + cast_scenes)
    return [
        index
        for index in discoveries(p, rate)
        if counts[index][0].rate >= LEAST_RATIO * counts[index][1].rate
    ]


def traits(
    record: Record, others: Sequence[Record], manner: bool
) -> tuple[Statement, ...]:
    """Return the moves, or the manners, that the character shows more than others."""
    lexicon = record.lexicon
    entries = lexicon.manners if manner else lexicon.moves
    behaviours = [Behaviour(name, manner=manner) for name in entries]
    behaviours = [b for b in behaviours if record.shows(b).sum() >= FEWEST_SHOWN]

    def count(records: Sequence[Record], behaviour: Behaviour) -> Tally:
        tallies = [tally(r.shows(behaviour), r.spoken | (not manner)) for r in records]
        return Tally(sum(t.shown for t in tallies), sum(t.scenes for t in tallies))

    counts = [(count([record], each), count(others, each)) for each in behaviours]
    kept: dict[Behaviour, Statement] = {}
    for index in standing_out(counts, TRAIT_RATE):
        behaviour = behaviours[index]
        if not any(behaviour.overlaps(other, lexicon) for other in kept):
            text = f"{record.name} {entries[behaviour.entry].trait}."
            clarity = record.strength(behaviour) * record.shows(behaviour)
            kept[behaviour] = supported(
                text, record, behaviour.key, clarity, counts[index]
            )
    return tuple(kept.values())[:MOST_TRAITS]
