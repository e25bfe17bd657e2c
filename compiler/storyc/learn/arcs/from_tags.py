"""Arcs without a model: lasting changes in what a character's lines do."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from storyc.learn.arcs.arcs import Arc
from storyc.learn.arcs.axes import Axis, inner_axes, relational_axes
from storyc.learn.arcs.change_points import Series, boundaries, chances_of, sharpness
from storyc.learn.arcs.phases import arc_along
from storyc.learn.keyless.record import TaggedPairs

# How often a character who never changes is given an arc of each kind, at most.
INNER_RATE, RELATIONAL_RATE = 0.05, 0.03
# A standing arc stays until the story is clearly against it.
STANDING_RATE = 0.25
# Two axes that rise and fall together this closely, line by line, tell one story.
SAME_STORY = 0.6


@dataclass(frozen=True)
class _Change:
    axis: Axis
    series: Series
    standing: Arc | None


def keyless_arcs(
    record: TaggedPairs,
    chapters: Mapping[str, int],
    seed: int = 0,
    standing: Sequence[Arc] = (),
) -> tuple[Arc, ...]:
    """Return the changes that shuffling the chapters would seldom give."""
    numbers = np.array([chapters[pair.action.chapter] for pair in record.pairs])
    appears, places = np.unique(numbers, return_inverse=True)
    before = {(arc.axis, arc.target): arc for arc in standing}
    changes = []
    for axes, rate in (
        (inner_axes(record), INNER_RATE),
        (relational_axes(record), RELATIONAL_RATE),
    ):
        family = [
            Series.of(a.scores[a.counted], places[a.counted], len(appears))
            for a in axes
        ]
        chances = chances_of(family, seed)
        for axis, series, chance in zip(axes, family, chances, strict=True):
            old = before.get((axis.name, axis.target))
            if chance <= (STANDING_RATE if old else rate):
                changes.append(_Change(axis, series, old))

    def order(change: _Change) -> tuple[int, bool, float]:
        place = standing.index(change.standing) if change.standing else len(standing)
        return place, bool(change.axis.target), -sharpness(change.series)

    arcs: dict[Axis, Arc] = {}
    for change in sorted(changes, key=order):
        if not any(_alike(change.axis, other) for other in arcs):
            later = change.standing.phases[1:] if change.standing else ()
            old_starts = [int(np.searchsorted(appears, p.first)) for p in later]
            starts = appears[boundaries(change.series, seed, old_starts)].tolist()
            if arc := arc_along(change.axis, starts, record, numbers):
                arcs[change.axis] = arc
    return tuple(arcs.values())


def _alike(one: Axis, other: Axis) -> bool:
    if one.target != other.target:
        return False
    return bool(abs(np.corrcoef(one.scores, other.scores)[0, 1]) >= SAME_STORY)
