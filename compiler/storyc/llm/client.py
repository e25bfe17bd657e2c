"""Ask until a reply can be used, and never ask for the same one twice."""

from __future__ import annotations

import hashlib
import json
import logging
import threading
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import nullcontext, suppress
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar, cast

from storyc.cache import Cache
from storyc.errors import StorycError
from storyc.llm.batch import Batch
from storyc.llm.budget import Budget, BudgetSpent, Usage, usage_of
from storyc.llm.faults import LONGER_CONTEXT, one_line
from storyc.llm.prompts import Prompt, block, estimate_tokens
from storyc.llm.record import Record
from storyc.llm.replies import Reply, decoded
from storyc.llm.server import Server
from storyc.llm.workers import run_all
from storyc.progress import Progress, silent

if TYPE_CHECKING:
    from storyc.llm.connection import Connection

T = TypeVar("T")
Read = Callable[[Any], T]
"""Makes a reply into a value. Where prompts differ in that, each has its own."""

_LOG = logging.getLogger("storyc")
_CACHE_NAME = "replies"
# A model that has twice been told what is wrong will not do better a third time.
_TRIES = 3
_CUT_OFF_GROWTH = 4
# Thinking counts against the reply's limit, and is far longer than most answers.
_THINKING_TOKENS = 4096
# No tokenizer is this much thriftier than our estimate, on a prompt of any length.
_CUT_PROMPT_SHARE = 0.5
# No server's context is shorter.
_SHORTEST_CONTEXT = 512
_STOPPED = {
    "content_filter": "the server's content filter stopped it",
    "length": "it was cut off",
    "error": "the request failed",
}


class UnusableReply(StorycError):
    """The server answers, but not in a way that can be read."""


class Chat:
    """A model to ask. Nothing needs a key or a server until the cache lacks a reply."""

    def __init__(self, server: Server, record: Path | None = None) -> None:
        self.server = server
        self._record = Record(record) if record else None
        self._budget = Budget(server)
        self._cache = Cache(_CACHE_NAME, server.model)
        # Kept apart, so that they are asked for again once the context is longer.
        self._half_read = Cache(_CACHE_NAME, f"{server.model}\0{server.context}")
        self._thinks = False
        self._warned = False
        self._reading = threading.Lock()
        self._batch = server.batch if isinstance(server.batch, Batch) else None
        if self._batch:
            self._batch.open()

    @property
    def usage(self) -> Usage:
        """What this chat has used so far."""
        return self._budget.usage

    def is_cached(self, prompt: Prompt) -> bool:
        """Say whether a reply to the prompt is already kept."""
        keys = [_key(prompt)]
        return bool(self._cache.get(keys) or self._half_read.get(keys))

    def ask(self, prompt: Prompt, read: Callable[[Any], T]) -> T:
        """Return what `read` makes of the reply. Its ValueError asks for another."""
        return self.ask_all([prompt], read)[0]

    def ask_all(
        self,
        prompts: Iterable[Prompt],
        read: Read[T] | Sequence[Read[T]],
        progress: Progress = silent,
    ) -> list[T]:
        """Answer every prompt, in order, or raise. Each reply is kept as it comes."""
        answers = self._answers(prompts, read, progress, lenient=False)
        return cast(list[T], answers)

    def ask_each(
        self,
        prompts: Iterable[Prompt],
        read: Read[T] | Sequence[Read[T]],
        progress: Progress = silent,
    ) -> list[T | None]:
        """As `ask_all`, but give None for a prompt that gets no usable reply."""
        return self._answers(prompts, read, progress, lenient=True)

    def _answers(
        self,
        prompts: Iterable[Prompt],
        read: Read[T] | Sequence[Read[T]],
        progress: Progress,
        lenient: bool,
    ) -> list[T | None]:
        keyed = [(_key(prompt), prompt) for prompt in prompts]
        distinct = dict(keyed)
        each = [read] * len(keyed) if callable(read) else read
        reads = {key: reader for (key, _), reader in zip(keyed, each, strict=True)}
        answers: dict[str, T] = {}
        new: dict[str, object] = {}

        def noted(name: str, reader: Read[T], value: object) -> T:
            answer, new[name] = reader(value), value
            return answer

        for key, prompt in distinct.items() if self._record else ():
            name = self._name_of(prompt)
            if self._record and (reply := self._record.replies.get(name)):
                with suppress(ValueError):
                    answers[key] = reads[key](json.loads(_value_of(reply, prompt)))
            reads[key] = partial(noted, name, reads[key])
            if self._batch:
                self._batch.replies_to(name)
        self._budget.count(Usage(cached=len(answers)))
        missing = {k: prompt for k, prompt in distinct.items() if k not in answers}
        try:
            if self._batch:
                answers |= self._batched(self._batch, missing, reads, lenient)
            else:
                answers |= self._sent(missing, reads, progress, lenient)
        finally:
            if self._record:
                self._record.add(new)
        return [answers.get(key) for key, _ in keyed]

    def _sent(
        self,
        distinct: Mapping[str, Prompt],
        reads: Mapping[str, Read[T]],
        progress: Progress,
        lenient: bool,
    ) -> dict[str, T]:
        """Answer from the cache, and then from the server."""
        answers = self._recall(list(distinct), reads)
        missing = {k: prompt for k, prompt in distinct.items() if k not in answers}
        for prompt in missing.values():
            self._check_fit(prompt)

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

    def _batched(
        self,
        batch: Batch,
        prompts: Mapping[str, Prompt],
        reads: Mapping[str, Read[T]],
        lenient: bool,
    ) -> dict[str, T]:
        """Answer from the batch's files, then from the cache, or wait for the rest."""
        answers: dict[str, T] = {}
        waiting: dict[str, Prompt] = {}
        spent = None
        for key, prompt in prompts.items():
            name = self._name_of(prompt)
            replies, reason = batch.replies_to(name), ""
            for reply in replies:
                try:
                    kept = _value_of(reply, prompt).encode(errors="replace")
                    answers[key] = reads[key](json.loads(kept))
                except ValueError as error:
                    reason = one_line(str(error))
                else:
                    # So that the next round's replies may replace this round's file.
                    self._cache.put({key: kept})
                    self._budget.count(replace(usage_of(prompt, reply), requests=1))
                    break
            else:
                answers |= self._recall([key], reads)
            if key in answers or (lenient and len(replies) >= _TRIES):
                continue
            self._check_fit(prompt)
            if reason:
                _LOG.warning("%s: asked for again, since %s.", name, reason)
                prompt = _again(prompt, reason)
            try:
                self._budget.reserve(estimate_tokens(prompt) + prompt.max_tokens)
            except BudgetSpent as error:
                spent = error
                continue
            cut_off = any(each.finish_reason == "length" for each in replies)
            # There is no first reply from which to see whether the model thinks.
            waiting[name] = self._with_room(prompt, cut_off, thinks=True)
        if waiting:
            raise batch.wait_for(self.server.model, waiting)
        if spent:
            raise spent
        return answers

    def _name_of(self, prompt: Prompt) -> str:
        """Return a custom_id, which no reply about another story or model can have."""
        asked = f"{self.server.model}\0{_key(prompt)}".encode(errors="replace")
        return f"{prompt.kind}-{hashlib.sha256(asked).hexdigest()[:12]}"

    @cached_property
    def _connection(self) -> Connection:
        # The openai package takes a second to import.
        from storyc.llm.connection import Connection

        return Connection(self.server, self._budget)

    def _recall(self, keys: list[str], reads: Mapping[str, Read[T]]) -> dict[str, T]:
        whole = self._cache.get(keys)
        half_read = self._half_read.get(key for key in keys if key not in whole)
        if half_read:
            self._warn_of_cut_prompts()
        answers = {}
        for key, kept in (whole | half_read).items():
            with suppress(ValueError):
                answers[key] = reads[key](json.loads(kept))
        self._budget.count(Usage(cached=len(answers)))
        return answers

    def _check_fit(self, prompt: Prompt) -> None:
        needed = estimate_tokens(prompt) + prompt.max_tokens
        if self.server.context is not None and needed > self.server.context:
            raise StorycError(
                f"--context {self.server.context}: the prompt is too long: with its "
                f"reply it takes about {needed} tokens. {LONGER_CONTEXT}"
            )

    def _fetch(
        self,
        connection: Connection,
        prompt: Prompt,
        read: Callable[[Any], T],
        stop: threading.Event,
    ) -> T:
        attempt, cut_off = prompt, False
        for _ in range(_TRIES):
            sent = self._with_room(attempt, cut_off, self._thinks)
            reply = connection.complete(sent, self._thinks, stop)
            if reply.finish_reason == "length":
                reason = f"it was cut off at {sent.max_tokens} tokens"
                if cut_off:
                    break
                cut_off = True
                self._thinks |= reply.thought or not reply.text
                continue
            try:
                value = _value_of(reply, prompt)
                kept = connection.address.hide_in_reply(value).encode()
                with self._reading:
                    answer = read(json.loads(kept))
            except ValueError as error:
                reason = one_line(connection.address.hide_in_error(str(error)))
                attempt = _again(prompt, reason)
                continue
            cache = self._cache
            if _was_cut(sent, reply.prompt_tokens):
                self._warn_of_cut_prompts()
                cache = self._half_read
            cache.put({_key(prompt): kept})
            return answer
        raise UnusableReply(
            f"{self.server.model} at {connection.address.url}: no usable reply, even "
            f"when asked again: {reason.rstrip('.')}. Run the same command again to "
            "go on from here, or name an abler model."
        )

    def _with_room(self, prompt: Prompt, cut_off: bool, thinks: bool) -> Prompt:
        limit = prompt.max_tokens + (_THINKING_TOKENS if thinks else 0)
        if cut_off:
            limit += prompt.max_tokens * (_CUT_OFF_GROWTH - 1)
        if self.server.context is not None:
            limit = min(limit, self.server.context - estimate_tokens(prompt))
        return replace(prompt, max_tokens=max(limit, prompt.max_tokens))

    def _warn_of_cut_prompts(self) -> None:
        with self._reading:
            warned, self._warned = self._warned, True
        if not warned:
            _LOG.warning(
                "%s: the server seems to have read only part of a prompt. %s",
                self.server.model,
                LONGER_CONTEXT,
            )


def _key(prompt: Prompt) -> str:
    asked = prompt.system, prompt.user, prompt.schema, prompt.max_tokens, prompt.draw
    return json.dumps(asked)


def _value_of(reply: Reply, prompt: Prompt) -> str:
    """Return what a reply says, as JSON, or raise ValueError."""
    if reply.finish_reason in _STOPPED:
        raise ValueError(_STOPPED[reply.finish_reason])
    return json.dumps(decoded(reply.text, prompt.schema), ensure_ascii=False)


def _again(prompt: Prompt, reason: str) -> Prompt:
    again = block("reply", "again", {"reason": reason})
    return replace(prompt, user=f"{prompt.user}\n\n{again}")


def _was_cut(prompt: Prompt, tokens_read: int) -> bool:
    estimate = estimate_tokens(prompt)
    return estimate > _SHORTEST_CONTEXT and (
        0 < tokens_read < estimate * _CUT_PROMPT_SHARE
    )
