"""Run jobs side by side, and on any failure let those under way finish."""

from __future__ import annotations

import logging
import threading
from collections import deque
from collections.abc import Callable, Sequence
from queue import SimpleQueue

Job = Callable[[threading.Event], None]
"""Called with an event that is set once no more requests should be sent."""


class Stopped(Exception):
    """A job gave up because another failed, or the user interrupted."""


def run_all(jobs: Sequence[Job], threads: int, on_done: Callable[[], None]) -> None:
    """Run every job, calling `on_done` in this thread. Raise the first failure."""
    waiting = deque(jobs)
    stop = threading.Event()
    outcomes: SimpleQueue[BaseException | None] = SimpleQueue()

    def work() -> None:
        while not stop.is_set():
            try:
                job = waiting.popleft()
            except IndexError:
                return
            try:
                job(stop)
                outcomes.put(None)
            except BaseException as error:
                outcomes.put(error)
                stop.set()

    # An executor's threads would hold the process open after a second Ctrl-C.
    workers = [threading.Thread(target=work, daemon=True) for _ in jobs[:threads]]
    try:
        for worker in workers:
            worker.start()
        for _ in jobs:
            if (failure := outcomes.get()) is not None:
                raise failure
            on_done()
    except KeyboardInterrupt:
        stop.set()
        logging.getLogger("storyc").warning(
            "Waiting to keep the replies under way. Press Ctrl-C again to drop them."
        )
        raise
    finally:
        stop.set()
        for worker in workers:
            if worker.is_alive():
                worker.join()
