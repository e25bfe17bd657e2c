"""The tests that keep chance patterns out of a module."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.stats import hypergeom, pearson3

Numbers = NDArray[np.float64]


def excess_p(
    shown: ArrayLike, scenes: ArrayLike, all_shown: ArrayLike, all_scenes: ArrayLike
) -> Numbers:
    """Return how likely chance is to put `shown` or more among these scenes.

    This is Fisher's one-sided exact test. The totals include the scenes tested.
    """
    p = hypergeom.sf(np.asarray(shown) - 1, all_scenes, all_shown, scenes)
    return np.asarray(np.nan_to_num(p, nan=1.0), dtype=np.float64)


def excess_chance_p(chances: Numbers, chosen: NDArray[np.bool_]) -> Numbers:
    """Return how likely a random choice of as many lines is to have so high a sum.

    The tagger's chances hold more evidence than its tags, which drop every line that
    it is not sure of. This is a one-sided permutation test along the last axis, from
    the first three moments: most chances are near zero, so the sum is far from normal.
    """
    total, some = chances.shape[-1], chosen.sum(axis=-1)
    if total < 3:
        return np.ones(np.shape(some))
    centred = chances - chances.mean(axis=-1, keepdims=True)
    squares, cubes = (centred**2).mean(axis=-1), (centred**3).mean(axis=-1)
    excess = (centred * chosen).sum(axis=-1)
    spread = some * (total - some) / (total - 1)
    variance = spread * squares
    third = spread * cubes * (total - 2 * some) / (total - 2)
    with np.errstate(all="ignore"):
        score = excess / np.sqrt(variance)
        p = pearson3.sf(score, third / variance**1.5)
    return np.where(variance > 1e-12, np.nan_to_num(p, nan=1.0), 1.0)


def discoveries(p: Numbers, rate: float) -> list[int]:
    """Return the tests that pass at this false discovery rate, the strongest first.

    This is the Benjamini-Hochberg procedure.
    """
    if not len(p):
        return []
    order = np.argsort(p, kind="stable")
    passing = np.flatnonzero(p[order] <= rate * np.arange(1, len(p) + 1) / len(p))
    return [int(index) for index in order[: passing[-1] + 1]] if len(passing) else []
