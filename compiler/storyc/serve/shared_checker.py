"""One checker for many clients, which does no work for those who have gone."""

from __future__ import annotations

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar

from storyc_runtime import Cached, Checker

answered: ContextVar[threading.Event] = ContextVar("answered")
"""Set once the request that this thread works for has had its reply."""
# A checker may queue its calls. While this many are late, a new one is held back for a
# moment, so that clients with short deadlines give up before they lengthen the queue.
_MOST_LATE = 3
_HOLD_SECONDS = 1.0
_SECONDS_BETWEEN_LOOKS = 0.05


def is_local(checker: Checker) -> bool:
    """Whether this is one of our own models, which run in this process."""
    return type(checker).__module__.startswith("storyc.")


class SharedChecker(Cached):
    """Drops a late request's questions, which would keep all the others waiting."""

    def __init__(self, checker: Checker) -> None:
        super().__init__(checker)
        self._local = is_local(checker)
        self._moved = threading.Condition()
        self._calls: list[threading.Event] = []
        self._batches = hasattr(checker, "batch")
        if chances := getattr(checker, "chances", None):
            self._weigh, self.chances = chances, self._chances

    def batch(self, scene: str, questions: Sequence[str]) -> list[bool | None]:
        """Return the answers, or raise TimeoutError once nobody waits for them."""
        self._hold_back()
        answers = []
        for part in _parts(questions, whole=self._batches and not self._local):
            with self._turn():
                answers += super().batch(scene, part)
        return answers

    def _chances(self, scene: str, questions: Sequence[str]) -> list[float]:
        self._hold_back()
        chances: list[float] = []
        for part in _parts(questions, whole=not self._local):
            with self._turn():
                chances.extend(self._weigh(scene, part))
        return chances

    def _hold_back(self) -> None:
        late = sum(over.is_set() for over in self._calls[:])
        if late >= _MOST_LATE and not self._local:
            answered.get().wait(_HOLD_SECONDS)

    @contextmanager
    def _turn(self) -> Iterator[None]:
        """Queue for our own models, which take one question at a time, in order."""
        over = answered.get()
        try:
            with self._moved:
                self._calls.append(over)
                while self._local and self._calls[0] is not over and not over.is_set():
                    self._moved.wait(_SECONDS_BETWEEN_LOOKS)
            if over.is_set():
                raise TimeoutError("the request is over")
            yield
        finally:
            with self._moved:
                self._calls.remove(over)
                self._moved.notify_all()


def _parts(questions: Sequence[str], whole: bool) -> list[list[str]]:
    return [list(questions)] if whole else [[each] for each in questions]
