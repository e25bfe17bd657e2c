"""Answers from a server, which is asked until its reply can be used."""

from __future__ import annotations

import json
import threading
from collections.abc import Callable, Mapping
from contextlib import nullcontext, suppress
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, TypeVar, cast

from storyc.errors import StorycError
from storyc.llm.budget import Budget
from storyc.llm.content_filter import REFUSED
from storyc.llm.faults import one_line
from storyc.llm.pool import run_all
from storyc.llm.prompts import Prompt
from storyc.llm.reply_cache import Read, ReplyCache, key_of
from storyc.llm.server import Server
from storyc.llm.tries import (
    TRIES,
    asked_again,
    check_fit,
    is_refused,
    value_of,
    was_cut,
    with_room,
)
from storyc.progress import Progress

if TYPE_CHECKING:
    from storyc.llm.connection import Connection

T = TypeVar("T")


class UnusableReply(StorycError):
    """The server answers, but not in a way that can be read."""


class ServerAnswers:
    """Sends the prompts whose replies the cache lacks."""

    def __init__(self, server: Server, budget: Budget, cache: ReplyCache) -> None:
        self.server = server
        self._budget = budget
        self._cache = cache
        self._thinks = False
        self._reading = threading.Lock()

    def answers(
        self,
        distinct: Mapping[str, Prompt],
        reads: Mapping[str, Read[T]],
        progress: Progress,
        lenient: bool,
    ) -> dict[str, T]:
        """Answer from the cache, and then from the server."""
        answers = self._cache.recall(list(distinct), reads)
        missing = {k: prompt for k, prompt in distinct.items() if k not in answers}
        for prompt in missing.values():
            check_fit(prompt, self.server.context)

        def fetch(connection: Connection, key: str, stop: threading.Event) -> None:
            with suppress(UnusableReply) if lenient else nullcontext():
                answers[key] = self._fetch(connection, missing[key], reads[key], stop)

        def report() -> None:
            progress(f"Asking {self.server.model}", len(answers), len(distinct))

        if missing:
            jobs = [partial(fetch, self._connection, key) for key in missing]
            report()
            run_all(jobs, self.server.concurrency, report)
        return answers

    @cached_property
    def _connection(self) -> Connection:
        # The openai package takes a second to import.
        from storyc.llm.connection import Connection

        return Connection(self.server, self._budget)

    def _fetch(
        self,
        connection: Connection,
        prompt: Prompt,
        read: Callable[[Any], T],
        stop: threading.Event,
    ) -> T:
        attempt, cut_off, replies = prompt, False, []
        for _ in range(TRIES):
            sent = with_room(attempt, self.server.context, cut_off, self._thinks)
            reply = connection.complete(sent, self._thinks, stop)
            replies.append(reply)
            if is_refused(replies):
                return cast(T, REFUSED)
            if reply.finish_reason == "length":
                reason = f"it was cut off at {sent.max_tokens} tokens"
                if cut_off:
                    break
                cut_off = True
                self._thinks |= reply.thought or not reply.text
                continue
            try:
                value = value_of(reply, prompt)
                kept = connection.address.hide_in_reply(value).encode()
                with self._reading:
                    answer = read(json.loads(kept))
            except ValueError as error:
                reason = one_line(connection.address.hide_in_error(str(error)))
                attempt = asked_again(prompt, reason)
                continue
            self._cache.keep(key_of(prompt), kept, was_cut(sent, reply.prompt_tokens))
            return answer
        raise UnusableReply(
            f"{self.server.model} at {connection.address.url}: no usable reply, even "
            f"when asked again: {reason.rstrip('.')}. Run the same command again to "
            "go on from here, or name an abler model."
        )
