"""Each provider's own way of replying, in the compiler and in the runtime."""

import json

import pytest

from storyc.errors import StorycError
from storyc.llm import Chat, Prompt, Server
from storyc.llm.schemas import fields, listed, one_of, words
from storyc_runtime import ChatChecker, CheckerError
from tests.batches import answered, api_row
from tests.chat_server import (
    Completion,
    Status,
    error,
    fresh_replies,  # noqa: F401
    in_turn,
    scripted_server,
)
from tests.scripted_model import REFUSES, Model, prompt_of

QUESTION = "Is it raining?"
YES = json.dumps({QUESTION: "yes"})
SHAPE = fields(**{QUESTION: one_of(["yes", "no"])})
NO_ROOM = error(
    400,
    "Could not finish the message because max_tokens or model output limit was "
    "reached. Please try again with higher max_tokens.",
)
AZURE = error(400, "The response was filtered.", code="content_filter", param="prompt")
OPENROUTER = error(403, "Input was flagged.", metadata={"reasons": ["violence"]})
OUTPUT = Completion(None, "content_filter")
GRIM = "Crate 40 is stowed."


def compiler(server):
    chat = Chat(Server("m", server.url))
    return chat.ask(Prompt("Judge.", QUESTION, SHAPE, 50), dict)[QUESTION] == "yes"


def runtime(server):
    return ChatChecker(server.url, "m")("Ivo: It pours.", QUESTION)


either = pytest.mark.parametrize("ask", [compiler, runtime])


@either
def test_a_reply_with_no_room_is_asked_for_with_more(ask):
    with scripted_server(in_turn(NO_ROOM, YES)) as server:
        assert ask(server) is True
    first, second = (each["max_tokens"] for each in server.requests)
    assert second > first + 1000


@either
def test_a_reply_that_ends_in_an_error_is_asked_for_again(ask):
    broken = Completion(json.dumps({QUESTION: "no"}), "error")
    with scripted_server(in_turn(broken, YES)) as server:
        assert ask(server) is True


@either
def test_text_is_read_from_among_parts_of_thinking(ask):
    thinking = {"type": "thinking", "thinking": [{"type": "text", "text": "{no}"}]}
    parts = [thinking, *({"type": "text", "text": x} for x in (YES[:5], YES[5:]))]
    with scripted_server(in_turn(Completion(parts))) as server:
        assert ask(server) is True


@either
def test_an_error_in_a_list_is_told_plainly(ask):
    wrapped = Status(400, [{"error": {"code": 400, "message": "No such model."}}])
    with (
        scripted_server(in_turn(wrapped)) as server,
        pytest.raises((StorycError, CheckerError), match="No such model") as raised,
    ):
        ask(server)
    assert "code" not in str(raised.value)


def test_a_schema_is_sent_as_strict_and_holds_only_what_all_providers_take():
    shape = fields(
        maxItems=listed(fields(line=one_of([1, 2]), who=one_of(["", "Ivo"])), 3),
        kind=one_of(["says", "does"]),
        text=words(9),
    )
    with scripted_server(in_turn("{}")) as server:
        Chat(Server("m", server.url)).ask(Prompt("s", "u", shape, 9), dict)
    sent = server.requests[0]["response_format"]["json_schema"]
    row = fields(line={"type": "integer"}, who={"type": "string"})
    assert sent["strict"] is True
    assert sent["schema"] == fields(
        maxItems={"type": "array", "items": row},
        kind={"type": "string", "enum": ["says", "does"]},
        text={"type": "string"},
    )


def filtering(refusal, *together):
    model = Model()

    def reply(request):
        if all(each in prompt_of(request) for each in together):
            return refusal
        return model(request) if "response_format" in request else "OK"

    return reply


@pytest.mark.parametrize("refusal", [AZURE, OPENROUTER, OUTPUT])
def test_a_compile_goes_on_without_a_refused_line_and_names_it(ivo, caplog, refusal):
    run = ivo(script=filtering(refusal, GRIM))
    assert run.exit_code == 0 and REFUSES in ivo.paths
    said = [x for x in (run.stderr + caplog.text).splitlines() if "filter" in x]
    assert said and all(GRIM in each for each in said)
    assert ivo(script=filtering(refusal, GRIM)).exit_code == 0 and not ivo.requests


def test_a_scene_may_be_refused_though_none_of_its_lines_is(ivo):
    assert ivo(script=filtering(AZURE, GRIM, "Crate 41 is")).exit_code == 0
    assert REFUSES in ivo.paths


def test_a_batch_goes_on_without_a_refused_line(ivo, tmp_path):
    def row(name, reply):
        if reply is not AZURE:
            return api_row(name, reply)
        return {"custom_id": name, "response": {"status_code": 400, "body": AZURE.body}}

    options = "--model", "m", "--batch", tmp_path / "asks"
    run, _ = answered(
        lambda: ivo(*options, script=None), options[-1], filtering(AZURE, GRIM), row, 30
    )
    assert run.exit_code == 0 and REFUSES in ivo.paths


def test_a_filter_that_refuses_everything_stops_the_compile_at_once(ivo):
    run = ivo(script=in_turn(OPENROUTER))
    assert run.exit_code == 2 and "content filter" in run.stderr
    assert "OPENAI_API_KEY" not in run.stderr and len(ivo.requests) < 5


@pytest.mark.parametrize("refusal", [AZURE, OPENROUTER, OUTPUT])
def test_a_refused_scene_leaves_a_games_questions_open(refusal, caplog):
    with scripted_server(in_turn(refusal, YES)) as server:
        checker = ChatChecker(server.url, "m")
        assert [checker("Ivo: Hm.", QUESTION) for _ in "12"] == [None, True]
    assert "content filter" in caplog.text
