"""JSON over HTTP, through a function that a game can replace."""

from __future__ import annotations

import time
from collections.abc import Callable

from .checkers import CheckerError

# (url, body, headers, timeout) -> (status, body). It posts, and follows no redirect.
Transport = Callable[[str, bytes, dict[str, str], float], tuple[int, bytes]]

# Answers take bytes. This leaves room for a model that thinks aloud.
_MOST_BYTES = 1 << 20
_LOOPBACK = ("localhost", "127.0.0.1", "::1")


class Endpoint:
    """One address that takes JSON and returns it."""

    def __init__(
        self, url: str, token: str | None, timeout: float, transport: Transport | None
    ) -> None:
        if transport is None and not url.lower().startswith(("http://", "https://")):
            raise ValueError(f"{url!r} must begin with http:// or https://.")
        self.url = url
        self._timeout = timeout
        self._transport = transport or over_sockets
        self._headers = {"Content-Type": "application/json"}
        if token := (token or "").strip():
            # The HTTP library's own refusal would put the token in the log.
            if not (token.isascii() and token.isprintable()):
                raise ValueError("The token must be one line of ASCII. Copy it again.")
            self._headers["Authorization"] = f"Bearer {token}"

    def post(self, request: object) -> tuple[int, object]:
        """Return the status and the reply, which is text if it was not JSON."""
        import json

        body = json.dumps(request).encode()
        try:
            status, reply = self._transport(
                self.url, body, dict(self._headers), self._timeout
            )
        except Exception as error:  # A game's transport has errors of its own.
            raise CheckerError(f"{self.url} did not answer: {error}") from error
        try:
            return status, json.loads(reply)
        except (ValueError, RecursionError):
            return status, reply.decode(errors="replace")

    def refusal(self, status: int, reply: object) -> CheckerError:
        """Return the error for a reply that holds no answers."""
        if 300 <= status < 400:
            return CheckerError(f"{self.url} redirects. Give the final address.")
        said = field(error_in(reply), "message") or error_in(reply)
        return CheckerError(f"{self.url} answered {status}: {said!r:.300}")


def error_in(body: object) -> object:
    """Return the error in a reply's body, which some providers wrap in a list."""
    places: list[tuple[str | int, ...]] = [("error",), (0, "error"), ("detail",)]
    return next(filter(None, (field(body, *each) for each in places)), body)


def field(value: object, *path: str | int) -> object:
    """Return what lies at this path in JSON of any shape, or None."""
    for step in path:
        if isinstance(value, list):
            value = dict(enumerate(value))
        value = value.get(step) if isinstance(value, dict) else None
    return value


def over_sockets(
    url: str, body: bytes, headers: dict[str, str], timeout: float
) -> tuple[int, bytes]:
    """Post with urllib."""
    from urllib import parse, request

    end = time.monotonic() + timeout
    # With no handler for redirects, a token goes only where it was meant to.
    opener = request.OpenerDirector()
    secure = url.lower().startswith("https://")
    opener.add_handler(request.HTTPSHandler() if secure else request.HTTPHandler())
    if parse.urlsplit(url).hostname not in _LOOPBACK:
        opener.add_handler(request.ProxyHandler())
    with opener.open(request.Request(url, body, headers), timeout=timeout) as response:
        reply = bytearray()
        # A socket's timeout starts again at each byte, so a trickle would never end.
        while chunk := response.read1(_MOST_BYTES):
            reply += chunk
            if len(reply) > _MOST_BYTES:
                raise OSError(f"the reply is longer than {_MOST_BYTES} bytes")
            if time.monotonic() > end:
                raise TimeoutError("timed out")
        return response.status, bytes(reply)
