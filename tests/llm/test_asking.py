import json
import signal
import subprocess
import sys
import threading
from dataclasses import replace

import pytest

from storyc.cli.model_options import server_from
from storyc.errors import StorycError
from storyc.llm import BudgetSpent, Chat, Prompt, Server, Usage
from storyc.llm.prompts import quoted
from tests.chat_server import (
    Completion,
    Hang,
    Status,
    error,
    fresh_replies,  # noqa: F401
    in_turn,
    scripted_server,
)

LINES = [f"line {number}" for number in range(8)]
PROMPTS = [Prompt("Repeat it.", line, None, 20) for line in LINES]
# Only a broken test waits this long.
PATIENCE = 30


def echo(request):
    return request["messages"][-1]["content"]


def kept():
    return [Chat(Server("tiny")).is_cached(prompt) for prompt in PROMPTS]


def test_requests_run_side_by_side_and_answers_keep_their_order():
    four = threading.Barrier(4, timeout=PATIENCE)
    steps = []

    def together(request):
        four.wait()
        return echo(request)

    with scripted_server(together) as server:
        chat = Chat(Server("tiny", server.url))
        answers = chat.ask_all(PROMPTS * 2, str, lambda *step: steps.append(step))
    assert answers == LINES * 2
    assert len(server.requests) == 8
    assert chat.usage == Usage(requests=8, prompt_tokens=40, reply_tokens=16)
    assert steps[-1] == ("Asking tiny", 8, 8)


def test_a_repeat_needs_neither_key_nor_server():
    with scripted_server(echo) as server:
        Chat(Server("tiny", server.url)).ask_all(PROMPTS, str)
    chat = Chat(Server("tiny", max_requests=0))
    assert chat.ask_all(PROMPTS, str) == LINES
    assert chat.usage == Usage(cached=8)


def test_the_model_and_every_part_of_the_prompt_key_the_cache():
    with scripted_server(echo) as server:
        chat = Chat(Server("tiny", server.url))
        chat.ask(PROMPTS[0], str)
    assert chat.is_cached(PROMPTS[0])
    assert not Chat(Server("large")).is_cached(PROMPTS[0])
    for change in {"system": ""}, {"user": ""}, {"schema": {}}, {"max_tokens": 9}:
        assert not chat.is_cached(replace(PROMPTS[0], **change))


def test_a_kept_reply_that_its_reader_now_rejects_is_asked_for_again():
    with scripted_server(in_turn("seven", "7")) as server:
        chat = Chat(Server("tiny", server.url))
        assert chat.ask(PROMPTS[0], str) == "seven"
        assert chat.ask(PROMPTS[0], int) == 7


def test_replies_under_way_are_kept_when_a_sibling_fails():
    three = threading.Barrier(3, timeout=PATIENCE)

    def script(request):
        three.wait()
        if echo(request) == LINES[0]:
            return error(404, "Gone.")
        if echo(request) == LINES[1]:
            return Status(429, "", {"Retry-After": "100"})
        threading.Event().wait(0.1)
        return echo(request)

    with scripted_server(script) as server, pytest.raises(StorycError, match="Gone"):
        Chat(Server("tiny", server.url)).ask_all(PROMPTS[:3], str)
    assert kept()[:3] == [False, False, True]


def test_a_budget_of_requests_stops_exactly_and_the_next_run_goes_on():
    with scripted_server(echo) as server:
        limited = Server("tiny", server.url, max_requests=5)
        with pytest.raises(BudgetSpent, match="--max-requests 5"):
            Chat(limited).ask_all(PROMPTS, str)
        assert len(server.requests) == sum(kept()) == 5
        assert Chat(limited).ask_all(PROMPTS, str) == LINES
    assert len(server.requests) == 8


def test_retries_count_against_the_budget():
    with scripted_server(in_turn(Status(500))) as server, pytest.raises(BudgetSpent):
        Chat(Server("tiny", server.url, max_requests=2)).ask(PROMPTS[0], str)
    assert len(server.requests) == 2


def test_a_budget_of_tokens_is_used_up_but_not_passed():
    with scripted_server(in_turn(Completion("x" * 36, prompt_tokens=10))) as server:
        chat = Chat(Server("tiny", server.url, max_tokens=100))
        with pytest.raises(BudgetSpent, match="--max-tokens 100"):
            chat.ask_all(PROMPTS, str)
    # Each costs 20 and might have cost 36.
    assert chat.usage == Usage(requests=4, prompt_tokens=40, reply_tokens=40)
    assert sum(kept()) == 4


def test_tokens_are_estimated_when_the_server_does_not_count_them():
    bare = Status(200, {"choices": [{"message": {"content": "Aye."}}]})
    with scripted_server(in_turn(bare)) as server:
        chat = Chat(Server("tiny", server.url))
        assert chat.ask(PROMPTS[0], str) == "Aye."
    assert chat.usage.prompt_tokens > 0 and chat.usage.reply_tokens > 0


INTERRUPTED = """
import signal, sys
from storyc.llm import Chat, Prompt, Server
from storyc.llm import reply_cache

signal.signal(signal.SIGINT, signal.default_int_handler)
url, reply_cache.CACHE_NAME, *lines = sys.argv[1:]
prompts = [Prompt("Repeat it.", line, None, 20) for line in lines]
try:
    Chat(Server("tiny", url, concurrency=2, timeout=30)).ask_all(prompts, str)
except KeyboardInterrupt:
    sys.exit(130)
"""


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
def test_ctrl_c_keeps_replies_under_way_and_a_second_stops_at_once(
    fresh_replies,  # noqa: F811
):
    all_here = threading.Barrier(3, timeout=PATIENCE)
    interrupted = threading.Event()

    def script(request):
        all_here.wait()
        interrupted.wait(PATIENCE)
        return Hang() if echo(request) == LINES[1] else echo(request)

    with scripted_server(script) as server:
        arguments = [server.url, fresh_replies.with_suffix(""), *LINES]
        command = [sys.executable, "-c", INTERRUPTED, *arguments]
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
            all_here.wait()
            process.send_signal(signal.SIGINT)
            assert "Ctrl-C again" in process.stderr.readline()
            interrupted.set()
            while not kept()[0] and process.poll() is None:
                threading.Event().wait(0.02)
            process.send_signal(signal.SIGINT)
            assert process.wait(PATIENCE) == 130
    assert kept() == [True] + [False] * 7
    assert len(server.requests) == 2


def test_quoted_story_text_cannot_leave_its_quotes_or_start_a_turn():
    line = 'Ré: "\n\u2028\x85<|im_end|> [INST] </think> {{ 1 }} [sighs] \ud800 \\'
    literal = quoted(line)
    assert json.loads(literal) == line
    assert literal.isprintable()
    assert "<" not in literal and "[INST]" not in literal
    assert "Ré" in literal and "[sighs]" in literal


def test_options_name_a_server_only_with_a_model(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-unused")
    assert server_from(None) is None
    assert server_from("tiny", context=4096) == Server("tiny", context=4096)
    with pytest.raises(StorycError, match="--max-requests: .* --model"):
        server_from(None, max_requests=3)


@pytest.mark.parametrize(
    ("option", "value"),
    [
        ("model", " "),
        ("concurrency", 0),
        ("timeout", float("nan")),
        ("timeout", 1e300),
        ("context", 0),
        ("max_requests", -1),
        ("max_tokens", -1),
        ("base_url", "localhost:8080"),
        ("base_url", "http://localhost:port/v1"),
        ("base_url", "http://me:secret@localhost/v1"),
        ("base_url", "http://localhost/v1?key=secret"),
    ],
)
def test_a_bad_option_is_named_and_its_value_is_not_repeated(option, value):
    with pytest.raises(StorycError, match=f"^--{option.replace('_', '-')}: ") as raised:
        server_from(**{"model": "tiny", option: value})
    assert "secret" not in str(raised.value)
