import pytest

from storyc.llm import Server
from tests.chat_server import scripted_server
from tests.serve.stage import guided, message_of, serving
from tests.stateful import write


@pytest.fixture
def folder(tmp_path):
    return write(tmp_path).parent


def test_the_state_goes_out_and_comes_back(client):
    first = guided(client, actions=["Tib: A blow!"], chapter=1, seed=1)
    assert first["state"] == {"format": 1, "state": "hurt"}
    assert first["statements"][-2:] == ["Mara limps.", "Mara keeps Tib off."]
    assert "limps" in guided(client, state=first["state"])["text"]
    later = guided(client, state=first["state"], actions=["Rain.", "A nap."])
    assert later["state"]["state"] == "well" and "limps" not in later["text"]


def test_chances_are_kept_on_request_and_owned_up_to_as_guesses(client):
    state = guided(client, actions=["A blow."], probabilistic=True)["state"]
    assert state["chances"]["hurt"] == pytest.approx(0.9) and state["guessed"]


def test_a_seed_decides_the_luck(client):
    luck = ["hums" in guided(client, seed=n)["text"] for n in [*range(30)] * 2]
    assert luck[:30] == luck[30:] and any(luck) and not all(luck)


def test_a_failing_checker_applies_none_of_the_actions(folder):
    with serving(folder, lambda scene, _: "blow" in scene or 1 / 0) as client:
        reply = guided(client, actions=["A blow.", "Rain."])
    assert reply["state"]["state"] == "unactivated"
    assert "send them again" in reply["failure"]


def test_states_and_chapters_are_listed_and_others_refused(client):
    (mara,) = client.get("/characters").json()["characters"]
    assert (mara["states"][1:3], mara["chapters"]) == (["hurt", "well"], 3)
    for fields, words in (
        ({"state": {"format": 1, "state": "sore"}}, "RENAMED_STATES"),
        ({"state": {}}, "not a saved state"),
        ({"chapter": 4}, "Give 1 to 3"),
        ({"chapter": 0}, "chapter"),
    ):
        reply = client.post("/guide", json={"character": "Mara", "scene": "", **fields})
        assert words in message_of(reply, 422)


@pytest.mark.parametrize(
    "asked", [{"model": "Mara@3"}, {"model": "Mara", "chapter": 3}]
)
def test_a_chat_is_replayed_from_its_start_in_the_given_chapter(folder, asked):
    messages = [{"role": "user", "content": s} for s in ["A blow!", *["Rain."] * 12]]
    with (
        scripted_server(lambda request: "Aye.") as model,
        serving(folder, server=Server("big", model.url)) as client,
    ):
        client.post("/v1/chat/completions", json={**asked, "messages": messages})
    sent = model.requests[0]
    system = sent["messages"][0]["content"]
    assert "limps" in system and "trusts" in system and "chapter" not in sent
