"""Who may come in, and how much they may bring."""

from __future__ import annotations

import hmac
import ipaddress
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from storyc.serve.errors import refusal

TOKEN_VARIABLE = "STORYC_TOKEN"
# A long chat with a picture in it.
MAX_REQUEST_BYTES = 4_000_000
# A browser cannot send a token to open a page. These hold nothing of the story.
_OPEN_PAGES = ("/docs", "/openapi.json")
_TOO_LARGE = f"The request is over {MAX_REQUEST_BYTES:,} bytes. Send less."


def is_loopback(host: str) -> bool:
    """Whether a name or an address can only mean this machine."""
    try:
        return host == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


class AccessMiddleware:
    """Middleware that refuses strangers and large requests before any route runs."""

    def __init__(self, app: ASGIApp, token: str) -> None:
        self._app = app
        self._token = token.encode()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        headers = Headers(scope=scope)
        if refused := self._stranger(scope["path"], headers):
            return await refused(scope, receive, send)
        body = bytearray()
        too_large = int(headers.get("content-length", 0)) > MAX_REQUEST_BYTES
        more = True
        # Counted as it comes, since a chunked body declares no length.
        while more and not too_large:
            message = await receive()
            if message["type"] == "http.disconnect":
                return None
            body += message.get("body", b"")
            more = message.get("more_body", False)
            too_large = len(body) > MAX_REQUEST_BYTES
        if too_large:
            return await refusal(413, _TOO_LARGE)(scope, receive, send)
        unread: list[Message] = [{"type": "http.request", "body": bytes(body)}]

        async def again() -> Message:
            return unread.pop() if unread else await receive()

        await self._app(scope, again, send)

    def _stranger(self, path: str, headers: Headers) -> Response | None:
        if self._token:
            scheme, _, given = headers.get("authorization", "").partition(" ")
            known = hmac.compare_digest(given.strip().encode("latin-1"), self._token)
            if path in _OPEN_PAGES or (known and scheme.lower() == "bearer"):
                return None
            return refusal(
                401,
                f"No token, or a wrong one. Send the server's {TOKEN_VARIABLE} as "
                "Authorization: Bearer TOKEN.",
                {"WWW-Authenticate": "Bearer"},
            )
        # Any web page can make a browser call loopback, under the page's own name too.
        for name, prefix in ("Host", "//"), ("Origin", ""):
            if name in headers and not _names_this_machine(prefix + headers[name]):
                return refusal(
                    403,
                    f"The {name} header names another machine. To serve others, "
                    f"start the server with {TOKEN_VARIABLE} set.",
                )
        return None


def _names_this_machine(url: str) -> bool:
    try:
        return is_loopback(urlsplit(url).hostname or "")
    except ValueError:
        return False
