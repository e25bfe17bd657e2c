"""Compare two versions of the lines that a character can recall."""

from __future__ import annotations

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass

from storyc_runtime.recall import Recalled, read_row


@dataclass(frozen=True)
class RecallChange:
    """How many lines came, went, or are known from another chapter on."""

    added: int
    removed: int
    moved: int


def compare_recall(old: bytes, new: bytes) -> RecallChange | None:
    """Count the changes between two files of lines. Order and layout are none."""
    if old == new or (before := _rows(old)) == (after := _rows(new)):
        return None
    was, now = (
        Counter((x.kind, x.text) for x in rows.elements()) for rows in (before, after)
    )
    added, removed = (now - was).total(), (was - now).total()
    return RecallChange(added, removed, (after - before).total() - added)


def _rows(data: bytes) -> Counter[Recalled]:
    rows: Counter[Recalled] = Counter()
    for row in data.decode("utf-8-sig", "replace").split("\n"):
        # A comment or a broken row is never recalled.
        with suppress(ValueError):
            rows[read_row(row)] += 1
    return rows
