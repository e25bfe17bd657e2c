"""Gathering a scene's answers, a level at a time, until the deadline."""

from __future__ import annotations

import atexit
import time
from _thread import allocate_lock
from collections import namedtuple
from collections.abc import Callable, Mapping
from contextvars import copy_context

from .cache import Cached
from .checkers import Checker, as_answer, ask_all, exact_answer, is_fixed
from .discovery import default_checker, is_none

TYPE_CHECKING = False
if TYPE_CHECKING:
    from threading import Thread

# Far deeper than any tree. It stops code that words a new question on every run.
_MOST_LEVELS = 64
# A thread cannot be stopped, so a checker that hangs would gain one on every turn.
_MOST_OVERDUE = 16
# Enough for a model to finish a batch, yet a dead server cannot keep a game open.
_SECONDS_AT_EXIT = 5.0

_overdue: dict[Thread, Checker | None] = {}
_overdue_lock = allocate_lock()


@atexit.register
def _let_overdue_finish() -> None:
    """Wait a little: ending a thread inside a model's native code aborts Python."""
    end = time.monotonic() + _SECONDS_AT_EXIT
    for thread in list(_overdue):
        thread.join(end - time.monotonic())


# Importing typing or dataclasses takes longer than all of the runtime.
class Asked(namedtuple("Asked", "question answer source level")):
    """A question, its answer, where that came from, and its batch, from 1."""

    question: str
    answer: bool | None
    source: str
    """fact, words, cache or checker; or, if left open, none, deadline or failure."""
    level: int


class Overheard:
    """Every answer for one run of a module, with the newest line marked as to whom.

    Only the answers see the mark, so hand-written code and chance get the game's text.
    """

    def __init__(self, answers: Checker, scene: str, to: str | None) -> None:
        if not (to is None or isinstance(to, str)):
            raise TypeError(f"`to` was {to!r:.80}. Give a name, as in the scene.")
        self._answers, self._to = answers, to
        self._newest = _last_row(scene)

    def __call__(self, scene: str, question: str) -> bool | None:
        if self._to and _last_row(scene) == self._newest:
            scene = heard_as(scene, self._to)
        return self._answers(scene, question)


def heard_as(scene: str, to: str | None) -> str:
    """Return the scene as checkers and the playing model read it."""
    if not to:
        return scene
    from .scene import addressed

    return addressed(scene, to)


def _last_row(scene: str) -> str:
    return scene.rstrip().rpartition("\n")[2].strip()


class Inquiry:
    """The checker that a module sees: it answers what it knows, and notes the rest."""

    def __init__(
        self,
        checker: Checker | None,
        facts: Mapping[str, bool | None],
        end: float | None,
    ) -> None:
        self._checker = checker
        self._facts = {each: as_answer(facts[each], each) for each in facts}
        self._end = end
        self._known: dict[tuple[str, str], Asked] = {}
        self._level = 1
        self._stopped = ""
        self.failure: str | None = None
        self.met: dict[tuple[str, str], Asked] = {}
        """The questions of the latest run. Hand-written code may ask of any scene."""
        self.open: dict[str, list[str]] = {}
        """By scene, those that are still to be asked."""

    def __call__(self, scene: str, question: str) -> bool | None:
        key = scene, question
        if key not in self._known:
            self._recall(scene, question)
        if key not in self._known and key not in self.met and not self._stopped:
            self.open.setdefault(scene, []).append(question)
        unanswered = Asked(question, None, self._stopped, self._level)
        return self.met.setdefault(key, self._known.get(key, unanswered)).answer

    def unsure_as_no(self, scene: str, question: str) -> bool:
        """Answer as the latest run was answered, but never with None."""
        return (scene, question) in self.met and bool(self.met[scene, question].answer)

    def settle(self) -> None:
        """Ask the open questions, ready for the next run."""
        wanted, self.open, self.met = self.open, {}, {}
        # The thread that fills these may outlive the deadline.
        answers: list[tuple[str, str, bool | None]] = []
        errors: list[Exception] = []

        def ask() -> None:
            try:
                checker = default_checker() if self._checker is None else self._checker
                for scene, questions in wanted.items():
                    whole = hasattr(checker, "batch")
                    for batch in [questions] if whole else [[q] for q in questions]:
                        if not self._stopped:
                            given = ask_all(checker, scene, batch)
                            answers.extend(zip([scene] * len(batch), batch, given))
            except Exception as error:  # Whatever it was, the game goes on.
                errors.append(error)

        if self._level > _MOST_LEVELS:
            self._stop("failure", f"The module asks more than {_MOST_LEVELS} levels.")
        elif not self._in_time(ask):
            self._stop("deadline", "The checker did not answer before the deadline.")
        elif errors:
            problem = f"{type(errors[0]).__name__}: {errors[0]}"
            self._stop("failure", f"The checker failed. {problem}")
        for scene, question, answer in answers[:]:
            self._learn(scene, question, answer, "checker")
        for scene, questions in wanted.items():
            for question in questions:
                self._learn(scene, question, None, self._stopped)
        self._level += 1

    def _recall(self, scene: str, question: str) -> None:
        if question in self._facts:
            self._learn(scene, question, self._facts[question], "fact")
        elif (
            not is_fixed(self._checker, question)
            and (exact := exact_answer(scene, question)) is not None
        ):
            self._learn(scene, question, exact, "words")
        elif is_none(self._checker):
            self._learn(scene, question, None, "none")
        elif isinstance(self._checker, Cached):
            for answer in self._checker._recall(scene, [question]).values():
                self._learn(scene, question, answer, "cache")

    def _learn(
        self, scene: str, question: str, answer: bool | None, source: str
    ) -> None:
        asked = Asked(question, answer, source, self._level)
        self._known.setdefault((scene, question), asked)

    def _stop(self, source: str, failure: str) -> None:
        self._stopped, self.failure = source, failure

    def _in_time(self, ask: Callable[[], None]) -> bool:
        if self._end is None:
            ask()
            return True
        import threading

        with _overdue_lock:
            for finished in [each for each in _overdue if not each.is_alive()]:
                del _overdue[finished]
            ahead = [each for each, its in _overdue.items() if its == self._checker]
        # Others' short deadlines must not fail a caller who has time to wait.
        while time.monotonic() < self._end:
            if sum(each.is_alive() for each in ahead) < _MOST_OVERDUE:
                break
            time.sleep(0.01)
        else:
            return False
        thread = threading.Thread(target=copy_context().run, args=[ask], daemon=True)
        try:
            thread.start()
        except RuntimeError:
            # A browser has no threads. There the deadline holds between levels.
            ask()
            return True
        try:
            thread.join(min(self._end - time.monotonic(), threading.TIMEOUT_MAX))
        finally:
            if late := thread.is_alive():
                with _overdue_lock:
                    _overdue[thread] = self._checker
        return not late
