"""`serve` and `play` give the model the prompt that `guide` gives a game."""

import io
import json

import pytest

from storyc.llm import Server
from storyc_runtime import guide, use
from tests.chat_server import scripted_server
from tests.runtime.modules import saved
from tests.serve.stage import by_word, guided, module_of, serving

SAID = "Is your sister out in this storm?"
SISTER = "My sister sails a collier."


@pytest.fixture
def guidance(folder):
    row = json.dumps({"chapter": 1, "says": SISTER})
    (folder / "character_mara.lines.jsonl").write_text(row)
    module = saved(folder / "character_mara.py", module_of("Mara"))
    guidance = guide(module, f"Tib: {SAID}", checker=by_word)
    assert SISTER in guidance.text and "Mara shouts." in guidance.text
    return guidance


def test_the_guide_route_gives_the_whole_prompt(guidance, client):
    reply = guided(client, f"Tib: {SAID}")
    assert (reply["messages"], reply["text"]) == (guidance.messages, guidance.text)


def test_the_proxy_sends_its_system_message(guidance, folder):
    chat = {"model": "Mara", "messages": [{"role": "user", "content": SAID}]}
    with (
        scripted_server(lambda request: "Aye.") as model,
        serving(folder, server=Server("m", model.url)) as client,
    ):
        client.post("/v1/chat/completions", json=chat)
    assert model.requests[0]["messages"] == [guidance.messages[0], *chat["messages"]]


def test_play_sends_it_whole(guidance, folder, storyc, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO(SAID))
    with scripted_server(lambda request: "Aye.") as model, use(by_word):
        named = "--model", "m", "--base-url", model.url
        run = storyc("play", folder / "character_mara.py", "--as", "Tib", *named)
    assert model.requests[0]["messages"] == guidance.messages
    assert SISTER in run.stdout
