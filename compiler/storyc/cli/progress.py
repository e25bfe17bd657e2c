"""Progress on standard error: bars on a terminal, a few plain lines in a log."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from storyc.progress import Progress

_LINES_A_STEP = 4


@contextmanager
def shown_progress() -> Iterator[Progress]:
    """Give a block the function through which it reports."""
    if not sys.stderr.isatty():
        yield _log()
        return
    from rich import progress as bars
    from rich.console import Console

    with bars.Progress(console=Console(stderr=True), transient=True) as display:
        tasks: dict[str, bars.TaskID] = {}

        def report(step: str, done: int, total: int) -> None:
            if step not in tasks:
                tasks[step] = display.add_task(step)
            display.update(tasks[step], completed=done, total=total)

        yield report


def _log() -> Progress:
    told: set[tuple[str, int, int]] = set()

    def report(step: str, done: int, total: int) -> None:
        stage = (step, total, done * _LINES_A_STEP // max(total, 1))
        if stage not in told:
            told.add(stage)
            print(f"{step}: {done}/{total}", file=sys.stderr, flush=True)

    return report
