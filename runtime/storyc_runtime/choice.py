"""`use`: choosing a checker for the whole process, or for one block.

`use` cannot see whether a `with` follows it. Setting the process's checker and
undoing that on entry would show it to other threads in between. So what becomes of
its result decides: entered, the checker is the block's; dropped, it is everyone's.
Another thread that asks a question in that instant waits to see which.
"""

from __future__ import annotations

import time
from _thread import allocate_lock, get_ident
from contextvars import ContextVar

from .checkers import Checker

ENTRY_SECONDS = 1.0
"""How long others wait on a result that is kept but not entered, as a prompt's `_`."""


class CheckerBlock:
    """Chooses a checker for a `with` block, and never for the process."""

    def __init__(self, checker: Checker | None) -> None:
        self.checker = checker

    def __enter__(self) -> None:
        _blocks.set((self, *_blocks.get()))

    def __exit__(self, *error: object) -> None:
        # Not always the innermost: generators can leave their blocks out of order.
        blocks = list(_blocks.get())
        if self in blocks:
            blocks.remove(self)
        _blocks.set(tuple(blocks))


class _Call:
    """One call of `use`. `plain` is None until its result is entered or dropped."""

    def __init__(self, checker: Checker | None) -> None:
        self.checker = checker
        self.plain: bool | None = None
        self._thread = get_ident()
        self._deadline = time.monotonic() + ENTRY_SECONDS
        self._unsettled = allocate_lock()
        self._unsettled.acquire()

    def settle(self, plain: bool) -> None:
        if self.plain is None:
            self.plain = plain
            self._unsettled.release()

    def is_process_wide(self) -> bool:
        if self.plain is None and self._thread != get_ident():
            left = max(0, self._deadline - time.monotonic())
            if self._unsettled.acquire(timeout=left):
                self._unsettled.release()
        return self.plain is not False


class _CallResult(CheckerBlock):
    def __init__(self, call: _Call) -> None:
        super().__init__(call.checker)
        self._call = call

    def __enter__(self) -> None:
        self._call.settle(plain=False)
        super().__enter__()

    def __del__(self) -> None:
        self._call.settle(plain=True)


# Both have the newest first, and are replaced whole, so that a question needs no lock.
_blocks: ContextVar[tuple[CheckerBlock, ...]] = ContextVar("storyc_blocks", default=())
_calls: tuple[_Call, ...] = ()
_calls_lock = allocate_lock()


def use(checker: Checker | None) -> CheckerBlock:
    """Choose the process's checker or, in a `with`, the block's. None: the default."""
    global _calls
    if isinstance(checker, type) or not (checker is None or callable(checker)):
        raise TypeError(
            f"use() got {checker!r:.80}. Pass a function of (scene, question), "
            "or an instance such as FixedAnswers({...})."
        )
    call = _Call(checker)
    with _calls_lock:
        kept = [call]
        for older in _calls:
            if older.plain is not False and not kept[-1].plain:
                kept.append(older)
        _calls = tuple(kept)
    return _CallResult(call)


def chosen_checker() -> Checker | None:
    """Return the checker that `use` chose for the caller, if any."""
    if blocks := _blocks.get():
        return blocks[0].checker
    return next((call.checker for call in _calls if call.is_process_wide()), None)
