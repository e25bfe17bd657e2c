"""Count what has been spent, and refuse a request that could pass the budget."""

from __future__ import annotations

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import astuple, dataclass, replace
from operator import add

from storyc.errors import StorycError
from storyc.llm.pool import Stopped
from storyc.llm.prompts import Prompt, estimate_tokens
from storyc.llm.replies import Reply
from storyc.llm.server import Server


class BudgetSpent(StorycError):
    """The next request would pass --max-requests or --max-tokens."""


@dataclass(frozen=True)
class Usage:
    """Requests sent (retries too), replies found in the cache, and tokens paid for."""

    requests: int = 0
    cached: int = 0
    prompt_tokens: int = 0
    reply_tokens: int = 0


def usage_of(prompt: Prompt, reply: Reply) -> Usage:
    """Return the tokens of one reply, by the server's count or else by ours."""
    said = replace(prompt, system="", user=reply.text)
    return Usage(
        prompt_tokens=reply.prompt_tokens or estimate_tokens(prompt),
        reply_tokens=reply.reply_tokens or estimate_tokens(said),
    )


class Budget:
    """The account that all of a chat's threads draw on."""

    def __init__(self, server: Server) -> None:
        self.usage = Usage()
        self._server = server
        self._held = 0
        self._changed = threading.Condition()

    def count(self, more: Usage) -> None:
        """Add to what has been used."""
        with self._changed:
            self.usage = Usage(*map(add, astuple(self.usage), astuple(more)))

    @contextmanager
    def request(self, tokens: int, stop: threading.Event) -> Iterator[None]:
        """Count a request, and hold the most that it can cost while it is under way."""
        with self._changed:
            # Requests under way usually cost less than is held for them.
            self._changed.wait_for(lambda: not self._held or self._affords(tokens))
            if stop.is_set():
                raise Stopped
            self.reserve(tokens)
        try:
            yield
        finally:
            with self._changed:
                self._held -= tokens
                self._changed.notify_all()

    def reserve(self, tokens: int) -> None:
        """Count a request and hold its tokens, or raise if the budget has no room."""
        most = self._server.max_requests
        if not self._affords(tokens):
            raise _spent("tokens", self._server.max_tokens)
        if most is not None and self.usage.requests >= most:
            raise _spent("requests", most)
        self.count(Usage(requests=1))
        self._held += tokens

    def _affords(self, tokens: int) -> bool:
        used = self.usage.prompt_tokens + self.usage.reply_tokens
        most = self._server.max_tokens
        return most is None or used + self._held + tokens <= most


def _spent(unit: str, most: int | None) -> BudgetSpent:
    return BudgetSpent(
        f"--max-{unit} {most}: the budget is spent. The replies so far are kept, so "
        "raise the budget to go on or, without --batch, run the same command again."
    )
