"""An evaluation's figures, with bootstrap intervals over characters or items."""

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
class MeanScore:
    """A mean over characters, or over items. With only one, there is no interval."""

    mean: float
    low: float | None
    high: float | None
    characters: int
    items: int = 0

    @property
    def is_clear_of_zero(self) -> bool:
        if self.low is None or self.high is None:
            return False
        count = self.items or self.characters
        return count >= FEWEST_CHARACTERS and self.low * self.high > 0


@dataclass(frozen=True)
class PlayedItem:
    """One item of the play test, with the names that the models saw."""

    test: str
    character: str
    scene: str
    real: str
    attempts: Mapping[str, str]
    scores: Scores


@dataclass(frozen=True)
class MethodResult:
    """One method on one measure."""

    method: str
    measure: str
    score: MeanScore
    lead: MeanScore | None
    """By how much the module beats it, over the characters that have both."""


@dataclass(frozen=True)
class Evaluation:
    """How each method did for each character."""

    characters: Mapping[str, Scores]
    scenes: int
    unreadable: Mapping[str, int] = field(default_factory=dict)
    """By method, the model's replies that could not be read, and have no score."""
    items: Sequence[PlayedItem] = ()

    def rows(self) -> list[MethodResult]:
        """Return every method on every measure."""
        everyone = list(self.characters.items())
        played = [(item.character, item.scores) for item in self.items]
        by_item = {k for _, scores in played for each in scores.values() for k in each}
        keys = {(m, k): None for _, x in everyone + played for m in x for k in x[m]}
        rows = []
        for method, measure in keys:
            itemised = measure in by_item
            having = [
                (name, each[method][measure], each.get(MODULE, {}).get(measure))
                for name, each in (played if itemised else everyone)
                if measure in each.get(method, ())
            ]
            leads = [(n, ours - own) for n, own, ours in having if ours is not None]
            lead = estimate(leads, itemised) if leads and method != MODULE else None
            score = estimate([each[:2] for each in having], itemised)
            rows.append(MethodResult(method, measure, score, lead))
        return rows

    def as_json(self) -> dict[str, object]:
        """Return all of it as plain values."""
        return {**asdict(self), "rows": [asdict(row) for row in self.rows()]}


def estimate(named: Sequence[tuple[str, float]], itemised: bool) -> MeanScore:
    """Return the mean of these characters' values, with a bootstrap interval."""
    values = [value for _, value in named]
    counts = len({name for name, _ in named}), len(values) * itemised
    mean = round(float(np.mean(values)), 4)
    if len(values) < 2:
        return MeanScore(mean, None, None, *counts)
    means = (
        np.random.default_rng(0).choice(values, (RESAMPLES, len(values))).mean(axis=1)
    )
    low, high = np.quantile(means, [(1 - CONFIDENCE) / 2, (1 + CONFIDENCE) / 2]).round(
        4
    )
    return MeanScore(mean, float(low), float(high), *counts)
