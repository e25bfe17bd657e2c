"""Change points in a series of chapters, tested against the same chapters shuffled."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from storyc.learn.significance import Numbers

SHUFFLES = 1999
# One chapter is an event, and a handful of lines is no way of behaving.
FEWEST_CHAPTERS = 2
FEWEST_LINES = 12
# Lines of one chapter are a little alike, so a long chapter is not worth all its lines.
ALIKE = 0.02
# A phase is split again only on evidence of its own.
SPLIT_RATE = 0.02
MOST_PHASES = 4
# Standing boundaries stay until others fit this much better, in squared errors.
CLEARLY_BETTER = 4.0


@dataclass(frozen=True)
class Series:
    """A score for each chapter, in units of one line's spread."""

    means: Numbers
    lines: Numbers
    """How many lines each mean is of. It may be none."""

    @classmethod
    def of(cls, scores: Numbers, places: NDArray[np.int_], size: int) -> Series:
        """Average the scores of lines, whose chapters' places are given."""
        lines = np.bincount(places, minlength=size).astype(np.float64)
        sums = np.bincount(places, scores, minlength=size)
        spread = float(scores.std()) if len(scores) else 0.0
        return cls(sums / np.maximum(lines, 1) / max(spread, 1e-9), lines)

    @property
    def weights(self) -> Numbers:
        """How many independent lines each chapter is worth."""
        return self.lines / (1 + ALIKE * np.maximum(self.lines - 1, 0))

    def part(self, start: int, stop: int) -> Series:
        """Return a run of its chapters."""
        return Series(self.means[start:stop], self.lines[start:stop])

    def misfit(self, starts: Sequence[int] = ()) -> float:
        """Return what is left unexplained if a new phase begins at each start."""
        total = 0.0
        for start, stop in pairwise([0, *starts, len(self.means)]):
            means, weights = self.means[start:stop], self.weights[start:stop]
            if weights.any():
                errors = means - np.average(means, weights=weights)
                total += float(weights @ errors**2)
        return total


def chances_of(family: Sequence[Series], seed: int) -> Numbers:
    """Return how often shuffled chapters show as sharp a change as each series does.

    Each shuffle is searched as the story is, over every series and every boundary, so
    the search itself is paid for.
    """
    if not family:
        return np.ones(0)
    size = len(family[0].means)
    orders = np.tile(np.arange(size), (SHUFFLES + 1, 1))
    orders[1:] = np.random.default_rng(abs(seed)).permuted(orders[1:], axis=1)
    best = np.array([_gains(s, orders).max(axis=1) / _unrest(s) for s in family])
    # Equal sums may differ in their last digits with the order of adding.
    reached = best.max(axis=0) >= best[:, :1] * (1 - 1e-9)
    return np.asarray(reached.mean(axis=1), dtype=np.float64)


def sharpness(series: Series) -> float:
    """Return the measure of change that `chances_of` tests."""
    return (series.misfit() - series.misfit(_split(series))) / _unrest(series)


def boundaries(series: Series, seed: int, standing: Sequence[int] = ()) -> list[int]:
    """Return the place at which each phase after the first begins."""
    starts = _split(series)
    unsplit = list(pairwise([0, *starts, len(series.means)])) if starts else []
    while unsplit and len(starts) + 1 < MOST_PHASES:
        start, stop = unsplit.pop(0)
        part = series.part(start, stop)
        if chances_of([part], seed)[0] <= SPLIT_RATE:
            starts.append(start + _split(part)[0])
            unsplit += [(start, starts[-1]), (starts[-1], stop)]
    starts.sort()
    edges = pairwise([0, *standing, len(series.means)])
    stands = standing and all(series.lines[a:b].sum() >= FEWEST_LINES for a, b in edges)
    if stands and series.misfit(standing) <= series.misfit(starts) + CLEARLY_BETTER:
        return list(standing)
    return starts


def _split(series: Series) -> list[int]:
    gains = _gains(series, np.arange(len(series.means))[None])[0]
    # Of equal places the last: a phase begins where it first shows, and no sooner.
    last_best = len(gains) - 1 - int(gains[::-1].argmax())
    return [last_best + 1] if gains.any() else []


def _gains(series: Series, orders: NDArray[np.int_]) -> Numbers:
    """Return how much a boundary after each chapter explains, for each order."""
    weights = series.weights
    total = max(weights.sum(), 1e-9)
    centred = weights * (series.means - weights @ series.means / total)
    before, lean = weights[orders].cumsum(axis=1), centred[orders].cumsum(axis=1)
    allowed = np.ones(orders.shape, dtype=bool)
    needs = (series.lines, FEWEST_LINES), (series.lines > 0, FEWEST_CHAPTERS)
    for counts, fewest in needs:
        so_far = counts[orders].cumsum(axis=1)
        allowed &= (so_far >= fewest) & (counts.sum() - so_far >= fewest)
    gains = lean**2 * total / np.maximum(before * (total - before), 1e-9)
    return np.where(allowed, gains, 0.0)


def _unrest(series: Series) -> float:
    """Return a handicap for a series that leaps about, lest it drown out the others.

    It is the same in any order. Its root is taken since a true change adds to it too.
    """
    chapters = int((series.lines > 0).sum())
    return float(np.sqrt(max(1.0, series.misfit() / max(chapters - 1, 1))))
