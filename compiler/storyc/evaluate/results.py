"""An evaluation's figures, with bootstrap intervals over characters."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field

import numpy as np

from storyc.evaluate.methods import MODULE

RESAMPLES = 10_000
CONFIDENCE = 0.95
# With fewer, all of them lean one way by luck more than one time in twenty.
FEWEST_CHARACTERS = 6

Scores = Mapping[str, Mapping[str, float]]
"""One character's, out of 100: by method, then by measure."""


@dataclass(frozen=True)
class Estimate:
    """A mean over characters. With only one, there is no interval."""

    mean: float
    low: float | None
    high: float | None
    characters: int

    @property
    def is_clear_of_zero(self) -> bool:
        if self.low is None or self.high is None:
            return False
        return self.characters >= FEWEST_CHARACTERS and self.low * self.high > 0


@dataclass(frozen=True)
class Row:
    """One method on one measure."""

    method: str
    measure: str
    score: Estimate
    lead: Estimate | None
    """By how much the module beats it, over the characters that have both."""


@dataclass(frozen=True)
class Evaluation:
    """How each method did for each character."""

    characters: Mapping[str, Scores]
    scenes: int
    unreadable: Mapping[str, int] = field(default_factory=dict)
    """By method, the model's replies that could not be read, and have no score."""

    def rows(self) -> list[Row]:
        """Return every method on every measure."""
        everyone = self.characters.values()
        keys = {(m, k): None for each in everyone for m in each for k in each[m]}
        rows = []
        for method, measure in keys:
            having = [each for each in everyone if measure in each.get(method, ())]
            leads = [
                each[MODULE][measure] - each[method][measure]
                for each in having
                if method != MODULE and measure in each[MODULE]
            ]
            score = _estimate([each[method][measure] for each in having])
            rows.append(
                Row(method, measure, score, _estimate(leads) if leads else None)
            )
        return rows

    def as_json(self) -> dict[str, object]:
        """Return all of it as plain values."""
        return {**asdict(self), "rows": [asdict(row) for row in self.rows()]}


def _estimate(values: Sequence[float]) -> Estimate:
    mean = round(float(np.mean(values)), 4)
    if len(values) < 2:
        return Estimate(mean, None, None, len(values))
    means = (
        np.random.default_rng(0).choice(values, (RESAMPLES, len(values))).mean(axis=1)
    )
    low, high = np.quantile(means, [(1 - CONFIDENCE) / 2, (1 + CONFIDENCE) / 2]).round(
        4
    )
    return Estimate(mean, float(low), float(high), len(values))
