"""A model to ask: recorded replies come first, then a batch or the server."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, TypeVar, cast

from storyc.errors import StorycError
from storyc.llm.batch import Batch
from storyc.llm.budget import Budget, Usage
from storyc.llm.content_filter import REFUSED, ContentFilter
from storyc.llm.from_batch import BatchAnswers
from storyc.llm.from_server import ServerAnswers
from storyc.llm.prompts import Prompt
from storyc.llm.record import Record
from storyc.llm.reply_cache import Read, ReplyCache, custom_id, key_of
from storyc.llm.server import Server
from storyc.llm.tries import value_of
from storyc.progress import Progress, silent

T = TypeVar("T")


class Chat:
    """A model to ask. Nothing needs a key or a server until the cache lacks a reply."""

    def __init__(self, server: Server, record: Path | None = None) -> None:
        self.server = server
        self._record = Record(record) if record else None
        self._budget = Budget(server)
        self._cache = ReplyCache(server, self._budget)
        self._from_server = ServerAnswers(server, self._budget, self._cache)
        self._filter = ContentFilter(self._refuses)
        self._batch = server.batch if isinstance(server.batch, Batch) else None
        if self._batch:
            self._batch.open()

    @property
    def usage(self) -> Usage:
        """What this chat has used so far."""
        return self._budget.usage

    def is_cached(self, prompt: Prompt) -> bool:
        """Say whether a reply to the prompt is already kept."""
        return key_of(prompt) in self._cache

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
        keyed = [(key_of(prompt), prompt) for prompt in prompts]
        distinct = dict(keyed)
        each = [read] * len(keyed) if callable(read) else read
        reads = {key: reader for (key, _), reader in zip(keyed, each, strict=True)}
        answers: dict[str, T] = {}
        new: dict[str, object] = {}

        def noted(name: str, reader: Read[T], value: object) -> T:
            answer, new[name] = reader(value), value
            return answer

        for key, prompt in distinct.items() if self._record else ():
            name = custom_id(self.server.model, prompt)
            if self._record and (reply := self._record.replies.get(name)):
                with suppress(ValueError):
                    answers[key] = reads[key](json.loads(value_of(reply, prompt)))
            reads[key] = partial(noted, name, reads[key])
            if self._batch:
                self._batch.replies_to(name)
        self._budget.count(Usage(cached=len(answers)))
        missing = {k: prompt for k, prompt in distinct.items() if k not in answers}
        try:
            answers |= self._past_the_filter(missing, reads, progress, lenient)
        finally:
            if self._record:
                self._record.add(new)
        return [answers.get(key) for key, _ in keyed]

    def _past_the_filter(
        self,
        prompts: Mapping[str, Prompt],
        reads: Mapping[str, Read[T]],
        progress: Progress,
        lenient: bool,
    ) -> dict[str, T]:
        """Answer the prompts, and those that are refused without the refused text."""

        def kept(key: str, value: object) -> T:
            answer = reads[key](value)
            self._cache.keep(key, json.dumps(value).encode())
            return answer

        answers = self._fetched(prompts, reads, progress, lenient)
        refused = {k: prompts[k] for k in prompts if answers.get(k) is REFUSED}
        if not refused:
            return answers
        clean = self._filter.cleaned
        unexplained = (each for each in refused.values() if clean(each) == each)
        self._filter.search(unexplained, self.server.model)
        again = {k: clean(x) for k, x in refused.items() if clean(x) != x}
        if len(again) < len(refused) and not lenient:
            raise StorycError(
                f"{self.server.model}: the provider's content filter refuses a "
                "request, and no scene in it. Relax the filter, or name another model."
            )
        names = {key: key_of(prompt) for key, prompt in again.items()}
        later = self._past_the_filter(
            {names[key]: prompt for key, prompt in again.items()},
            {names[key]: partial(kept, key) for key in again},
            progress,
            lenient,
        )
        answers = {key: x for key, x in answers.items() if key not in refused}
        return answers | {key: later[x] for key, x in names.items() if x in later}

    def _refuses(self, probes: Sequence[Prompt]) -> list[bool]:
        keyed = {key_of(each): each for each in probes}
        answers = self._fetched(keyed, dict.fromkeys(keyed, str), silent, lenient=True)
        return [answers.get(key_of(each)) is REFUSED for each in probes]

    def _fetched(
        self,
        prompts: Mapping[str, Prompt],
        reads: Mapping[str, Read[T]],
        progress: Progress,
        lenient: bool,
    ) -> dict[str, T]:
        if not self._batch:
            return self._from_server.answers(prompts, reads, progress, lenient)
        batch = BatchAnswers(self._batch, self.server, self._budget, self._cache)
        return batch.answers(prompts, reads, lenient)
