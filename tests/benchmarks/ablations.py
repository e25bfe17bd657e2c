"""The learner with one thing changed at a time, over the 45 characters."""

from tests.benchmarks.evaluation import figures, pooled


def measure():
    everyone = pooled(lambda story: {"ablations": True})["all"]
    return figures({"all": everyone})
