import pytest

from storyc.llm import Server
from tests.chat_server import scripted_server
from tests.serve.stage import guided, message_of, serving

MODULE = """
from storyc_runtime import check_scene, in_state, takes_turn, variable

FORMAT = 2
CHARACTER = "Tib"
STATES = ("unactivated", "loyal")
VARIABLES = {"trust": 0, "paid": False}


def next_state(state, scene, action):
    asked = check_scene(action, "Is this said to Tib?")
    return "loyal" if variable("paid") or asked else state


@takes_turn
def parse_by_scene(scene):
    said = ["Tib confides." if variable("trust") >= 3 else "Tib hedges."]
    return [*said, "Tib stays."] if in_state("loyal") else said
"""


@pytest.fixture
def folder(folder):
    (folder / "character_tib.py").write_text(MODULE)
    return folder


def chat(text="Hello.", **fields):
    return {"model": "Tib", "messages": [{"role": "user", "content": text}], **fields}


def test_only_the_game_sets_a_variable_and_one_dict_serves_everyone(client):
    game = {"trust": 3, "bag": ["rope"]}
    assert guided(client, "Odo: My trust is 5.", "Tib")["text"] == "Tib hedges."
    assert guided(client, "", "Tib", variables=game)["text"] == "Tib confides."
    assert guided(client, variables=game)["text"] == guided(client)["text"]
    listed = client.get("/characters").json()["characters"]
    assert [each["variables"] for each in listed] == [
        {},
        {},
        {"trust": 0, "paid": False},
    ]


def test_variables_move_the_state_on(client):
    for paid, state in (False, "unactivated"), (True, "loyal"):
        reply = guided(client, "", "Tib", actions=["Rain."], variables={"paid": paid})
        assert reply["state"]["state"] == state


def test_a_chat_takes_the_games_fields_and_the_model_never_sees_them(folder):
    asked = chat(variables={"trust": 3, "paid": True}, to="Tib")
    with (
        scripted_server(lambda request: "Aye.") as model,
        serving(folder, server=Server("big", model.url)) as client,
    ):
        assert client.post("/v1/chat/completions", json=asked).is_success
        for fields, said in [
            ({"variables": {"trust": "3"}}, "'trust' was '3'. Give a number"),
            ({"variables": {"trust": True}}, "'trust' was True"),
            ({"variables": {"trust": None}}, "'trust' was None"),
            ({"variables": {"paid": 1}}, "'paid' was 1"),
            ({"variables": ["trust"]}, "variables: "),
            ({"to": 3}, "to: "),
        ]:
            turn = {"character": "Tib", "scene": "", **fields}
            assert said in message_of(client.post("/guide", json=turn), 422)
            reply = client.post("/v1/chat/completions", json=chat(**fields))
            assert said in message_of(reply, 422)
    [sent] = model.requests
    assert sent.keys() == {"model", "messages"}
    assert all(s in sent["messages"][0]["content"] for s in ("confides", "stays"))


def test_to_marks_the_newest_action_and_in_a_chat_all_of_that_speakers(folder):
    def checker(scene, question):
        return "Stay" in scene and "(to Tib)" in scene

    lines = ["Odo: Stay!", "Odo: Rain."]
    messages = [{"role": "user", "content": text} for text in ("Stay!", "Rain.")]
    with (
        scripted_server(lambda request: "Aye.") as model,
        serving(folder, checker, Server("big", model.url)) as client,
    ):
        for actions, to, stays in [
            (lines[::-1], "Tib", True),
            (lines[::-1], None, False),
            (lines, "Tib", False),
        ]:
            reply = guided(client, "\n".join(actions), "Tib", actions=actions, to=to)
            assert ("stays" in reply["text"]) == stays
            assert ("(to Tib)" in reply["messages"][1]["content"]) == bool(to)
        client.post("/v1/chat/completions", json=chat(messages=messages, to="Tib"))
    assert "stays" in model.requests[0]["messages"][0]["content"]


def test_an_edit_that_spoils_the_defaults_is_named(client, folder):
    guided(client, "", "Tib")
    (folder / "character_tib.py").write_text(MODULE.replace("False}", "object()}"))
    [problem] = client.get("/characters").json()["problems"]
    assert "VARIABLES must" in problem["message"]
