"""An OpenAI-compatible server on loopback that says what a test tells it to.

Replies are cached by model and prompt, so give each test an empty reply cache:
`from tests.chat_server import fresh_replies  # noqa: F401` does it for a whole file.
"""

import json
import os
import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from unittest import mock

import pytest


@dataclass(frozen=True)
class Status:
    """Any response. A body that is not a str is sent as JSON."""

    code: int
    body: object = ""
    headers: dict = field(default_factory=dict)


@dataclass(frozen=True)
class Completion:
    """A reply with its details chosen. `extra` adds fields to the message."""

    content: str | None
    finish_reason: str = "stop"
    prompt_tokens: int | None = None
    extra: dict = field(default_factory=dict)


@dataclass(frozen=True)
class Drop:
    """Close the connection, before the response or half-way through it."""

    half_way: bool = False


@dataclass(frozen=True)
class Hang:
    """Say nothing until the server is shut down."""


def error(status, message, **details):
    """Return an error in OpenAI's form."""
    return Status(status, {"error": {"message": message, **details}})


def in_turn(*replies):
    """Return a script that gives these replies in order, and then repeats the last."""
    left = list(replies)
    return lambda request: left.pop(0) if len(left) > 1 else left[0]


@pytest.fixture(autouse=True)
def fresh_replies(monkeypatch, tmp_path_factory):
    """Empty the reply cache alone (encodings are slow), and unset the user's key."""
    path = tmp_path_factory.mktemp("replies") / "replies"
    monkeypatch.setattr("storyc.llm.reply_cache.CACHE_NAME", str(path))
    for name in [name for name in os.environ if name.startswith("OPENAI_")]:
        monkeypatch.delenv(name)
    return path.with_suffix(".sqlite")


@contextmanager
def scripted_server(reply):
    """Serve `reply(request_body)`: a str, a JSON value, or one of the classes above."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
    server.url = f"http://127.0.0.1:{server.server_port}/v1"
    server.reply, server.closing = reply, threading.Event()
    server.requests, server.headers, server.script_errors = [], [], []
    threading.Thread(target=server.serve_forever, args=[0.005], daemon=True).start()
    try:
        with mock.patch("storyc.llm.connection.FIRST_WAIT_SECONDS", 0.001):
            yield server
    finally:
        server.closing.set()
        server.shutdown()
        server.server_close()
        if server.script_errors:
            raise server.script_errors[0]


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(request)
        self.server.headers.append(self.headers)
        try:
            found = self.path == "/v1/chat/completions"
            reply = self.server.reply(request) if found else Status(404, "Not Found")
        except Exception as failure:
            self.server.script_errors.append(failure)
            reply = error(400, "The test's script failed.")
        if isinstance(reply, Hang):
            self.server.closing.wait()
        elif isinstance(reply, Drop):
            if reply.half_way:
                self._send(Status(200, '{"choices": ['), missing=100)
        else:
            self._send(reply if isinstance(reply, Status) else _ok(request, reply))

    def _send(self, status, missing=0):
        body = _text(status.body).encode()
        with suppress(ConnectionError):
            self.send_response(status.code)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", len(body) + missing)
            for name, value in status.headers.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body)

    def log_message(self, *arguments):
        pass


def _text(value):
    return value if isinstance(value, str) else json.dumps(value)


def _ok(request, reply):
    if not isinstance(reply, Completion):
        reply = Completion(_text(reply))
    asked = sum(len(message["content"]) for message in request["messages"])
    message = {"role": "assistant", "content": reply.content, **reply.extra}
    body = {
        "choices": [{"message": message, "finish_reason": reply.finish_reason}],
        "usage": {
            "prompt_tokens": reply.prompt_tokens or asked // 4 + 1,
            "completion_tokens": len(reply.content or "") // 4 + 1,
        },
    }
    return Status(200, body)
