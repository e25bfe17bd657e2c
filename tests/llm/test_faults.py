import logging
import time
from email.utils import formatdate

import pytest

from storyc.errors import StorycError
from storyc.llm import Chat, Prompt, Server
from tests.chat_server import (
    Completion,
    Drop,
    Hang,
    Status,
    error,
    fresh_replies,  # noqa: F401
    in_turn,
    scripted_server,
)

SCHEMA = {"type": "object", "properties": {"answer": {"type": "string"}}}
PROMPT = Prompt("Judge the scene.", "Is it raining?", SCHEMA, 50)
YES = {"answer": "yes"}
KEY = "sk-test-0f3a9c1d7e5b2468ace0"


def read(value):
    if "answer" not in value:
        raise ValueError("it has no answer")
    return value["answer"]


def ask(server, prompt=PROMPT, **options):
    return Chat(Server("tiny", server.url, **options)).ask(prompt, read)


def failure(server, prompt=PROMPT, **options):
    with pytest.raises(StorycError) as raised:
        ask(server, prompt, **options)
    assert not Chat(Server("tiny")).is_cached(prompt)
    return str(raised.value)


@pytest.mark.parametrize(
    "fault",
    [
        error(429, "Slow down."),
        Status(429, "", {"Retry-After": "soon"}),
        Status(429, "", {"Retry-After": "nan"}),
        Status(408),
        error(500, "Oops."),
        Status(502, "<html>Bad gateway</html>"),
        error(503, "Loading model"),
        Drop(),
        Drop(half_way=True),
        Status(200, '{"choices": ['),
        Status(200, {"choices": []}),
        Status(200, {"error": "Upstream failed."}),
        Status(200, {"choices": [{"message": None}], "usage": "none"}),
        Completion(None),
        Completion(" \n"),
        Completion('{"answer": "no"}', "length"),
        Completion('<think>Perhaps {"answer": "no"}'),
        Completion('{"answer": "n'),
        Completion('[{"answer": "no"}]'),
        Completion('{"answer": "no"} {"answer": "yes"}'),
        Completion('{"answer": "\\ud83d"}'),
        Completion("[" * 5000),
        Completion('{"verdict": "no"}'),
    ],
)
def test_a_fault_is_retried_and_if_it_lasts_is_an_error_not_an_answer(fault):
    with scripted_server(in_turn(fault)) as server:
        assert failure(server).startswith(f"tiny at {server.url}: ")
        assert 2 <= len(server.requests) <= 8
        server.requests.clear()
        server.reply = in_turn(fault, YES)
        assert ask(server) == "yes"
        assert len(server.requests) == 2


@pytest.mark.parametrize(
    ("fault", "said", "way_out"),
    [
        (error(401, "Bad key."), "401 (Bad key.)", "OPENAI_API_KEY"),
        (error(404, "No such model."), "No such model.", "--model"),
        (Status(404, {"error": "model not found"}), "(model not found)", "--model"),
        (Status(422, {"detail": "Unknown model"}), "(Unknown model)", "--model"),
        (error(400, "No.\n\x1b[2J" + "x" * 9999), "(No. [2Jxx", "--model"),
        (error(429, "Quota.", code="insufficient_quota"), "Quota.", "credit"),
        (Status(429, "", {"Retry-After": "3600"}), "wait of 3600 s", "later"),
        (error(400, "Big.", type="exceed_context_size_error"), "long", "--context"),
        (error(400, "max_tokens passes the context length"), "long", "--context"),
        (Status(307, "", {"Location": "/v1/chat/completions"}), "307", "final URL"),
    ],
)
def test_a_refusal_is_explained_and_not_repeated(fault, said, way_out):
    with scripted_server(in_turn(fault)) as server:
        message = failure(server)
    assert said in message and way_out in message
    assert len(message) < 500
    assert len(server.requests) == 1


def test_a_retry_comes_no_sooner_than_the_server_asks():
    times = []
    script = in_turn(Status(429, "", {"Retry-After": "0.2"}), YES)
    with scripted_server(lambda r: times.append(time.monotonic()) or script(r)) as s:
        assert ask(s) == "yes"
    assert times[1] - times[0] >= 0.19


def test_retry_after_may_be_a_date():
    tomorrow = formatdate(time.time() + 86_350, usegmt=True)
    with scripted_server(in_turn(Status(429, "", {"Retry-After": tomorrow}))) as server:
        assert "wait of 863" in failure(server)


def test_a_time_out_is_retried_once_and_then_explained():
    with scripted_server(in_turn(Hang())) as server:
        message = failure(server, timeout=0.1)
    assert "timed out, 2 times" in message and "--timeout" in message


def test_refused_parameters_are_replaced_or_dropped_and_remembered():
    def strict(request):
        if "max_tokens" in request:
            return error(400, "Not here.", param="max_tokens")
        if "temperature" in request:
            return error(400, "Only 1.", param="temperature")
        if "response_format" in request:
            return Status(422, {"detail": "Unused fields: {'response_format'}"})
        return YES

    with scripted_server(strict) as server:
        chat = Chat(Server("tiny", server.url))
        assert chat.ask(PROMPT, read) == "yes"
        assert chat.ask(Prompt("Judge.", "Is it dark?", SCHEMA, 7), read) == "yes"
    assert len(server.requests) == 5
    assert server.requests[-1]["max_completion_tokens"] == 7


def test_a_server_that_refuses_every_form_of_a_parameter_is_given_up_on():
    with scripted_server(in_turn(error(400, "max_tokens is too large"))) as server:
        assert "max_tokens is too large" in failure(server)
    assert len(server.requests) == 2


@pytest.mark.parametrize(
    "text",
    [
        '<think>Or {"answer": "no"}?</think>\n{"answer": "yes"}',
        'Or {"answer": "no"}?</think>{"answer": "yes"}',
        '```json\n{"answer": "yes"}\n```',
        '```{"answer": "yes"}```',
        'Use {braces}:\n```\n{"answer": "yes", "why": "a ``` b"}\n```\nDone {}.',
        'Certainly! {"answer": "yes"} I hope that helps.',
        '{"answer": "yes", "quote": "</think> is in the story"}',
    ],
)
def test_the_answer_is_found_among_thoughts_fences_and_chatter(text):
    with scripted_server(in_turn(text)) as server:
        assert ask(server) == "yes"
    assert len(server.requests) == 1


def test_a_rejected_reply_is_asked_for_again_with_the_reason():
    with scripted_server(in_turn({}, YES)) as server:
        ask(server)
    system, user = server.requests[1]["messages"]
    assert (system["role"], user["role"]) == ("system", "user")
    assert user["content"].startswith(PROMPT.user)
    assert "it has no answer" in user["content"]


def test_a_cut_off_reply_gets_more_room_within_the_context():
    with scripted_server(in_turn(Completion('{"ans', "length"), YES)) as server:
        ask(server, context=150)
    assert 50 == server.requests[0]["max_tokens"] < server.requests[1]["max_tokens"]
    assert server.requests[1]["max_tokens"] < 150


def test_a_model_that_thinks_its_limit_away_is_given_room_from_then_on():
    def thinker(request):
        if "reasoning_effort" in request:
            return error(400, "No such effort.", param="reasoning_effort")
        if request["max_tokens"] < 1000:
            return Completion(None, "length", extra={"reasoning_content": "Hmm."})
        return YES

    with scripted_server(thinker) as server:
        chat = Chat(Server("tiny", server.url))
        assert chat.ask(PROMPT, read) == "yes"
        assert chat.ask(Prompt("Judge.", "Is it dark?", SCHEMA, 7), read) == "yes"
    assert len(server.requests) == 4
    assert server.requests[-1]["chat_template_kwargs"] == {"enable_thinking": False}


def test_a_prompt_longer_than_the_stated_context_is_not_sent():
    with scripted_server(in_turn(YES)) as server:
        assert "too long" in failure(server, context=60)
    assert server.requests == []


def test_a_silently_cut_prompt_warns_on_every_run_until_the_context_changes(caplog):
    long = Prompt("Judge.", "It rains. " * 2000, SCHEMA, 50)
    cut = Completion('{"answer": "no"}', prompt_tokens=2048)
    with scripted_server(in_turn(cut, YES)) as server:
        assert [ask(server, long), ask(server, long)] == ["no", "no"]
        assert ask(server, long, context=32_768) == "yes"
        assert ask(server, long) == "yes"
    assert caplog.text.count("read only part of a prompt") == 2


def test_the_hosted_server_is_not_contacted_without_a_key():
    # With no requests allowed, nothing is sent even if the check for a key breaks.
    with pytest.raises(StorycError, match="no key. Set OPENAI_API_KEY"):
        Chat(Server("tiny", max_requests=0)).ask(PROMPT, read)


def test_a_server_that_wants_a_key_says_how_to_give_one(monkeypatch):
    with scripted_server(in_turn(Status(401))) as server:
        assert "No key was sent" in failure(server)
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        assert "set OPENAI_API_KEY" in failure(server)
        monkeypatch.setenv("OPENAI_API_KEY", KEY)
        assert "OPENAI_API_KEY is right" in failure(server)
        monkeypatch.setenv("OPENAI_API_KEY", f"“{KEY}”")
        assert "Copy it again" in failure(server)
    assert len(server.requests) == 3


def test_the_key_goes_only_to_the_server_that_the_environment_names(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", f"{KEY}\n")
    monkeypatch.setenv("OPENAI_ORG_ID", f"org-{KEY}")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", f"X-Gateway: {KEY}")
    with scripted_server(in_turn(YES)) as home, scripted_server(in_turn(YES)) as other:
        monkeypatch.setenv("OPENAI_BASE_URL", f"{home.url}/")
        Chat(Server("large")).ask(PROMPT, read)
        ask(other)
    assert home.headers[0]["Authorization"] == f"Bearer {KEY}"
    assert KEY not in str(other.headers[0])


def test_a_local_server_is_not_reached_through_a_proxy(monkeypatch):
    with scripted_server(in_turn(YES)) as proxy, scripted_server(in_turn(YES)) as own:
        monkeypatch.setenv("http_proxy", proxy.url.removesuffix("/v1"))
        for name in "no_proxy", "NO_PROXY":
            monkeypatch.delenv(name, raising=False)
        assert ask(own) == "yes"
    assert proxy.requests == []


@pytest.mark.parametrize(
    "echo",
    [
        error(401, f"Wrong key: {KEY}."),
        error(401, f"Wrong key: {KEY[:20]}..."),
        error(400, "x" * 285 + KEY),
        Status(500, f"<pre>Authorization: Bearer {KEY}</pre>"),
        Completion(f'{{"answer": "{KEY}"}}'),
        Completion(f'{{"answer": "{KEY.replace("3", chr(92) + "u0033")}"}}'),
    ],
)
def test_an_echoed_key_reaches_no_message_answer_log_or_file(
    echo, monkeypatch, caplog, fresh_replies  # noqa: F811
):
    caplog.set_level(logging.DEBUG)
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    with scripted_server(in_turn(echo)) as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        try:
            shown = ask(server)
        except StorycError as raised:
            shown = f"{raised} {raised.__context__}"
    assert "[key]" in shown
    assert KEY[:12] not in shown + caplog.text
    assert KEY[:12].encode() not in fresh_replies.read_bytes()


def test_a_placeholder_key_does_not_change_replies(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "anything")
    with scripted_server(in_turn({"answer": "anything"})) as server:
        assert ask(server) == "anything"
