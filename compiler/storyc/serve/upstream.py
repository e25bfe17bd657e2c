"""Forwarding a chat to the user's model, and its reply to the client."""

from __future__ import annotations

import json
import logging
from collections.abc import AsyncIterator
from typing import Any

import httpx
from fastapi import HTTPException
from starlette.background import BackgroundTask
from starlette.responses import Response, StreamingResponse

from storyc.llm.faults import TIMED_OUT, UNREACHABLE, fault_in
from storyc.llm.replies import field_at
from storyc.llm.server import Server, address_of
from storyc.serve.errors import Json, error_body

# A long reply with twenty log-probabilities for each token.
_MAX_REPLY_BYTES = 32_000_000
# The client can mend these. Any other is between this server and the model's.
_THE_CLIENTS = (400, 413, 422, 429)
_DONE = b"[DONE]"

_log = logging.getLogger("storyc.serve")


class Upstream:
    """The model that plays the characters. It sees none of a client's headers."""

    def __init__(self, server: Server) -> None:
        self._model = server.model
        self._address = address = address_of(server)
        headers = {"Content-Type": "application/json"}
        if address.trusted and address.key:
            headers["Authorization"] = f"Bearer {address.key}"
        self._client = httpx.AsyncClient(
            headers=headers,
            timeout=server.timeout,
            trust_env=not address.is_local,
            # A kept connection can close just as it is reused, and nothing retries.
            limits=httpx.Limits(max_keepalive_connections=0),
        )

    async def forward(self, chat: dict[str, Any], character: str) -> Response:
        """Send the chat once: retrying is left to the client."""
        request = self._client.build_request(
            "POST",
            f"{self._address.url}/chat/completions",
            content=json.dumps({**chat, "model": self._model}),
        )
        try:
            reply = await self._client.send(request, stream=True)
            kind = reply.headers.get("content-type", "")
            if chat.get("stream") and reply.is_success and "event-stream" in kind:
                return StreamingResponse(
                    self._relay(reply, character),
                    media_type="text/event-stream",
                    headers={"Cache-Control": "no-cache"},
                    # Also when the client leaves, so that the model stops writing.
                    background=BackgroundTask(reply.aclose),
                )
            try:
                body = _decoded(await _whole(reply))
            finally:
                await reply.aclose()
        except httpx.TimeoutException:
            said = self._failure(f"{TIMED_OUT.what}. Raise --timeout.")
            raise HTTPException(504, said) from None
        except httpx.HTTPError:
            said = self._failure(f"{UNREACHABLE.what}. {UNREACHABLE.way_out}")
            raise HTTPException(502, said) from None
        if not reply.is_success or not isinstance(field_at(body, "choices", 0), dict):
            raise self._refused(reply, body)
        if chat.get("stream"):
            raise HTTPException(502, self._failure("no stream came. Turn stream off."))
        return Json({**body, "model": character})

    async def _relay(self, reply: httpx.Response, name: str) -> AsyncIterator[bytes]:
        finished = False
        problem = "the reply broke off before its end. Ask again."
        try:
            async for data in _events(reply):
                if data == _DONE:
                    finished = True
                    break
                chunk = _decoded(data)
                if not isinstance(chunk, dict) or chunk.get("error"):
                    fault = fault_in(reply.status_code, chunk, None, self._address)
                    finished, problem = False, f"{fault.what}. Look at its log."
                    break
                # Some servers close the stream after this, without [DONE].
                if field_at(chunk, "choices", 0):
                    finished = bool(field_at(chunk, "choices", 0, "finish_reason"))
                yield _event({**chunk, "model": name})
        except httpx.TimeoutException:
            finished, problem = False, "the reply stalled. Raise --timeout."
        except httpx.HTTPError:
            finished = False
        if finished:
            yield b"data: " + _DONE + b"\n\n"
        else:
            # The status has gone already, and a quiet end would pass for a short reply.
            yield _event(error_body(self._failure(problem)))

    def _refused(self, reply: httpx.Response, body: object) -> HTTPException:
        status = reply.status_code
        fault = fault_in(status, body, reply.headers.get("retry-after"), self._address)
        if status not in _THE_CLIENTS:
            return HTTPException(502, self._failure(f"{fault.what}. {fault.way_out}"))
        wait = {"Retry-After": f"{fault.wait:.0f}"} if fault.wait else None
        return HTTPException(status, self._failure(f"{fault.what}."), wait)

    def _failure(self, problem: str) -> str:
        message = f"{self._model} at {self._address.url}: {problem}"
        _log.warning("%s", message)
        return message


async def _whole(reply: httpx.Response) -> bytes:
    body = bytearray()
    async for piece in reply.aiter_bytes():
        body += piece
        if len(body) > _MAX_REPLY_BYTES:
            raise httpx.DecodingError("too long")
    return bytes(body)


async def _events(reply: httpx.Response) -> AsyncIterator[bytes]:
    # Not aiter_lines: it also ends a line at U+2028, which JSON may hold as it is.
    rest = b""
    async for piece in reply.aiter_bytes():
        *lines, rest = (rest + piece).split(b"\n")
        if len(rest) > _MAX_REPLY_BYTES:
            raise httpx.DecodingError("too long")
        for line in lines:
            field, _, value = line.partition(b":")
            if field == b"data" and value.strip():
                yield value.strip()
            elif field == b"error":  # older llama.cpp
                yield b'{"error": ' + value + b"}"


def _decoded(data: bytes) -> Any:
    try:
        return json.loads(data)
    except (ValueError, RecursionError):
        return data.decode(errors="replace")


def _event(value: object) -> bytes:
    return f"data: {json.dumps(value)}\n\n".encode()
