import json
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import openai
import pytest

from storyc.llm import Server
from tests.chat_server import Drop, Hang, Status, error, scripted_server
from tests.serve.stage import message_of, serving

STORMY = [{"role": "user", "content": "A storm!"}]
EVENTS = {"Content-Type": "text/event-stream"}


def event(text, finish_reason=None):
    choice = {"index": 0, "delta": {"content": text}, "finish_reason": finish_reason}
    return f"data: {json.dumps({'choices': [choice]}, ensure_ascii=False)}\n\n"


@contextmanager
def official(folder, url, timeout=20, **options):
    with serving(folder, server=Server("big", url, timeout=timeout), **options) as ours:
        yield openai.OpenAI(
            base_url=str(ours.base_url.join("/v1")),
            api_key="the-client's",
            max_retries=0,
            http_client=openai.DefaultHttpxClient(trust_env=False, verify=False),
        )


@contextmanager
def chatting(folder, reply, **options):
    with (
        scripted_server(lambda request: reply) as model,
        official(folder, model.url, **options) as client,
    ):
        yield client, model


def ask(client, messages=STORMY, **fields):
    return client.chat.completions.create(model="Mara", messages=messages, **fields)


def test_guidance_joins_the_single_leading_system_message(folder):
    messages = [
        {"role": "system", "content": "Be brief."},
        {"role": "developer", "content": "No swearing."},
        {"role": "user", "content": [{"type": "text", "text": "A storm!"}]},
    ]
    with chatting(folder, "Reef the sail!") as (client, model):
        assert [each.id for each in client.models.list()] == ["Mara", "Odo"]
        reply = ask(client, messages, seed=7, extra_body={"min_p": 0.1})
    assert (reply.model, reply.choices[0].message.content) == ("Mara", "Reef the sail!")
    [sent] = model.requests
    system, *rest = sent.pop("messages")
    assert sent == {"model": "big", "seed": 7, "min_p": 0.1}
    assert rest == [messages[2]] and system["role"] == "system"
    assert system["content"].startswith("Be brief.\n\nNo swearing.")
    assert "- Mara shouts." in system["content"] and "rests" not in system["content"]


def test_the_key_goes_only_to_its_own_server_and_never_back(folder, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-the-owners-own-key")
    with scripted_server(lambda request: error(401, "sk-the-owners-own-key?")) as model:
        for _ in range(2):
            with (
                official(folder, model.url) as client,
                pytest.raises(openai.APIStatusError) as failed,
            ):
                ask(client)
            assert "owners" not in failed.value.message
            monkeypatch.setenv("OPENAI_BASE_URL", model.url)
    sent = [each["Authorization"] for each in model.headers]
    assert sent == [None, "Bearer sk-the-owners-own-key"]


def test_a_long_message_is_forwarded_whole_even_if_the_checker_fails(folder):
    seen = []
    long = [{"role": "user", "content": "a" * 100_000}]
    failing = {"checker": lambda scene, question: seen.append(scene) or "nonsense"}
    with chatting(folder, "Aye.", **failing) as (client, model):
        ask(client, long)
    system, *rest = model.requests[0]["messages"]
    assert rest == long and "If there is a storm" in system["content"]
    assert seen == ["User: " + "a" * 1994]


@pytest.mark.parametrize("end", ["data: [DONE]\n\n", ""])
def test_a_stream_is_relayed(folder, end):
    body = ": hello\n\n" + event("Reef\u2028") + event("it!", "stop") + end
    with chatting(folder, Status(200, body, EVENTS)) as (client, _):
        chunks = list(ask(client, stream=True))
    assert [each.choices[0].delta.content for each in chunks] == ["Reef\u2028", "it!"]
    assert {each.model for each in chunks} == {"Mara"}


@pytest.mark.parametrize(
    ("rest", "said"),
    [
        ("", "broke off"),
        ('data: {"choi', "broke off"),
        ("data: nonsense\n\n", "nonsense"),
        ('data: {"error": {"message": "out of memory"}}\n\n', "out of memory"),
    ],
)
def test_a_stream_that_goes_wrong_ends_in_an_error(folder, rest, said):
    with chatting(folder, Status(200, event("Reef") + rest, EVENTS)) as (client, _):
        stream = ask(client, stream=True)
        assert next(stream).choices[0].delta.content == "Reef"
        with pytest.raises(openai.APIError, match=said):
            next(stream)
        assert client.models.list().data


@contextmanager
def mid_stream(folder):
    """Yield a stream that has had one chunk, and the model's end of its connection."""
    with socket.create_server(("127.0.0.1", 0)) as model, ThreadPoolExecutor() as pool:
        model.settimeout(20)
        with official(folder, f"http://127.0.0.1:{model.getsockname()[1]}") as client:
            asking = pool.submit(ask, client, stream=True)
            with model.accept()[0] as connection:
                connection.settimeout(10)
                connection.sendall(
                    "HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\n"
                    "Transfer-Encoding: chunked\r\n\r\n"
                    f"{len(event('Reef')):x}\r\n{event('Reef')}\r\n".encode()
                )
                stream = asking.result()
                assert next(stream).choices[0].delta.content == "Reef"
                yield stream, connection


def test_a_model_that_dies_in_mid_stream_is_an_error(folder):
    with mid_stream(folder) as (stream, connection):
        connection.close()
        with pytest.raises(openai.APIError, match="broke off"):
            next(stream)


def test_a_client_that_leaves_frees_the_model(folder):
    with mid_stream(folder) as (stream, connection):
        stream.close()
        # This times out if the connection stays open.
        assert b"A storm!" in connection.makefile("rb").read()


@pytest.mark.parametrize(
    ("reply", "status", "said"),
    [
        (Drop(), 502, "dropped"),
        (Drop(half_way=True), 502, "dropped"),
        (Hang(), 504, "--timeout"),
        (Status(200, "<html>"), 502, "no chat completion"),
        (error(500, "on fire"), 502, "on fire"),
        (error(400, "bad seed"), 400, "bad seed"),
        (error(429, "slow down"), 429, "slow down"),
    ],
)
def test_a_models_failure_reaches_the_client(folder, reply, status, said):
    timeout = 0.1 if reply == Hang() else 20
    with chatting(folder, reply, timeout=timeout) as (client, _):
        for stream in False, True:
            with pytest.raises(openai.APIStatusError, match=said) as failed:
                ask(client, stream=stream)
            assert failed.value.status_code == status


def test_a_chat_needs_a_character_messages_and_a_model(client):
    for model, messages, status, said in [
        ("../Mara", STORMY, 404, "No character"),
        ("Mara", [], 422, "messages"),
        ("Mara", [{"role": "user", "content": [7]}], 422, "messages.0.content"),
        ("Mara", STORMY, 400, "--model"),
    ]:
        chat = {"model": model, "messages": messages}
        assert said in message_of(
            client.post("/v1/chat/completions", json=chat), status
        )
