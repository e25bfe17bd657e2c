"""Remembering a checker's newest answers."""

from __future__ import annotations

from _thread import allocate_lock
from collections import OrderedDict
from collections.abc import Sequence

from .checkers import Checker, ask_all


class Cached:
    """A checker that keeps the `size` answers last used, and never a failure."""

    def __init__(self, checker: Checker, size: int = 4096) -> None:
        if size < 1:
            raise ValueError(f"A cache cannot hold {size} answers. Give 1 or more.")
        self._checker = checker
        self._size = size
        self._answers: OrderedDict[bytes, bool | None] = OrderedDict()
        self._lock = allocate_lock()
        if hasattr(checker, "chances"):
            self.chances = checker.chances

    def __call__(self, scene: str, question: str) -> bool | None:
        return self.batch(scene, [question])[0]

    def batch(self, scene: str, questions: Sequence[str]) -> list[bool | None]:
        """Return the answers, asking the checker only for those not kept."""
        known = self._recall(scene, questions)
        new = [each for each in dict.fromkeys(questions) if each not in known]
        # Outside the lock, so that one slow question holds up no other thread.
        known.update(zip(new, ask_all(self._checker, scene, new)))
        keys = _keys(scene, new)
        with self._lock:
            self._answers.update((key, known[each]) for each, key in keys.items())
            while len(self._answers) > self._size:
                self._answers.popitem(last=False)
        return [known[each] for each in questions]

    def _recall(self, scene: str, questions: Sequence[str]) -> dict[str, bool | None]:
        keys = _keys(scene, questions)
        known = {}
        with self._lock:
            for question, key in keys.items():
                if key in self._answers:
                    self._answers.move_to_end(key)
                    known[question] = self._answers[key]
        return known


def _keys(scene: str, questions: Sequence[str]) -> dict[str, bytes]:
    """Return digests, so that a long scene takes no more room than a short one."""
    from hashlib import sha256

    def digest(text: str) -> bytes:
        return sha256(text.encode(errors="surrogatepass")).digest()

    of_scene = digest(scene)
    return {question: of_scene + digest(question) for question in questions}
