"""Keyless rules when only what clusters suggest is tested, as in the paper."""

from functools import partialmethod
from unittest.mock import patch

from storyc.evaluate.ablations import clustered
from storyc.learn.keyless.learner import KeylessLearner
from tests.benchmarks import rules


def measure():
    learn = partialmethod(KeylessLearner.learn, grow=clustered)
    with patch.object(KeylessLearner, "learn", learn):
        results = rules.measure(shuffles=1)
    return {key: results[key] for key in list(results)[:4]}
