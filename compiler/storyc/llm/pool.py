"""Run jobs side by side, and on any failure let those under way finish."""

from __future__ import annotations

import logging
import threading
from collections.abc import Callable, Sequence
from multiprocessing.pool import ThreadPool

Job = Callable[[threading.Event], None]
"""Called with an event that is set once no more requests should be sent."""


class Stopped(Exception):
    """A job gave up because another failed, or the user interrupted."""


def run_all(jobs: Sequence[Job], threads: int, on_done: Callable[[], None]) -> None:
    """Run every job, calling `on_done` in this thread. Raise the first failure."""
    stop = threading.Event()

    def failure_of(job: Job) -> BaseException | None:
        try:
            if not stop.is_set():
                job(stop)
        except Stopped:
            pass
        except BaseException as error:
            stop.set()
            return error
        return None

    # Not concurrent.futures, whose threads hold the process open after a second Ctrl-C.
    pool = ThreadPool(min(threads, len(jobs)))
    try:
        for failure in pool.imap_unordered(failure_of, jobs):
            if failure is not None:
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
        pool.close()
        pool.join()
