import json

import pytest

from storyc_runtime import ChatChecker, CheckerError, ServerChecker, check_scene, guide
from storyc_runtime.transport import over_sockets
from tests.chat_server import (
    Completion,
    Drop,
    Hang,
    Status,
    error,
    in_turn,
    scripted_server,
)
from tests.runtime.modules import MARA, SCENE

LOG = "\n".join(f"Finn: Line {number}." for number in range(50_000))


def chat(server, **options):
    return ChatChecker(server.url, "small", **options)


def remote(server, **options):
    def to_the_one_path(url, *rest):
        assert url == f"{server.url}/check"
        return over_sockets(f"{server.url}/chat/completions", *rest)

    return ServerChecker(f"{server.url}/", transport=to_the_one_path, **options)


def all_yes(request):
    if "questions" in request:
        return Status(200, {"answers": [True] * len(request["questions"])})
    listed = request["messages"][-1]["content"].rpartition("Questions:\n")[2]
    return dict.fromkeys(listed.splitlines(), "yes")


both = pytest.mark.parametrize("connect", [chat, remote])


@both
def test_a_level_is_one_request_with_the_token_and_the_newest_lines(connect):
    with scripted_server(all_yes) as server:
        guidance = guide(MARA, LOG, checker=connect(server, token="s3cret\n"))
    assert guidance.statements == ["Teased.", "Finn.", "Storm.", "Leads."]
    assert [each["Authorization"] for each in server.headers] == ["Bearer s3cret"] * 2
    sent = json.dumps(server.requests[0])
    assert "Line 49990." in sent and "Line 49989." not in sent


@both
@pytest.mark.parametrize(
    ("reply", "said"),
    [
        (error(401, "Wrong token."), "401: 'Wrong token.'"),
        (Status(502, "<html>Bad gateway"), "Bad gateway"),
        (Status(200, [1, 2]), "answered 200"),
        (Status(200, {"answers": [True]}), "answered 200"),
        (Status(200, {"answers": ["yes", 1]}), "answered 200"),
        (Status(200, "[" * 100_000), "answered 200"),
        (Status(200, " " * 2_000_000), "longer than"),
        (Drop(), "did not answer"),
        (Drop(half_way=True), "answered 200"),
    ],
)
def test_nonsense_is_a_short_failure_and_the_game_goes_on(connect, reply, said):
    with scripted_server(in_turn(reply)) as server:
        guidance = guide(MARA, SCENE, checker=connect(server))
    assert said in guidance.failure and len(guidance.failure) < 500
    assert guidance.statements[0] == "Leads."
    assert len(server.requests) == 1


@both
def test_a_server_that_is_slow_or_down_is_named(connect):
    with scripted_server(in_turn(Hang())) as server:
        checker = connect(server, timeout=0.05)
        with pytest.raises(CheckerError, match="timed out"):
            checker(SCENE, "Rain?")
    with pytest.raises(CheckerError, match=f"{server.url}.* did not answer"):
        checker(SCENE, "Rain?")


@both
@pytest.mark.parametrize("status", [301, 302, 303, 307, 308])
def test_a_redirect_is_not_followed_so_the_token_goes_nowhere_else(connect, status):
    with scripted_server(all_yes) as other:
        moved = Status(status, "", {"Location": f"{other.url}/chat/completions"})
        with scripted_server(in_turn(moved)) as server:
            checker = connect(server, token="s3cret")
            with pytest.raises(CheckerError, match="redirects"):
                checker(SCENE, "Rain?")
    assert other.requests == []


def test_a_bad_address_or_token_is_refused_without_showing_the_token():
    with pytest.raises(ValueError, match="http://"):
        ServerChecker("game-server")
    with pytest.raises(ValueError, match="one line") as refused:
        ServerChecker("game", "s3cret\nmore", transport=lambda *_: (200, b""))
    assert "s3cret" not in str(refused.value)


def test_the_variable_can_name_a_server(monkeypatch):
    with scripted_server(all_yes) as server:
        monkeypatch.setenv("STORYC_CHECKER", server.url)
        monkeypatch.setenv("STORYC_TOKEN", "s3cret")
        with pytest.raises(CheckerError, match="/check answered 404"):
            check_scene(SCENE, "Rain?")
    assert server.headers[0]["Authorization"] == "Bearer s3cret"


def chances_from(given):
    reply = json.dumps({"answers": [True, None], "chances": given}).encode()
    checker = ServerChecker("game", transport=lambda *_: (200, reply))
    return checker.chances(SCENE, ["A?", "B?"])


def test_a_missing_chance_comes_from_the_answer():
    assert chances_from([0.7, 0.2]) == [0.7, 0.2]
    assert chances_from([None, 0.2]) == [1.0, 0.2]
    assert chances_from(None) == [1.0, 0.5]


@pytest.mark.parametrize("given", [[0.5], [2, 0], [float("nan"), 0], ["1", 0], "ab"])
def test_a_chance_that_is_not_one_is_an_error(given):
    with pytest.raises(CheckerError):
        chances_from(given)


def test_a_model_is_not_asked_about_an_empty_scene_nor_sent_a_huge_line():
    with scripted_server(all_yes) as server:
        assert chat(server)(" \n", "Rain?") is None
        assert chat(server)("x" * 1_000_000, "Rain?") is True
    (request,) = server.requests
    assert len(json.dumps(request)) < 10_000


def test_a_models_answers_are_found_past_thinking_fences_and_order():
    reply = """<think>{"A?": "yes"}</think>```json
    {"C?": "unknown", "Said “hi”?": "Yes.", "A?": "no"}```"""
    with scripted_server(in_turn(reply)) as server:
        answers = chat(server).batch(SCENE, ["A?", 'Said "hi"?', "C?", "A?"])
    assert answers == [False, True, None, False]


@pytest.mark.parametrize(
    "reply",
    [
        "Yes!",
        '{"A?": "maybe"}',
        '{"B?": "no"}',
        '<think>{"A?": "no"}',
        Completion(None),
    ],
)
def test_a_reply_with_no_answer_is_an_error_not_a_none(reply):
    with scripted_server(in_turn(reply)) as server, pytest.raises(CheckerError):
        chat(server)(SCENE, "A?")


def test_what_a_server_refuses_is_learned_once():
    def fussy(request):
        for name in ("max_tokens", "temperature", "response_format"):
            if name in request:
                return error(400, "Unsupported.", param=name)
        if request["max_completion_tokens"] < 1000:
            return Completion("", "length")
        return {"A?": "yes"}

    with scripted_server(fussy) as server:
        checker = chat(server)
        assert checker(SCENE, "A?") and checker(SCENE, "A?")
    assert len(server.requests) == 6


def test_a_model_that_only_ever_thinks_is_asked_twice():
    with scripted_server(in_turn(Completion(None, "length"))) as server:
        assert guide(MARA, SCENE, checker=chat(server)).failure
    assert len(server.requests) == 2
