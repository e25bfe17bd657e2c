"""Answers from batch files, a round at a time."""

from __future__ import annotations

import json
import logging
from collections.abc import Mapping
from dataclasses import replace
from typing import TypeVar, cast

from storyc.llm.batch import Batch
from storyc.llm.budget import Budget, BudgetSpent, usage_of
from storyc.llm.content_filter import REFUSED
from storyc.llm.faults import one_line
from storyc.llm.prompts import Prompt, estimate_tokens
from storyc.llm.reply_cache import Read, ReplyCache, custom_id
from storyc.llm.server import Server
from storyc.llm.tries import (
    TRIES,
    asked_again,
    check_fit,
    is_refused,
    value_of,
    with_room,
)

T = TypeVar("T")
_LOG = logging.getLogger("storyc")


class BatchAnswers:
    """Reads the replies of past rounds, and writes the requests of the next."""

    def __init__(
        self, batch: Batch, server: Server, budget: Budget, cache: ReplyCache
    ) -> None:
        self.server = server
        self._budget = budget
        self._cache = cache
        self._batch = batch

    def answers(
        self,
        prompts: Mapping[str, Prompt],
        reads: Mapping[str, Read[T]],
        lenient: bool,
    ) -> dict[str, T]:
        """Answer from the batch's files, then from the cache, or wait for the rest."""
        answers: dict[str, T] = {}
        waiting: dict[str, Prompt] = {}
        spent = None
        for key, prompt in prompts.items():
            name = custom_id(self.server.model, prompt)
            replies, reason = self._batch.replies_to(name), ""
            for reply in replies:
                try:
                    kept = value_of(reply, prompt).encode(errors="replace")
                    answers[key] = reads[key](json.loads(kept))
                except ValueError as error:
                    reason = one_line(str(error))
                else:
                    # So that the next round's replies may replace this round's file.
                    self._cache.keep(key, kept)
                    self._budget.count(replace(usage_of(prompt, reply), requests=1))
                    break
            else:
                answers |= self._cache.recall([key], reads)
            if is_refused(replies):
                answers.setdefault(key, cast(T, REFUSED))
            if key in answers or (lenient and len(replies) >= TRIES):
                continue
            check_fit(prompt, self.server.context)
            if reason:
                _LOG.warning("%s: asked for again, since %s.", name, reason)
                prompt = asked_again(prompt, reason)
            try:
                self._budget.reserve(estimate_tokens(prompt) + prompt.max_tokens)
            except BudgetSpent as error:
                spent = error
                continue
            cut_off = any(each.finish_reason == "length" for each in replies)
            # There is no first reply from which to see whether the model thinks.
            waiting[name] = with_room(prompt, self.server.context, cut_off, thinks=True)
        if waiting:
            raise self._batch.wait_for(self.server.model, waiting)
        if spent:
            raise spent
        return answers
