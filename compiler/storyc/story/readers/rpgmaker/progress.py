"""The order in which a player meets an RPG Maker game's event pages."""

from __future__ import annotations

import heapq
from collections.abc import Iterator, Sequence
from itertools import count

from storyc.story.readers.rpgmaker.events import EventCommand, EventPage, number

# The most switches or variables that the editor allows.
_MOST_SWITCHES = 5000
_STALLED, _UNOPENED = 4, 5
_OPENS = {117: "common", 126: "item", 129: "actor"}
_OPENS_IF_DIRECT = {201: "map", 301: "troop"}


def changed(command: EventCommand) -> range:
    """Return the numbers of the switches or variables that a command sets."""
    return range(number(command[0]), number(command[1]) + 1)[:_MOST_SWITCHES]


def in_order_met(pages: Sequence[EventPage], start: str) -> list[EventPage]:
    """Play each page once all that it waits for has happened, and then move on.

    A plug-in may set a switch unseen, so where play stalls, a waiting page of the
    latest map goes on. Pages that nothing opens, as on test maps, come last.
    """
    # A step is a page to play, or something that a page makes happen.
    steps: list[tuple[EventPage | str, set[str]]] = [(f"map {start}", set())]
    for page in pages:
        steps += [(page, set(page.needs)), *_effects(page)]
    waiting: dict[str, list[int]] = {}
    for index, (_, needs) in enumerate(steps):
        for need in needs:
            waiting.setdefault(need, []).append(index)
    order: dict[EventPage, None] = {}
    turn = count()
    ready = [(0, 0, 0)] + [
        (_UNOPENED, int(not step.area), index)
        for index, (step, _) in enumerate(steps)
        if isinstance(step, EventPage)
    ]
    heapq.heapify(ready)
    while ready:
        step = steps[heapq.heappop(ready)[2]][0]
        if isinstance(step, EventPage):
            order[step] = None
        done = step if isinstance(step, str) else f"played {step.place}"
        now = next(turn)
        for index in waiting.pop(done, ()):
            later, needs = steps[index]
            needs.discard(done)
            if not needs:
                heapq.heappush(ready, (_lateness(later), now, index))
            elif done.startswith("map "):
                heapq.heappush(ready, (_STALLED, -now, index))
    return list(order)


def _lateness(step: EventPage | str) -> int:
    """What a page calls comes at once, then cutscenes, the rest, and the way out."""
    if isinstance(step, str):
        return 3 if step.startswith("map ") else 0
    return 0 if not step.area else 1 if step.automatic else 2


def _effects(page: EventPage) -> Iterator[tuple[str, set[str]]]:
    """Yield what a page opens, with the switch that its own branch waits for."""
    guards: list[tuple[int, str]] = []
    for command in page.commands:
        while guards and guards[-1][0] >= command.indent:
            guards.pop()
        code, opened = command.code, []
        if code == 111 and command[0] == command[2] == "0":
            guards.append((command.indent, f"switch {command[1]}"))
        elif code == 122 or (code == 121 and command[2] == "0"):
            kind = "switch" if code == 121 else "variable"
            opened = [f"{kind} {index}" for index in changed(command)]
        elif code == 123 and command[1] == "0":
            opened = [f"{page.event} {command[0]}"]
        elif code in _OPENS:
            opened = [f"{_OPENS[code]} {command[0]}"]
        elif code in _OPENS_IF_DIRECT and command[0] == "0":
            opened = [f"{_OPENS_IF_DIRECT[code]} {command[1]}"]
        # The flow plays a common event where it is first called, whatever the branch.
        switches = [switch for _, switch in guards[-1:] if code != 117]
        for each in opened:
            yield each, {f"played {page.place}", *switches}
