import random

import pytest

from storyc.learn.arcs.arcs import arcs_in
from storyc.learn.arcs.learner import learn_arcs
from storyc.story.storyline import Action, Storyline
from storyc.tree import Character
from storyc.variables import Comparison
from tests.learn.stand_in import inputs_for


def learned(harshness, seed=0, standing=()):
    """In each chapter Ivo insults with this chance, and otherwise comforts."""
    rng = random.Random(seed)
    actions = (
        Action(f"I {move} you, number {line}.", ("Ivo",), True, f"c{chapter}")
        for chapter, chance in enumerate(harshness)
        for line in range(12)
        for move in ["insult" if rng.random() < chance else "comfort"]
    )
    return learn_arcs(inputs_for("Ivo", Storyline(tuple(actions)), standing=standing))


def starts(result):
    arcs = arcs_in(Character("Ivo", result.sections))
    return [[phase.first for phase in arc.phases] for arc in arcs]


@pytest.mark.parametrize("before", range(4, 9))
def test_a_planted_change_gives_one_arc_that_turns_in_its_chapter(before):
    result = learned([0.8] * before + [0.15] * (12 - before), before)
    assert starts(result) == [[1, before + 1]] and result.chapters == 12


def test_one_who_never_changes_is_seldom_given_an_arc():
    results = [learned([0.5] * 12, seed) for seed in range(20)]
    assert sum(bool(each.sections) for each in results) <= 2
    assert "no more than with the chapters shuffled" in results[0].notes[0]


def test_a_mood_that_comes_and_goes_is_no_arc():
    assert not learned([0.9, 0.1] * 6).sections


def test_too_few_chapters_are_named_as_the_cause():
    result = learned([1, 1, 0, 0])
    assert not result.sections and "it takes about 8" in result.notes[0]


def test_an_arc_stands_as_the_story_grows_and_goes_when_the_change_does():
    first = learned([0.9] * 6 + [0.1] * 6)
    longer = learned([0.9] * 6 + [0.1] * 8, standing=first.sections)
    assert starts(longer) == starts(first) == [[1, 7]] and longer.chapters == 14
    assert not learned([0.9, 0.1] * 6, standing=first.sections).sections


def test_two_routes_that_differ_are_no_change():
    actions = (
        Action(f"I {move} you, {n}.", ("Ivo",), True, f"{move}{n // 12}", conditions=on)
        for move in ("insult", "comfort")
        for on in [(Comparison("route", "==", move),)]
        for n in range(72)
    )
    result = learn_arcs(inputs_for("Ivo", Storyline(tuple(actions))))
    assert not result.sections and "lines that routes share" in result.notes[0]
