import json
from typing import get_args

import pytest

import storyc_runtime
from storyc.guards import (
    Chance,
    Guard,
    InChapters,
    InState,
    Question,
    Variable,
    from_json,
)
from storyc.module.literals import string_literal
from storyc.variables import Comparison
from storyc_runtime.turns import turn_of

WORDS = {
    Question("Is it late?", clause="it is late"): "it is not so that it is late",
    Question("Why?", "why"): "the answer to “Why?” is no",
    Chance(0.25, 'a "hum"'): "chance has it otherwise (3 times in 4)",
    InState("hurt"): "the state is not “hurt”",
    InChapters(2, 3): "it is not so that it is chapter 2 to 3",
    InChapters(3): "it is not so that it is chapter 3 or later",
    Variable(Comparison("trust", ">=", 3)): "“trust” is less than 3",
}


def test_every_kind_of_guard_has_an_example_here():
    assert set(map(type, WORDS)) == set(get_args(Guard))


@pytest.mark.parametrize("guard", WORDS)
def test_a_guard_has_words_and_comes_back_from_its_json(guard):
    assert guard.when(False) == WORDS[guard]
    back = from_json(json.loads(json.dumps(guard.to_json())))
    assert (back, back.label) == (guard, guard.label)


@pytest.mark.parametrize(
    "guard", [g for g in WORDS if not isinstance(g, Question | Variable)]
)
def test_a_guard_is_decided_as_its_python_is(guard):
    names = {name: getattr(storyc_runtime, name) for name in guard.runtime_names()}
    exec(f"def parse(scene): return {guard.source(string_literal)}", names)
    run = storyc_runtime.takes_turn(names["parse"])
    outcomes = set()
    for chapter in None, 1, 2, 3, 4:
        for state in "hurt", "well":
            scene = f"{state} {chapter}"
            outcomes.add(
                held := guard.holds(turn_of(scene, state, chapter, None, (), 0))
            )
            assert run(scene, state=state, chapter=chapter) is held
    assert outcomes == {True, False}
