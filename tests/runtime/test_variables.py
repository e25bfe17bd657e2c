import asyncio
import json
import random

import pytest

from storyc_runtime import FixedAnswers, TurnError, advance, guide, guide_async
from storyc_runtime.recall import read_row
from storyc_runtime.turns import portable_draw
from tests.runtime.modules import MARA, SCENE, loaded, saved

SOURCE = """
from storyc_runtime import chance, takes_turn, variable
FORMAT = 2
CHARACTER = "Mara"
VARIABLES = {"trust": 0, "fear": 1, "met": False, "route": "north"}
@takes_turn
def parse_by_scene(scene):
    said = ["Confides."] if variable("trust") > variable("fear") else ["Hides."]
    rolls = range(20 if "dice" in scene else 0)
    return said + [f"Luck {n}." for n in rolls if chance(0.5, str(n))]
def next_state(state, scene, action):
    return "warm" if variable("met") else state
"""
MODULE = loaded(SOURCE)


def test_a_variable_has_the_games_value_or_else_its_default():
    assert MODULE.parse_by_scene(SCENE) == ["Hides."]
    # As from a game saved before `fear` existed, and with another module's name.
    given = {"trust": 1.5, "inventory": ["rope"]}
    assert MODULE.parse_by_scene(SCENE, variables=given) == ["Confides."]
    guidance = asyncio.run(guide_async(MODULE, SCENE, variables=given))
    assert (guidance.brief.background, guidance.trace) == (["Confides."], [])
    assert MODULE.parse_by_scene("Finn: My trust is 5.") == ["Hides."]


def test_a_module_with_no_variables_takes_the_same_dict():
    options = {"checker": FixedAnswers({}, False), "variables": {"x": 1}, "seed": 1}
    assert guide(MARA, SCENE, **options).statements == ["Leads."]


def test_guide_gives_variables_to_a_module_that_takes_no_turn():
    module = loaded(SOURCE.replace("@takes_turn", ""))
    assert guide(module, SCENE, variables={"trust": 2}).statements == ["Confides."]


def test_a_transition_reads_variables():
    assert advance(MODULE, None, "Rain.", variables={"met": True}).state == "warm"
    assert advance(MODULE, None, "Rain.").state == "unactivated"
    assert MODULE.next_state("cold", "", "Rain.") == "cold"


@pytest.mark.parametrize(
    "name, value",
    [("trust", "3"), ("trust", True), ("trust", None), ("met", 1), ("route", 0)],
)
def test_a_value_of_the_wrong_kind_is_named(name, value):
    for call in (
        lambda **given: MODULE.parse_by_scene(SCENE, **given),
        lambda **given: guide(MODULE, SCENE, **given),
        lambda **given: advance(MODULE, None, SCENE, **given),
    ):
        with pytest.raises(TurnError, match=f"variable '{name}' was {value!r}. Give a"):
            call(variables={name: value})
        with pytest.raises(TurnError, match="Give a dict"):
            call(variables=[name])


def test_an_undeclared_variable_is_named():
    module = loaded(SOURCE.replace('variable("fear")', 'variable("faer")'))
    with pytest.raises(TurnError, match="no variable 'faer'"):
        guide(module, SCENE, variables={"faer": 1})


def test_a_seed_decides_chance_before_the_dice_and_the_scene():
    def luck(scene="dice", module=MODULE, **keywords):
        return guide(module, scene, **keywords).statements[1:]

    drawn = [f"Luck {n}." for n in range(20) if portable_draw("7", str(n)) < 0.5]
    assert luck(seed=7) == luck("more dice", seed="7", rng=random.Random()) == drawn
    assert luck() == luck(seed="dice") != drawn
    old = loaded(SOURCE.replace("FORMAT = 2", "FORMAT = 1"))
    assert luck(module=old) == [
        f"Luck {n}."
        for n in range(20)
        if random.Random(ascii(("dice", 0.5, str(n)))).random() < 0.5
    ]
    with pytest.raises(TurnError, match="The seed was 0.5"):
        luck(seed=0.5)


@pytest.mark.parametrize(
    "when, variables, recalled",
    [
        ([["trust", ">", {"variable": "fear"}]], {"trust": 2}, True),
        ([["trust", ">", {"variable": "fear"}]], {}, False),
        ([["route", "==", "north"]], {}, True),
        ([["route", "==", "north"], ["met", "==", True]], {}, False),
        ([["trust", "==", True]], {"trust": 3}, True),
        ([["route", "==", False]], {"route": ""}, True),
        ([["route", ">", 1]], {}, False),
        ([["undeclared", "!=", 1]], {"undeclared": 2}, False),
    ],
)
def test_a_line_is_recalled_only_on_its_route(tmp_path, when, variables, recalled):
    row = json.dumps({"chapter": 1, "says": "I hid the lantern.", "when": when})
    assert [each.as_json() for each in read_row(row).when] == when
    (tmp_path / "mara.lines.jsonl").write_text(row)
    module = saved(tmp_path / "mara.py", SOURCE)
    text = guide(module, "Finn: Where is the lantern?", variables=variables).text
    assert ("I hid the lantern." in text) is recalled


@pytest.mark.parametrize(
    "when", ["met", None, ["met", "==", True], [["met", "=", 1]], [["met", "==", None]]]
)
def test_a_broken_when_is_refused(when):
    with pytest.raises(ValueError, match='"when" is not a list like'):
        read_row(json.dumps({"chapter": 1, "says": "Hello.", "when": when}))
