"""Whether keyless arcs find a planted change, and find none in shuffled chapters.

A planted story deals one character's real lines at random into chapters, so that
nothing changes, and then draws those after a boundary with a tilt towards one pole of
an inner axis. Its effect is the shift in mean score, in standard deviations of a line.
"""

from dataclasses import replace
from functools import cache

import numpy as np
from scipy.optimize import brentq

from storyc.learn.arcs.axes import inner_axes
from storyc.learn.arcs.from_tags import keyless_arcs
from storyc.learn.keyless.learner import keyless_learner
from tests.benchmarks.stories import scored_cast, storyline

CHAPTERS, LINES_A_CHAPTER = 16, 20
EFFECTS = (1.0, 0.75, 0.5, 0.35, 0.25)
TRIALS, SHUFFLES = 200, 10
# Lines are drawn with replacement, so there must be many to draw from.
FEWEST_LINES = 300


@cache
def learner_of(story):
    return keyless_learner(storyline(story), {})


@cache
def record_of(story, name):
    return learner_of(story).record(name, storyline(story).pairs_for(name))


def planted(learner, record, effect, rng):
    """Return a record of real lines, its chapters, and where its change begins."""
    scores = rng.choice(inner_axes(record)).scores * rng.choice([-1, 1])
    scores = (scores - scores.mean()) / scores.std()

    def tilted(tilt):
        weights = np.exp(tilt * (scores - scores.max()))
        return weights / weights.sum()

    after = tilted(brentq(lambda tilt: tilted(tilt) @ scores - effect, 0, 50))
    boundary = int(rng.integers(4, CHAPTERS - 1))
    pairs = []
    for chapter in range(1, CHAPTERS + 1):
        size = rng.integers(LINES_A_CHAPTER // 2, LINES_A_CHAPTER * 3 // 2 + 1)
        for row in rng.choice(
            len(record), size, p=None if chapter < boundary else after
        ):
            pair = record.pairs[row]
            action = replace(pair.action, chapter=str(chapter))
            pairs.append(replace(pair, action=action))
    chapters = {str(number): number for number in range(1, CHAPTERS + 1)}
    return learner.record(record.name, pairs), chapters, boundary


def finds(arcs, boundary):
    """Whether the first arc has one boundary, within a chapter of the planted one."""
    starts = [phase.first for arc in arcs[:1] for phase in arc.phases[1:]]
    return len(starts) == 1 and abs(starts[0] - boundary) <= 1


def shuffled(chapters, rng):
    return dict(zip(chapters, rng.permutation(len(chapters)) + 1, strict=True))


def measure(stories=None):
    cast = [
        (story, record_of(story, name))
        for story in stories or scored_cast()
        for name in scored_cast()[story]
    ]
    busy = [each for each in cast if len(each[1]) >= FEWEST_LINES]
    found = {}
    for effect in EFFECTS:
        hits = 0
        for seed in range(TRIALS):
            story, record = busy[seed % len(busy)]
            rng = np.random.default_rng(seed)
            *made, boundary = planted(learner_of(story), record, effect, rng)
            hits += finds(keyless_arcs(*made, seed), boundary)
        found[effect] = hits / TRIALS
    rng = np.random.default_rng(0)
    false = [
        bool(keyless_arcs(record, shuffled(storyline(story).chapters(), rng), seed))
        for story, record in cast
        for seed in range(SHUFFLES)
    ]
    real = [bool(keyless_arcs(r, storyline(s).chapters())) for s, r in cast]
    return {
        "boundary_found_by_effect": found,
        "characters_planted": len(busy),
        "arc_in_shuffled_chapters": np.mean(false),
        "shuffles": len(false),
        "characters_with_an_arc": sum(real),
        "characters": len(real),
    }
