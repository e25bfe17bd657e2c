"""The tests that keep chance patterns out of a module."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.stats import hypergeom

Numbers = NDArray[np.float64]


def excess_p(
    shown: ArrayLike, scenes: ArrayLike, all_shown: ArrayLike, all_scenes: ArrayLike
) -> Numbers:
    """Return how likely chance is to put `shown` or more among these scenes.

    This is Fisher's one-sided exact test. The totals include the scenes tested.
    """
    p = hypergeom.sf(np.asarray(shown) - 1, all_scenes, all_shown, scenes)
    return np.asarray(np.nan_to_num(p, nan=1.0), dtype=np.float64)


def discoveries(p: Numbers, rate: float, weights: Numbers | None = None) -> list[int]:
    """Return the tests that pass at this false discovery rate, the strongest first.

    This is the weighted Benjamini-Hochberg procedure. The weights must not depend on
    the outcomes being tested.
    """
    if not len(p):
        return []
    adjusted = p if weights is None else p * weights.mean() / weights
    order = np.argsort(adjusted, kind="stable")
    passing = np.flatnonzero(
        adjusted[order] <= rate * np.arange(1, len(p) + 1) / len(p)
    )
    return [int(index) for index in order[: passing[-1] + 1]] if len(passing) else []
