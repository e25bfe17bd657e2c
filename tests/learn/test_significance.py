import numpy as np
import pytest

from storyc.learn.decision_tree.cluster import samples
from storyc.learn.significance import discoveries, excess_chance_p, excess_p


def test_fishers_test_gives_the_exact_chance():
    assert excess_p(4, 4, 4, 8) == pytest.approx(1 / 70)


@pytest.mark.parametrize("level", [0.05, 0.005])
def test_unrelated_chances_pass_about_as_often_as_the_level_says(level):
    rng = np.random.default_rng(0)
    chances, chosen = rng.beta(0.1, 2, (20000, 150)), rng.random((20000, 150)) < 0.1
    assert level / 2 < (excess_chance_p(chances, chosen) <= level).mean() < level * 1.5


def test_weights_move_the_allowance_between_tests():
    p = np.array([0.04, 0.04, 0.9, 0.9])
    assert discoveries(p, 0.1) == [0, 1]
    assert discoveries(p, 0.1, np.array([0.1, 3, 1, 1])) == [1]
    assert discoveries(p, 0.01) == []


def test_each_sample_is_of_pairs_that_resemble_each_other():
    kinds = np.arange(32) % 2
    points = np.eye(2)[kinds] + np.random.default_rng(0).normal(0, 0.05, (32, 2))
    found = [kinds[rows].tolist() for rows in samples(points, points, seed=0)]
    assert sorted(found) == [[0] * 8, [1] * 8]
