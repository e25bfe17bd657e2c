"""Moods that last, and the moves that change them: the search and its test."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import xlogy
from scipy.stats import ttest_1samp

from storyc.learn.significance import Numbers

Whole = NDArray[np.int64]
Links = tuple[tuple[int, int], ...]
"""A machine: each trigger with the mood it leads to, or CALM. The first wins a tie."""

CALM = -1
# A rate is drawn towards the expected one as if by this many showings.
PRIOR = 10.0
# What a further transition must add to the log-likelihood. The tags are chances, which
# vary a third as much as counts, so this is a little stricter than Akaike's price.
COST = 0.5
# A writer has to read the machine.
MOST_LINKS = 8
# A mood that is over by the character's next action but one is only a reaction.
SHORTEST_STAY = 2.0
FOLDS = 4
# Neighbouring actions are alike, so the test counts runs of them as one case.
RUN = 10
SIGNIFICANCE = 0.05
FEWEST_ACTIONS = 2 * RUN * FOLDS
_EDGE = 1e-4


@dataclass(frozen=True)
class Course:
    """A character's actions in order, with what came before each."""

    shown: Numbers
    """By action and mood: how surely the action shows the mood."""
    context: Whole
    """By action and mood: which answers the scene alone gives about that mood."""
    last: Whole
    """By trigger and action: the place where it last fired, or -1."""
    causes: Sequence[Sequence[int]]
    """By mood, CALM last: the triggers that may lead to it. Showing it comes first."""

    def latest(self, links: Links) -> tuple[Whole, Whole]:
        """Return each action's mood, and the place of the line that set it."""
        mood = np.full(len(self.shown), CALM)
        since = np.full(len(self.shown), -1)
        for trigger, target in links:
            newer = self.last[trigger] > since
            mood[newer], since[newer] = target, self.last[trigger][newer]
        return mood, since

    def inside(self, links: Links) -> NDArray[np.bool_]:
        """Return, by action and mood, whether the character is in it."""
        moods = np.arange(self.shown.shape[1])
        return np.asarray(self.latest(links)[0][:, None] == moods)

    def expected(self, seen: NDArray[np.bool_]) -> Numbers:
        """Predict every action with no machine, from the `seen` ones and its scene."""
        expected = np.empty_like(self.shown)
        for mood, (shown, context) in enumerate(
            zip(self.shown.T, self.context.T, strict=True)
        ):
            size, usual = context.max() + 1, max(shown[seen].mean(), _EDGE)
            sums = np.bincount(context[seen], shown[seen], size).astype(np.float64)
            counts = np.bincount(context[seen], minlength=size)
            expected[:, mood] = (usual * _ratio(sums, counts * usual))[context]
        return expected


@dataclass(frozen=True)
class MoodTrial:
    """How machines found without some actions fared on those actions."""

    gain: float
    """The log-likelihood over that of no machine, in nats for 100 actions."""
    p: float

    @property
    def better(self) -> bool:
        return self.gain > 0 and self.p <= SIGNIFICANCE


def held_out(course: Course) -> MoodTrial:
    """Search once without each stretch of the story, and predict that stretch."""
    count = len(course.shown)
    gains = np.zeros(count)
    for fold in np.array_split(np.arange(count), FOLDS):
        seen = np.ones(count, dtype=bool)
        seen[fold] = False
        expected, inside = course.expected(seen), course.inside(search(course, seen))
        predicted = expected.copy()
        for side in (inside, ~inside):
            among = side & seen[:, None]
            ratio = _ratio((course.shown * among).sum(0), (expected * among).sum(0))
            predicted *= np.where(side & inside.any(0), ratio, 1.0)
        with_it, without = (_likelihood(course.shown, p) for p in (predicted, expected))
        gains[fold] = (with_it - without)[fold]
    runs = [each.sum() for each in np.array_split(gains, count // RUN)]
    p = ttest_1samp(runs, 0, alternative="greater").pvalue if gains.any() else 1.0
    return MoodTrial(100 * float(gains.mean()), float(p))


def search(course: Course, seen: NDArray[np.bool_]) -> Links:
    """Add the best transition, or mood with a way out, while it pays its cost."""
    expected = course.expected(seen)
    part = Course(
        course.shown[seen], course.context[seen], course.last[:, seen], course.causes
    )
    links: Links = ()
    best = 0.0
    while len(links) < MOST_LINKS:
        moods = [target for _, target in links if target != CALM]
        used = {trigger for trigger, _ in links}
        options = [(links, target) for target in (CALM, *dict.fromkeys(moods)) if links]
        options += [
            ((*links, (entry, mood)), CALM)
            for mood, (entry, *_) in enumerate(course.causes[:CALM])
            if mood not in moods and entry not in used and len(links) + 1 < MOST_LINKS
        ]
        found = [_extended(part, expected[seen], *option) for option in options]
        score, longer = max(found, key=lambda each: each[0], default=(best, links))
        if score <= best:
            break
        best, links = score, longer
    return links


def holds(course: Course, links: Links) -> bool:
    """Whether each of the machine's moods still shows more while it lasts."""
    inside = course.inside(links)
    expected = course.expected(np.ones(len(inside), dtype=bool))
    excess = ((course.shown - expected) * inside).sum(0)
    return all(excess[mood] > 0 for _, mood in links if mood != CALM)


def _extended(
    course: Course, expected: Numbers, links: Links, target: int
) -> tuple[float, Links]:
    """Return the best machine with one more trigger for `target`, and its score."""
    mood, since = course.latest(links)
    used = {trigger for trigger, _ in links}
    triggers = [each for each in course.causes[target] if each not in used]
    if not triggers:
        return -np.inf, links
    newer = course.last[triggers] > since
    scores = np.zeros(len(newer))
    for each in {m for _, m in links} - {CALM}:
        inside = newer | (mood == each) if each == target else ~newer & (mood == each)
        both = np.stack([course.shown[:, each], expected[:, each]], axis=1)
        within = (inside @ both).T
        beyond = both.sum(0)[:, None] - within
        stays = (inside[:, 1:] & ~inside[:, :-1]).sum(1) + inside[:, 0]
        lasts = inside.sum(1) >= SHORTEST_STAY * stays
        shows_more = _ratio(*within) > _ratio(*beyond)
        scores += np.where(lasts & shows_more, _gain(*within) + _gain(*beyond), -np.inf)
    best = int(scores.argmax())
    return scores[best] - COST * (len(links) + 1), (*links, (triggers[best], target))


def _ratio(shown: Numbers, expected: Numbers) -> Numbers:
    return (shown + PRIOR) / (expected + PRIOR)


def _gain(shown: Numbers, expected: Numbers) -> Numbers:
    """The Poisson log-likelihood that a rate of their own gains on some actions."""
    ratio = _ratio(shown, expected)
    return np.asarray(shown * np.log(ratio) - expected * (ratio - 1))


def _likelihood(shown: Numbers, chances: Numbers) -> Numbers:
    chances = np.clip(chances, _EDGE, 1 - _EDGE)
    return np.asarray((xlogy(shown, chances) + xlogy(1 - shown, 1 - chances)).sum(1))
