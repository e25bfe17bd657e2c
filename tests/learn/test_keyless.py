import pytest

from storyc.learn.keyless.frontend import learn_keyless
from storyc.story.storyline import Action, Storyline
from storyc.tree import rules_in
from tests.learn.stand_in import inputs_for

SAYS_NO = "Ivo is not afraid to say no."


def learned(ivo, una=(), standing=(), turns=200, spoken=False):
    """Each does a move as often as it is listed, and otherwise waits."""
    actions = [
        Action(f"{name} will {[*moves, *['wait'] * turns][turn]} now.", (name,), spoken)
        for turn in range(turns)
        for name, moves in (("Una", una), ("Ivo", ivo))
    ]
    story = Storyline(tuple(actions))
    return learn_keyless(inputs_for("Ivo", story, standing=standing)).sections


def said(sections):
    return {r.statement.text: r.statement for s in sections for r in rules_in(s)}


def test_a_trait_is_counted_against_the_rest_of_the_cast():
    (trait,) = said(learned(["refuse"] * 60, ["refuse"] * 10)).values()
    assert trait.text == SAYS_NO and trait.example.text == "Ivo will refuse now."
    assert (trait.evidence.support.shown, trait.evidence.baseline.shown) == (60, 10)


@pytest.mark.parametrize(
    ("ivo", "una", "turns"),
    [(60, 60, 200), (100, 60, 200), (2, 0, 10), (18, 0, 400)],
    ids=["as all do", "under twice as often", "only twice", "seldom"],
)
def test_what_does_not_set_one_apart_is_no_trait(ivo, una, turns):
    assert not learned(["refuse"] * ivo, ["refuse"] * una, turns=turns)


def test_no_more_than_three_traits_are_kept():
    moves = ["refuse", "tease", "boast", "warn", "greet"]
    assert len(said(learned(moves * 35))) == 3


def test_moves_tagged_in_speech_give_no_trait():
    assert SAYS_NO not in said(learned(["refuse"] * 60, spoken=True))


@pytest.mark.parametrize(("una", "stays"), [(40, True), (55, False)])
def test_a_trait_stays_until_the_story_is_clearly_against_it(una, stays):
    story = ["refuse"] * 60, ["refuse"] * una
    assert not learned(*story)
    assert (SAYS_NO in said(learned(*story, learned(story[0])))) is stays
