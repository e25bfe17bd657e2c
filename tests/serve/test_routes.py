import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from storyc_runtime import CheckerError, ServerChecker, no_checker
from tests.serve.stage import (
    ROPE,
    STORM,
    by_word,
    guided,
    message_of,
    serving,
    write,
)

CHECK = {"scene": "Tib: A storm!", "questions": [STORM, ROPE]}


def test_guidance_comes_with_its_trace(client):
    reply = guided(client, character="mara")
    assert [each["role"] for each in reply.pop("messages")] == ["system", "user"]
    assert reply == {
        "character": "Mara",
        "statements": ["Mara leads.", "Mara shouts."],
        "text": "Mara leads.\nMara shouts.",
        "trace": [
            {"question": STORM, "answer": True, "source": "checker", "level": 1},
            {"question": ROPE, "answer": False, "source": "checker", "level": 2},
        ],
        "failure": None,
        "unmatched_facts": [],
        "state": None,
    }


def test_facts_and_budgets_shape_the_guidance(client):
    assert guided(client, facts={STORM: False})["text"] == "Mara leads.\nMara rests."
    assert guided(client, top_k=1)["text"] == "Mara shouts."
    assert guided(client, max_chars=15)["text"] == "Mara shouts."


def test_a_fact_that_matches_no_question_is_reported(client):
    facts = {STORM: False, ROPE: True, "Is there a strom?": True}
    assert guided(client, facts=facts)["unmatched_facts"] == ["Is there a strom?"]


def test_with_no_checker_the_runtime_still_answers_what_it_can(folder):
    asked = {**CHECK, "questions": ["Did Tib act last?", "Did Odo act last?", STORM]}
    with serving(folder, no_checker) as client:
        assert client.post("/check", json=asked).json()["answers"] == [
            True,
            False,
            None,
        ]
        assert guided(client)["trace"][0]["source"] == "none"


def test_an_empty_scene_gets_conditional_guidance(client):
    assert guided(client, "")["statements"][-1] == "If there is a storm, Mara shouts."


def test_the_runtime_can_use_the_server_as_its_checker(folder):
    def checker(scene, question):
        return by_word(scene, question)

    with serving(folder, checker) as client:
        reply = client.post("/check", json={**CHECK, "chances": True})
        assert reply.json() == {"answers": [True, False], "chances": None}
    checker.chances = lambda scene, questions: [0.75, 0.25]
    with serving(folder, checker, token="secret") as client:
        remote = ServerChecker(str(client.base_url), "secret")
        assert remote.batch(*CHECK.values()) == [True, False]
        assert remote.chances(*CHECK.values()) == [0.75, 0.25]
        with pytest.raises(CheckerError, match="502.*one number"):
            remote.chances("Tib: Hello.", [STORM])


@pytest.mark.parametrize("name", ["Tib", "", "../character_tib", "../character_tib.py"])
def test_only_the_characters_of_the_folder_are_served(client, folder, name):
    outside = write(folder.parent, "Tib")
    (folder / outside.name).symlink_to(outside)
    reply = client.post("/guide", json={"character": name, "scene": ""})
    assert "This server has Mara, Odo" in message_of(reply, 404)
    assert "a link out of" in client.get("/characters").json()["problems"][0]["message"]


def test_a_bad_request_is_explained_and_the_server_stays_up(client):
    for fields, said in [
        ({"scene": "a" * 20_001}, "scene: String should have at most 20000"),
        ({"scene": None}, "scene: "),
        ({"topk": 1}, "topk: "),
        ({"top_k": 0}, "top_k: "),
        ({"deadline": -1}, "deadline: "),
        ({"facts": {STORM: "yes"}}, "facts."),
    ]:
        reply = client.post("/guide", json={"character": "Mara", "scene": "", **fields})
        assert said in message_of(reply, 422)
    as_json = {"Content-Type": "application/json"}
    for body in [
        b"",
        b"{",
        b"[]",
        b"\xff\xfe\xfd",
        b"[" * 100_000,
        b'{"character": "\\ud83d", "scene": "\\ud83d"}',
        b'{"character": "Mara", "scene": "", "deadline": NaN}',
    ]:
        reply = client.post("/guide", content=body, headers=as_json)
        assert reply.is_client_error and reply.json()["error"]["message"]
    assert "no such route" in message_of(client.get("/character_mara.py"), 404)
    assert "no such route" in message_of(client.get("/guide"), 405)
    assert guided(client)["failure"] is None


def test_a_huge_request_is_refused_with_or_without_a_length(client):
    for body in b"a" * 4_000_001, iter([b"a" * 1_000_000] * 5):
        assert "Send less" in message_of(client.post("/guide", content=body), 413)
    assert guided(client)["failure"] is None


@pytest.mark.parametrize("fault", [ConnectionError("down"), "maybe"])
def test_a_failing_checker_is_reported_and_not_remembered(folder, fault):
    faults = [fault]

    def checker(scene, question):
        if faults and isinstance(fault, Exception):
            raise fault
        return fault if faults else by_word(scene, question)

    with serving(folder, checker) as client:
        assert str(fault) in message_of(client.post("/check", json=CHECK), 502)
        guidance = guided(client)
        assert str(fault) in guidance["failure"]
        assert guidance["statements"][-1].startswith("If there is a storm")
        faults.clear()
        assert guided(client)["statements"][-1] == "Mara shouts."


def test_a_checker_that_hangs_meets_the_deadline(folder):
    over = threading.Event()
    with serving(folder, lambda *asked: over.wait(), deadline=0.05) as client:
        assert "--deadline" in message_of(client.post("/check", json=CHECK), 504)
        assert guided(client, deadline=999)["trace"][0]["source"] == "deadline"
    with serving(folder, lambda *asked: over.wait(), deadline=999) as client:
        assert "deadline" in guided(client, deadline=0.01)["failure"]
    over.set()


def test_clients_inside_the_checker_together_each_get_their_own_answer(folder):
    together = threading.Barrier(32)

    def checker(scene, question):
        if question == STORM:
            together.wait(20)
        return by_word(scene, question)

    scenes = [f"Tib: {number} {('storm', 'calm')[number % 2]}" for number in range(32)]
    with serving(folder, checker) as client, ThreadPoolExecutor(32) as pool:
        said = pool.map(lambda scene: guided(client, scene)["statements"][-1], scenes)
        assert list(said) == ["Mara shouts.", "Mara rests."] * 16


def test_a_token_guards_everything_but_the_openapi_page(folder):
    with serving(folder, token="secret") as client:
        for given in b"", b"Bearer wrong", b"Basic secret", b"Bearer \xe9":
            reply = client.get("/characters", headers={"Authorization": given})
            assert "STORYC_TOKEN" in message_of(reply, 401)
        assert client.post("/check", json=CHECK).status_code == 401
        known = {"Authorization": "Bearer secret", "Host": "game.example"}
        assert client.get("/characters", headers=known).is_success
        assert client.get("/docs").is_success
        page = client.get("/openapi.json")
    assert "Mara leads" not in page.text and "HTTPValidationError" not in page.text
    assert page.json()["paths"]["/guide"]["post"]["security"]


def test_without_a_token_a_web_page_from_elsewhere_is_refused(client):
    for name, value in [
        ("Host", "game.example"),
        ("Host", "localhost.example"),
        ("Origin", "https://game.example"),
        ("Origin", "null"),
    ]:
        assert name in message_of(client.get("/characters", headers={name: value}), 403)
    ours = {"Host": "[::1]:8765", "Origin": "http://localhost:3000"}
    assert client.get("/characters", headers=ours).is_success
