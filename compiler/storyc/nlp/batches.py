"""Passing texts through a model in batches, wherever the workers are."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from storyc.cache import Cache
from storyc.progress import Progress, silent
from storyc.workers import spread


def packed_rows(
    texts: Sequence[str],
    run: Callable[[list[str]], dict[str, bytes]],
    size: int,
    cache: Cache | None,
    progress: Progress = silent,
) -> bytes:
    """Return each text's row, end to end. New rows are kept as each batch ends."""
    known = cache.get(texts) if cache else {}
    # A row's last digits depend on its batch, so batches never depend on the workers.
    new = sorted(set(texts) - known.keys(), key=lambda text: (len(text), text))
    batches = [new[start : start + size] for start in range(0, len(new), size)]
    done = 0
    if new:
        progress("Reading lines", done, len(new))
    for fresh in spread(run, batches):
        known.update(fresh)
        if cache:
            cache.put(fresh)
        done += len(fresh)
        progress("Reading lines", done, len(new))
    return b"".join(known[text] for text in texts)
