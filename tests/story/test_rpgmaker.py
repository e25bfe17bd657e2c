import json

import pytest

from storyc.errors import StorycError
from storyc.story import read_story


def do(code, *parameters, indent=0):
    return [{"code": code, "indent": indent, "parameters": list(parameters)}]


def say(*rows, name="", face=("", 0), indent=0):
    texts = [x for row in rows for x in do(401, row, indent=indent)]
    return do(101, *face, 0, 2, name, indent=indent) + texts


def area(*events):
    return {"events": [None, *({"pages": pages} for pages in events)]}


def page(commands, **conditions):
    return {"list": commands, "conditions": conditions, "trigger": 0}


@pytest.fixture
def game(tmp_path):
    def run(**files):
        files["System"] = {
            "startMapId": 2,
            "switches": ["", "Met miller!"],
            "variables": ["", "trust", "trust"],
        }
        files["Actors"] = [None, {"name": "Ada", "faceName": "Actor1", "faceIndex": 3}]
        files["MapInfos"] = [None, {"name": "Mill"}, {"name": "Home"}]
        (tmp_path / "www/data").mkdir(parents=True)
        for name, data in files.items():
            text = data if isinstance(data, str) else json.dumps(data)
            (tmp_path / f"www/data/{name}.json").write_text(text)
        return read_story(tmp_path)

    return run


def test_play_follows_transfers_common_events_and_switches(game):
    met = {"switch1Valid": True, "switch1Id": 1}
    mill = (
        do(111, 1, 1, 0, 3, 1)
        + say("Friend.", name="Miller", indent=1)
        + do(411)
        + say("Stranger.", name="Miller", indent=1)
        + do(412)
        + do(121, 1, 1, 0)
    )
    home = say("Off I go.", name="Ada") + do(117, 1) + do(201, 0, 1)
    story = game(
        Map001=area([page(mill)]),
        Map002=area([page(home), page(say("Back.", name="Ada"), **met)]),
        CommonEvents=[None, {"list": say("It rains.")}],
    )
    assert [
        (x.chapter, x.in_scene, *map(str, x.conditions)) for x in story.actions
    ] == [
        ("Home", "Ada: Off I go.", "Met_miller == False"),
        ("Home", "It rains.", "Met_miller == False"),
        ("Mill", "Miller: Friend.", "variable_1_trust >= 3"),
        ("Mill", "Miller: Stranger.", "variable_1_trust < 3"),
        ("Home (2)", "Ada: Back.", "Met_miller == True"),
    ]
    assert story.variables == {"Met_miller": False, "variable_1_trust": 0}


def test_one_option_is_not_in_the_scene_of_another(game):
    commands = say("Well?", name="Ada") + do(102, ["Yes", "No"])
    for option in ("Yes", "No"):
        commands += do(402, 0, option) + say(f"{option}!", name="Bo", indent=1)
    story = game(Map002=area([page(commands + do(404))]))
    assert story.pairs_for("Bo")[1].scene_text == "Ada: Well?\nNo"


@pytest.mark.parametrize(
    ("message", "line"),
    [
        (say(r"\n<\c[2]Brom>Hi,\. \N[1].\!"), "Brom: Hi, Ada."),
        (say(r"\C[6]Brom\C[0]", "Two", "rows."), "Brom: Two rows."),
        (say(r"\N[1]:", r"\{Loud\} \C[\V[1]]now."), "Ada: Loud now."),
        (say("【Brom】", "Hi."), "Brom: Hi."),
        (say("Brom: Hi."), "Brom: Hi."),
        (say("Hello!", "Who is it?", face=("Actor1", 3)), "Ada: Hello! Who is it?"),
        (say("The door is", "locked."), "The door is locked."),
    ],
)
def test_names_are_found_where_mv_games_put_them(game, message, line):
    story = game(Map002=area([page(message + say("Hm.", face=("Actor1", 3)))]))
    assert story.actions[0].in_scene == line


def test_a_face_without_a_name_is_offered_an_alias(game):
    story = game(Troops=[None, {"pages": [page(say("Halt.", face=("Evil", 2)))]}])
    assert story.cast() == {"Evil-2": 1}
    assert '--alias "Evil-2=NAME"' in story.notes[-1]


def test_a_map_that_is_cut_short_is_refused(game):
    whole = area([page(say("Hi.", name="Ada"))])
    with pytest.raises(StorycError, match=r"Map001\.json:1: not valid JSON"):
        game(Map001=json.dumps(whole)[:-9], Map002=whole)


def test_play_goes_on_past_a_switch_that_only_a_plugin_sets(game):
    onward = page(do(117, 2) + do(201, 0, 1), switch1Valid=True, switch1Id=1)
    texts = [{"list": say(text, name="Ada")} for text in ("Second.", "First.")]
    story = game(
        Map001=area([page(do(117, 1))]),
        Map002=area([onward]),
        CommonEvents=[None, *texts],
    )
    assert [(x.chapter, x.text) for x in story.actions] == [
        ("Home", "First."),
        ("Mill", "Second."),
    ]
