"""Ending a connection whose request never arrives, or whose server is stopping."""

from __future__ import annotations

import asyncio

from starlette.types import ASGIApp, Message, Receive, Scope, Send
from uvicorn.protocols.http.h11_impl import H11Protocol

from storyc.serve.errors import refusal


class TimedProtocol(H11Protocol):
    """HTTP with a limit on a whole request's arrival, which uvicorn does not have."""

    # The largest request at 2 Mbit/s, after a connection's 5 idle seconds.
    seconds = 20.0
    _timer: asyncio.TimerHandle | None = None

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._time()

    def data_received(self, data: bytes) -> None:
        super().data_received(data)
        self._time()

    def on_response_complete(self) -> None:
        super().on_response_complete()
        self._time()

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        if self._timer:
            self._timer.cancel()

    def _time(self) -> None:
        """Run the clock while it is the client's turn. A trickle does not reset it."""
        cycle = self.cycle
        if cycle is None or cycle.more_body or cycle.response_complete:
            if not (self._timer or self.transport.is_closing()):
                self._timer = self.loop.call_later(self.seconds, self._give_up)
        elif self._timer:
            self._timer.cancel()
            self._timer = None

    def _give_up(self) -> None:
        cycle = self.cycle
        if cycle and cycle.more_body:
            unanswered = not cycle.response_started
        else:
            unanswered = bool(self.conn.trailing_data[0])
        if unanswered:
            said = (
                f"The request did not arrive in {self.seconds:g} seconds. Send again."
            )
            body = bytes(refusal(408, said).body)
            self.transport.write(
                b"HTTP/1.1 408 Request Timeout\r\ncontent-type: application/json\r\n"
                b"connection: close\r\ncontent-length: %d\r\n\r\n%b" % (len(body), body)
            )
        self.transport.close()


class StoppingMiddleware:
    """Answers the requests that Ctrl-C cuts short, where uvicorn logs tracebacks."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        started = False

        async def noting(message: Message) -> None:
            nonlocal started
            started = True
            await send(message)

        try:
            await self._app(scope, receive, noting)
        except asyncio.CancelledError:
            if not started:
                await refusal(503, "The server is stopping.")(scope, receive, send)
