"""Against the published trees, on a sample: their questions take seconds a scene."""

from tests.benchmarks.evaluation import figures, pooled
from tests.benchmarks.stories import BENCHMARK

SCENES = 3


def measure():
    trees = BENCHMARK / "published-trees"
    return figures(pooled(lambda story: {"published": trees / story, "sample": SCENES}))
