"""Asking the checker for many clients at once, each with a deadline."""

from __future__ import annotations

import asyncio
import logging
import threading
import time
from collections.abc import Sequence

import anyio
from fastapi import HTTPException

from storyc.llm.faults import one_line
from storyc.review.scene_tests.importing import crash_in
from storyc.serve.characters import LoadedCharacter
from storyc.serve.shared_checker import SharedChecker, answered
from storyc.serve.turns import Saved, TurnRequest, take_turn
from storyc.serve.watchdog import Watched
from storyc_runtime import (
    Checker,
    Guidance,
    TurnError,
    ask_all,
    no_checker,
)
from storyc_runtime.checkers import exact_answer

# A thread cannot be stopped, so this is also all that a checker that hangs can hold.
_AT_ONCE = 64
# Past the deadline, how long one call of a module may last. It takes about 1 ms.
_OVERRUN_SECONDS = 0.2
# Threads that a module has blocked for good, after which it is given no more.
_MOST_BLOCKED = 16

_log = logging.getLogger("storyc.serve")
Checked = tuple[list[bool | None], list[float] | None]
Turn = tuple[Guidance, Saved | None]


class Answerer:
    """One checker and one cache, shared by every request."""

    def __init__(self, checker: Checker, deadline: float) -> None:
        # Left bare, so that the runtime knows that there is nobody to ask.
        self._checker = checker if checker is no_checker else SharedChecker(checker)
        self._deadline = deadline
        # Not the framework's own threads, which a slow checker would use up.
        self._threads = anyio.CapacityLimiter(_AT_ONCE)
        self._checking = threading.BoundedSemaphore(_AT_ONCE)
        self._stopped: list[tuple[LoadedCharacter, Watched[Turn], str]] = []

    def seconds_for(self, asked: float | None) -> float:
        """Return how long a request may take. It can only shorten the server's wait."""
        return self._deadline if asked is None else min(asked, self._deadline)

    async def check(
        self, scene: str, questions: Sequence[str], chances: bool
    ) -> Checked:
        """Return answers, and chances if wanted. A failure is an error, not None."""
        end = time.monotonic() + self._deadline
        over = threading.Event()

        def ask() -> Checked | None:
            answered.set(over)
            if not self._checking.acquire(timeout=max(0, end - time.monotonic())):
                return None
            try:
                alone = self._checker is no_checker
                asked = exact_answer if alone else self._checker
                answers = ask_all(asked, scene, questions)
                return answers, self._chances(scene, questions) if chances else None
            except (Exception, SystemExit) as error:
                if over.is_set():
                    return None
                said = one_line(f"{type(error).__name__}: {error}")
                raise _failure(502, f"The checker failed. {said}") from error
            finally:
                self._checking.release()

        try:
            with anyio.move_on_after(self._deadline):
                if checked := await anyio.to_thread.run_sync(
                    ask, abandon_on_cancel=True, limiter=self._threads
                ):
                    return checked
        finally:
            over.set()
        raise _failure(
            504,
            f"The checker did not answer in {self._deadline:g} seconds. Ask less at "
            "once, or raise --deadline.",
        )

    async def guide(self, role: LoadedCharacter, turn: TurnRequest, end: float) -> Turn:
        """Move the state on and run the module, by the time `end`."""
        over = threading.Event()

        def run() -> Turn:
            answered.set(over)
            try:
                return take_turn(role.module, turn, self._checker, end)
            except TurnError as error:
                raise HTTPException(422, f"{role.name}: {error}") from error
            except (Exception, SystemExit) as error:
                said = f"{crash_in(role.path, error)}. Mend the module."
                raise _failure(500, said) from error

        self._stopped = [each for each in self._stopped if not each[1].outcome.done()]
        blocked = [said for whose, _, said in self._stopped if whose is role]
        if len(blocked) >= _MOST_BLOCKED:
            raise HTTPException(504, blocked[-1])
        queued = False
        try:
            # A turn whose time is up asks the checker nothing, so it needs no place.
            with anyio.move_on_after(end - time.monotonic()):
                await self._threads.acquire()
                queued = True
            return await self._outcome(role, Watched(role.path, run), end)
        finally:
            over.set()
            if queued:
                self._threads.release()

    async def _outcome(
        self, role: LoadedCharacter, call: Watched[Turn], end: float
    ) -> Turn:
        outcome = asyncio.wrap_future(call.outcome)
        try:
            pause = max(0, end - time.monotonic())
            while not (await asyncio.wait([outcome], timeout=pause))[0]:
                if said := call.stop_if_stuck(_OVERRUN_SECONDS):
                    self._stopped.append((role, call, said))
                    raise _failure(504, said)
                pause = _OVERRUN_SECONDS
            return outcome.result()
        finally:
            outcome.cancel()

    def _chances(self, scene: str, questions: Sequence[str]) -> list[float] | None:
        if not hasattr(self._checker, "chances"):
            return None
        given = [float(each) for each in self._checker.chances(scene, list(questions))]
        if len(given) != len(questions) or not all(0 <= each <= 1 for each in given):
            raise TypeError("chances must give one number from 0 to 1 a question.")
        return given


def _failure(status: int, message: str) -> HTTPException:
    _log.warning("%s", message)
    return HTTPException(status, message)
