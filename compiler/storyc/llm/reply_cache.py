"""The replies that this machine has had, so that none is asked for twice."""

from __future__ import annotations

import hashlib
import json
import logging
import threading
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any, TypeVar

from storyc.cache import Cache
from storyc.llm.budget import Budget, Usage
from storyc.llm.faults import LONGER_CONTEXT
from storyc.llm.prompts import Prompt
from storyc.llm.server import Server

T = TypeVar("T")
Read = Callable[[Any], T]
"""Makes a reply into a value. Where prompts differ in that, each has its own."""

CACHE_NAME = "replies"


def key_of(prompt: Prompt) -> str:
    """Return all that a model's reply depends on."""
    asked = prompt.system, prompt.user, prompt.schema, prompt.max_tokens, prompt.draw
    return json.dumps(asked)


def custom_id(model: str, prompt: Prompt) -> str:
    """Return a request's name, which no reply about another story or model can have."""
    asked = f"{model}\0{key_of(prompt)}".encode(errors="replace")
    return f"{prompt.kind}-{hashlib.sha256(asked).hexdigest()[:12]}"


class ReplyCache:
    """One model's replies, as JSON, by the key of each prompt."""

    def __init__(self, server: Server, budget: Budget) -> None:
        self._model = server.model
        self._budget = budget
        self._whole = Cache(CACHE_NAME, server.model)
        # Kept apart, so that they are asked for again once the context is longer.
        self._half_read = Cache(CACHE_NAME, f"{server.model}\0{server.context}")
        self._warned = False
        self._warning = threading.Lock()

    def __contains__(self, key: str) -> bool:
        return bool(self._whole.get([key]) or self._half_read.get([key]))

    def keep(self, key: str, reply: bytes, half_read: bool = False) -> None:
        """Keep a reply. It is `half_read` if the server cut its prompt."""
        if half_read:
            self._warn_of_cut_prompts()
        (self._half_read if half_read else self._whole).put({key: reply})

    def recall(self, keys: list[str], reads: Mapping[str, Read[T]]) -> dict[str, T]:
        """Return what is made of each kept reply that can still be read."""
        whole = self._whole.get(keys)
        half_read = self._half_read.get(key for key in keys if key not in whole)
        if half_read:
            self._warn_of_cut_prompts()
        answers = {}
        for key, kept in (whole | half_read).items():
            with suppress(ValueError):
                answers[key] = reads[key](json.loads(kept))
        self._budget.count(Usage(cached=len(answers)))
        return answers

    def _warn_of_cut_prompts(self) -> None:
        with self._warning:
            warned, self._warned = self._warned, True
        if not warned:
            logging.getLogger("storyc").warning(
                "%s: the server seems to have read only part of a prompt. %s",
                self._model,
                LONGER_CONTEXT,
            )
