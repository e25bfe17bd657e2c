"""Samples of pairs that are alike, for a proposer that cannot read them all."""

from __future__ import annotations

import math

import numpy as np
from numpy.typing import NDArray
from sklearn.cluster import KMeans
from sklearn.preprocessing import normalize

# The published sizes.
PAIRS_A_CLUSTER = 16
MOST_CLUSTERS = 8
SAMPLE = 8


def samples(
    scenes: NDArray[np.floating], actions: NDArray[np.floating], seed: int
) -> list[list[int]]:
    """Return the rows nearest the centre of each cluster. Samples may overlap."""
    points = np.hstack(
        [normalize(part.astype(np.float64)) for part in (scenes, actions)]
    )
    distinct = len(np.unique(points, axis=0))
    count = min(math.ceil(len(points) / PAIRS_A_CLUSTER), MOST_CLUSTERS, distinct)
    distances = KMeans(count, random_state=seed % 2**32).fit_transform(points)
    nearest = np.argsort(distances.round(6), axis=0, kind="stable")[:SAMPLE]
    return [sorted(rows) for rows in nearest.T.tolist()]
