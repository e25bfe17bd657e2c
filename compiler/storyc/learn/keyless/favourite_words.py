"""Words that one character uses far more than the rest of the cast."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from storyc.learn.keyless.evidence import FEWEST_OCCASIONS
from storyc.learn.keyless.record import TaggedPairs
from storyc.learn.significance import Numbers, excess_p
from storyc.nlp.scene import Line
from storyc.tree import Tally

Finder = Callable[[Line], Iterable[str]]


@dataclass(frozen=True)
class Mark:
    """Words, the character's actions that have them, and how that compares."""

    words: str
    rows: tuple[int, ...]
    counts: tuple[Tally, Tally]

    def exceeds(self, ratio: float) -> bool:
        """Whether the character uses them this many times as often as the others."""
        return self.counts[0].rate >= ratio * self.counts[1].rate


def uses(record: TaggedPairs, find: Finder) -> dict[str, list[int]]:
    """Return the rows in which each of the found words occurs."""
    rows = defaultdict(list)
    for row, action in enumerate(record.actions):
        for words in _found(action.line, find):
            rows[words].append(row)
    return dict(rows)


def recurring(
    record: TaggedPairs, others: Sequence[TaggedPairs], find: Finder
) -> tuple[list[Mark], Numbers]:
    """Return the words that recur, and how likely chance is to give each so often."""
    totals, lines = cast_uses(tuple(others), find), sum(map(len, others))
    marks = []
    for words, rows in uses(record, find).items():
        if len(rows) >= FEWEST_OCCASIONS and record.occasions(rows) >= FEWEST_OCCASIONS:
            # Nobody names themselves, so their lines would flatter everyone else.
            named = [other for other in others if other.name in words]
            theirs = Tally(
                totals[words] - sum(_counts(other, find)[words] for other in named),
                lines - sum(map(len, named)),
            )
            marks.append(
                Mark(words, tuple(rows), (Tally(len(rows), len(record)), theirs))
            )
    own, mine, by_cast, cast_lines = (
        np.array(
            [
                [n for tally in m.counts for n in (tally.shown, tally.scenes)]
                for m in marks
            ]
        )
        .reshape(-1, 4)
        .T
    )
    return marks, excess_p(own, mine, own + by_cast, mine + cast_lines)


@lru_cache(maxsize=8)
def cast_uses(others: tuple[TaggedPairs, ...], find: Finder) -> Counter[str]:
    """Count the actions of all these people that have each of the words."""
    totals: Counter[str] = Counter()
    for other in others:
        totals.update(_counts(other, find))
    return totals


def _counts(record: TaggedPairs, find: Finder) -> Counter[str]:
    if find not in record.counted:
        found = (words for each in record.actions for words in _found(each.line, find))
        record.counted[find] = Counter(found)
    return record.counted[find]


@lru_cache(maxsize=1 << 16)
def _found(line: Line, find: Finder) -> tuple[str, ...]:
    return tuple(dict.fromkeys(find(line)))
