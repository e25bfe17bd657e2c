"""A judge's marks for one mode, and the means made of them."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from statistics import fmean

from storyc.evaluate.probes.probe import ProbeKind
from storyc.evaluate.results import MeanScore, estimate

METRICS = ("apf", "rpf", "rae", "ptf")


@dataclass(frozen=True)
class MarkedAnswer:
    """What the actor did at one chapter. None stands for a reply that was unread."""

    chapter: int
    text: str | None
    apf: int | None = None
    rpf: int | None = None
    rae: int | None = None


@dataclass(frozen=True)
class AnsweredProbe:
    """One probe, answered in each of its phases."""

    kind: ProbeKind
    scenario: str
    answers: tuple[MarkedAnswer, ...]
    ptf: float | None = None

    @property
    def answered(self) -> list[MarkedAnswer]:
        return [answer for answer in self.answers if answer.text is not None]

    @property
    def has_trajectory(self) -> bool:
        """Whether there are answers enough to show a change."""
        return len(self.answered) > 1

    @property
    def overall(self) -> float | None:
        """The mean of the metrics that it has."""
        means = [fmean(scores) for scores in map(self.scores, METRICS) if scores]
        return fmean(means) if means else None

    def scores(self, metric: str) -> list[float]:
        """Return those of a metric's scores that could be read."""
        holders = [self] if metric == "ptf" else self.answers
        return [s for each in holders if (s := getattr(each, metric)) is not None]


@dataclass(frozen=True)
class Marks:
    """How one context mode did."""

    mode: str
    sittings: tuple[AnsweredProbe, ...]

    @property
    def kinds(self) -> list[ProbeKind]:
        return [
            kind for kind in ProbeKind if any(s.kind is kind for s in self.sittings)
        ]

    @property
    def unanswered(self) -> int:
        """How often the actor's reply, or one needed for its context, was unread."""
        return sum(len(s.answers) - len(s.answered) for s in self.sittings)

    @property
    def judged(self) -> int:
        """How many replies were asked of the judge."""
        return sum(len(s.answered) + s.has_trajectory for s in self.sittings)

    @property
    def unread(self) -> int:
        """How many of the judge's replies could not be read."""
        read = sum(len(s.scores("apf") + s.scores("ptf")) for s in self.sittings)
        return self.judged - read

    def mean(self, metric: str = "", kind: ProbeKind | None = None) -> float | None:
        """Return a mean in which kinds and metrics weigh alike, if none is missing."""
        if not metric:
            return _of_all(self.mean(each, kind) for each in METRICS)
        if kind is None:
            return _of_all(self.mean(metric, each) for each in self.kinds)
        return _of_all(
            score for s in self.sittings if s.kind is kind for score in s.scores(metric)
        )

    def lead_over(self, other: Marks) -> MeanScore | None:
        """Return by how much this mode leads another, probe by probe."""
        both = zip(self.sittings, other.sittings, strict=True)
        pairs = [(ours.overall, theirs.overall) for ours, theirs in both]
        leads = [("", ours - theirs) for ours, theirs in pairs if ours and theirs]
        return estimate(leads, itemised=True) if leads else None


def _of_all(values: Iterable[float | None]) -> float | None:
    given = list(values)
    known = [value for value in given if value is not None]
    return fmean(known) if known and known == given else None
