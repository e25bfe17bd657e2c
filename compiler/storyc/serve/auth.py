"""Who may come in, and how much they may bring."""

from __future__ import annotations

import hmac
import ipaddress
import re
from collections.abc import Collection
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from storyc.errors import StorycError
from storyc.serve.errors import refusal

TOKEN_VARIABLE = "STORYC_TOKEN"
# A long chat with a picture in it.
MAX_REQUEST_BYTES = 4_000_000
# A browser cannot send a token to open a page. These hold nothing of the story.
_OPEN_PAGES = ("/docs", "/openapi.json")
_TOO_LARGE = f"The request is over {MAX_REQUEST_BYTES:,} bytes. Send less."
# Any site can have a page whose origin is "null", as a page opened from a file has.
_ANY_SITE = ("*", "null")
_ORIGIN = re.compile(r"[a-z][a-z0-9+.-]*://([a-z0-9_.-]+|\[[0-9a-f:]+\])(:[0-9]+)?")
_USUAL_PORTS = {"http": ":80", "https": ":443"}


def is_loopback(host: str) -> bool:
    """Whether a name or an address can only mean this machine."""
    try:
        return host == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


def allowed_origin(given: str, token: str) -> str:
    """Return an origin as browsers write it, or say why it cannot be allowed."""
    origin = given.strip().lower().removesuffix("/")
    if origin in _ANY_SITE:
        if not token:
            raise StorycError(
                f"--allow-origin {given}: any site could then use this server. Name "
                f"your game's origin, or set {TOKEN_VARIABLE}."
            )
    elif not _ORIGIN.fullmatch(origin):
        raise StorycError(
            f"--allow-origin {given}: not an origin. Give a scheme and one host in "
            "ASCII, with no path, like https://game.example or http://localhost:8000."
        )
    return origin.removesuffix(_USUAL_PORTS.get(origin.partition(":")[0], ""))


class AccessMiddleware:
    """Middleware that refuses strangers and large requests before any route runs."""

    def __init__(self, app: ASGIApp, token: str, origins: Collection[str]) -> None:
        self._app = app
        self._origins = origins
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
        host, origin = headers.get("host"), headers.get("origin")
        if host is not None and not _names_this_machine(f"//{host}"):
            return _foreign("Host", f"{TOKEN_VARIABLE} set")
        if origin is None or origin in self._origins or _names_this_machine(origin):
            return None
        return _foreign("Origin", "--allow-origin")


def _foreign(header: str, way_out: str) -> Response:
    return refusal(
        403,
        f"The {header} header names another machine. To serve it, start the server "
        f"with {way_out}.",
    )


def _names_this_machine(url: str) -> bool:
    try:
        return is_loopback(urlsplit(url).hostname or "")
    except ValueError:
        return False
