import numpy as np

from storyc.learn.llm.paper.cluster import samples


def test_each_sample_is_of_pairs_that_resemble_each_other():
    kinds = np.arange(32) % 2
    points = np.eye(2)[kinds] + np.random.default_rng(0).normal(0, 0.05, (32, 2))
    found = [kinds[rows].tolist() for rows in samples(points, points, seed=0)]
    assert sorted(found) == [[0] * 8, [1] * 8]
