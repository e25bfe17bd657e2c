import numpy as np
import pytest

from storyc.learn.significance import discoveries, excess_chance_p, excess_p


def test_fishers_test_gives_the_exact_chance():
    assert excess_p(4, 4, 4, 8) == pytest.approx(1 / 70)


@pytest.mark.parametrize("level", [0.05, 0.005])
def test_unrelated_chances_pass_about_as_often_as_the_level_says(level):
    rng = np.random.default_rng(0)
    chances, chosen = rng.beta(0.1, 2, (20000, 150)), rng.random((20000, 150)) < 0.1
    assert level / 2 < (excess_chance_p(chances, chosen) <= level).mean() < level * 1.5


def test_two_findings_pass_together_where_one_alone_would_not():
    p = np.array([0.04, 0.04, 0.9, 0.9])
    assert discoveries(p, 0.1) == [0, 1]
    assert discoveries(np.array([0.04, 0.9, 0.9, 0.9]), 0.1) == []
    assert discoveries(p, 0.01) == []
