"""Testing a keyless compile on later scenes or, if it used them all, by trial runs."""

from __future__ import annotations

import random
from collections.abc import Sequence

from storyc.learn.frontend import Holdout
from storyc.learn.keyless.holdout import hold_out
from storyc.learn.keyless.learner import KeylessLearner
from storyc.story import Pair
from storyc.tree import Character, rules_of

# A trial sets aside a quarter of the pairs, in runs so that whole scenes stay unseen.
TRIAL_FOLDS = 4
TRIAL_RUN = 10


def held_up(
    learner: KeylessLearner,
    tree: Character,
    seen: Sequence[Pair],
    unseen: Sequence[Pair],
    seed: int,
) -> Holdout:
    """Return how the gated rules fare on scenes that did not help to find them."""
    name = tree.name
    if unseen:
        return hold_out(rules_of(tree), learner.record(name, unseen))
    folds = [run % TRIAL_FOLDS for run in range(len(seen) // TRIAL_RUN + 1)]
    random.Random(seed).shuffle(folds)
    total = Holdout()
    for fold in range(TRIAL_FOLDS):
        aside = [folds[row // TRIAL_RUN] == fold for row in range(len(seen))]
        kept = [pair for pair, hidden in zip(seen, aside, strict=True) if not hidden]
        tested = [pair for pair, hidden in zip(seen, aside, strict=True) if hidden]
        rules = rules_of(learner.learn(name, kept))
        total += hold_out(rules, learner.record(name, tested))
    return total
