"""`use`: choosing a checker for the whole process, or for one block.

`use` cannot see whether a `with` follows it. Setting the process's checker and
undoing that on entry would show it to other threads in between. So a call only
records a choice, and what becomes of its result decides the reach: entered, it
is the block's; dropped, it is everyone's. Another thread that asks a question
in that instant waits to see which.
"""

from __future__ import annotations

import threading
import time
import weakref
from contextvars import ContextVar

from .checkers import Checker

# A result that is kept but never entered (a prompt keeps it in `_`) counts as a
# plain call after this long. A `with` takes microseconds, even on a busy machine
# no more than a few turns of the scheduler.
_ENTRY_SECONDS = 1.0
_POLL_SECONDS = 0.0005


class Scope:
    """The result of `use`. Entering it narrows the choice to the block."""

    def __init__(self, checker: Checker | None) -> None:
        self._choice = _Choice(checker, self)

    def __enter__(self) -> None:
        self._choice.entered = True
        _blocks.set((*_blocks.get(), self._choice))

    def __exit__(self, *error: object) -> None:
        # Not always the innermost: generators can leave their blocks out of order.
        blocks = list(reversed(_blocks.get()))
        if self._choice in blocks:
            blocks.remove(self._choice)
        _blocks.set(tuple(reversed(blocks)))


class _Choice:
    """One call of `use`."""

    def __init__(self, checker: Checker | None, scope: Scope) -> None:
        self.checker = checker
        self.entered = False
        self._scope = weakref.ref(scope)
        self._thread = threading.get_ident()
        self._deadline = time.monotonic() + _ENTRY_SECONDS

    def is_final(self) -> bool:
        """Whether it is process-wide and can no longer become a block's."""
        return self._scope() is None and not self.entered

    def is_process_wide(self) -> bool:
        """Whether it was a plain call, waiting for its thread to show that."""
        while (
            not self.entered
            and self._scope() is not None
            and self._thread != threading.get_ident()
            and time.monotonic() < self._deadline
        ):
            time.sleep(_POLL_SECONDS)
        return not self.entered


_blocks: ContextVar[tuple[_Choice, ...]] = ContextVar("storyc_blocks", default=())
# Newest first. Replaced whole, so that a question needs no lock.
_calls: tuple[_Choice, ...] = ()
_calls_lock = threading.Lock()


def use(checker: Checker | None) -> Scope:
    """Choose the process's checker or, in a `with`, the block's. None: the default."""
    global _calls
    if isinstance(checker, type) or not (checker is None or callable(checker)):
        raise TypeError(
            f"use() got {checker!r:.80}. Pass a function of (scene, question), "
            "or an instance such as FixedAnswers({...})."
        )
    scope = Scope(checker)
    with _calls_lock:
        kept = [scope._choice]
        for choice in _calls:
            if not choice.entered:
                kept.append(choice)
            if choice.is_final():
                break
        _calls = tuple(kept)
    return scope


def chosen_checker() -> Checker | None:
    """Return the checker that `use` chose for the caller, if any."""
    blocks = _blocks.get()
    if blocks:
        return blocks[-1].checker
    for choice in _calls:
        if choice.is_process_wide():
            return choice.checker
    return None
