"""Running a writer's code in a thread that can be stopped if it never ends."""

from __future__ import annotations

import ctypes
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from pathlib import Path
from types import FrameType
from typing import Generic, TypeVar

_T = TypeVar("_T")
# A loop with a bare `except` may swallow many. Code blocked outside Python sees none.
_TRIES = 1000
_SECONDS_BETWEEN_TRIES = 0.01
# How many times longer a call may last while it imports a library.
_FOR_A_LIBRARY = 20


class _Stopped(BaseException):
    """Not an Exception, which the runtime and hand-written code catch."""


class Watched(Generic[_T]):
    """A call, started at once, that runs the module at `path` and files beside it."""

    def __init__(self, path: Path, work: Callable[[], _T]) -> None:
        self.outcome: Future[_T] = Future()
        self.outcome.set_running_or_notify_cancel()
        self._folder = path.parent
        self._seen: FrameType | None = None
        self._since = self._imported = 0.0
        self._thread = threading.Thread(target=self._run, args=[work], daemon=True)
        self._thread.start()

    def stop_if_stuck(self, seconds: float) -> str | None:
        """Stop a call of the writer's that was also seen `seconds` ago, and say so.

        Time alone would not do: on a busy machine any turn can be late.
        """
        frames, in_library = self._writers_frames()
        if not frames or frames[-1] is not self._seen:
            self._seen, self._since = frames[-1] if frames else None, time.monotonic()
            return None
        now = time.monotonic()
        if in_library:
            self._imported = now
        # The clock starts again once a slow library is in.
        waited = max(now - self._imported, (now - self._since) / _FOR_A_LIBRARY)
        if min(waited, now - self._since) < seconds:
            return None
        inner = frames[0]
        file = Path(inner.f_code.co_filename).relative_to(self._folder.resolve())
        said = f"{self._folder / file}:{inner.f_lineno}: this seems never to end"
        threading.Thread(target=self._stop, daemon=True).start()
        return f"{said}. Mend the module."

    def _run(self, work: Callable[[], _T]) -> None:
        with suppress(_Stopped):
            try:
                self.outcome.set_result(work())
            except BaseException as error:
                self.outcome.set_exception(error)

    def _stop(self) -> None:
        # A trace function would slow every turn, and misses `while True: pass`.
        for _ in range(_TRIES):
            if not self._thread.is_alive():
                return
            if self._writers_frames()[0]:
                ctypes.pythonapi.PyThreadState_SetAsyncExc(
                    ctypes.c_ulong(self._thread.ident or 0), ctypes.py_object(_Stopped)
                )
            time.sleep(_SECONDS_BETWEEN_TRIES)

    def _writers_frames(self) -> tuple[list[FrameType], bool]:
        """Return them innermost first, and whether they wait for a library's import."""
        folder, in_library = self._folder.resolve(), False
        frames: list[FrameType] = []
        frame = sys._current_frames().get(self._thread.ident or 0)
        while frame and not self.outcome.done():
            file = Path(frame.f_code.co_filename)
            if is_writers(file, folder):
                frames.append(frame)
            elif frame.f_code.co_name == "<module>" and not frames:
                in_library = True
            frame = frame.f_back
        return frames, in_library


def is_writers(file: Path, folder: Path) -> bool:
    """Whether a file is the folder's own. A game may keep its libraries there too."""
    return (
        file.is_relative_to(folder)
        and not file.is_relative_to(Path(__file__).parents[1])
        and not file.is_relative_to(Path(threading.__file__).parent)
        and not {"site-packages", "storyc_runtime"} & {*file.relative_to(folder).parts}
    )
