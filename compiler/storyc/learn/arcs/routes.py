"""Where each phase ends, in a story whose routes part."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace

from storyc.learn.arcs.arcs import Phase
from storyc.learn.reach import Reach


def laid_out(phases: Iterable[Phase], played: Sequence[Reach]) -> list[Phase]:
    """End each phase where the next begins, so that one holds at a time on any route.

    Off the next one's route it goes on, if any of `played` lies there.
    """
    laid: list[Phase] = []
    for phase in sorted(phases, key=lambda x: (x.first, len(x.conditions))):
        start = Reach(phase.first, phase.conditions)
        for place, earlier in enumerate(list(laid)):
            held = Reach(earlier.first, earlier.conditions)
            if earlier.last is None and not held.excludes(start):
                laid[place] = replace(earlier, last=phase.first - 1)
                more = start.beyond(held).conditions
                for count, test in enumerate(more):
                    off = (*earlier.conditions, *more[:count], test.negated)
                    laid.append(replace(earlier, first=phase.first, conditions=off))
        laid.append(replace(phase, last=None))

    def is_played(phase: Phase) -> bool:
        route = Reach(conditions=phase.conditions)
        return any(phase.covers(x.chapter) and not x.excludes(route) for x in played)

    return list(filter(is_played, laid))
