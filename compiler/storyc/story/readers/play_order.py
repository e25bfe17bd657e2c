"""A branching script as a graph: the order of play, and what holds at each point."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from storyc.story.readers.expressions import Assignment
from storyc.variables import Comparison

Known = tuple[Comparison, ...]

# The newest are kept. A long chain of guarded jumps would otherwise pile them up.
MAX_CONDITIONS = 16
# In points: a "game over" of a page or two.
_SHORT_ENDING = 100


@dataclass(eq=False, slots=True)
class Point:
    """A line, or a place where play forks, joins, calls or changes a variable."""

    after: list[Point] = field(default_factory=list)
    """Where play can go on, in the order written."""
    precedes: tuple[Point, ...] = ()
    """Where the other branches join, if this one ends before it."""
    calls: Point | None = None
    """What is played before going on."""
    tested: Known = ()
    """What play has just found, in getting here."""
    change: Assignment | None = None


def play_order(points: Sequence[Point], starts: Sequence[Point]) -> list[Point]:
    """Return every point, those that play reaches from each start coming first.

    A point comes after all the ways to it. A call is played where it is first made.
    Options that come back to their menu, and early endings, precede the way onward.
    What nothing leads to follows, in the order written.
    """
    loops, lengths, seen = _loops(points), _lengths(points), set[Point]()
    # A loop that only the game's code enters leads to itself, which does not count.
    led_to = {loops[y] for x in points for y in _onward(x) if loops[y] is not loops[x]}
    roots = [*starts, *(x for x in points if loops[x] not in led_to), *points]

    def ways(point: Point) -> Iterator[Point]:
        def lateness(way: Point) -> tuple[bool, bool]:
            return loops[way] is not loops[point], lengths[way] > _SHORT_ENDING

        # The walk finishes first what is played last.
        return iter(sorted([*point.after, *point.precedes], key=lateness)[::-1])

    order: list[Point] = []
    for root in roots:
        waiting = _finished(root, seen, ways)
        while waiting:
            order.append(point := waiting.pop())
            if point.calls:
                waiting += _finished(point.calls, seen, ways)
    return order


def known_at(order: Sequence[Point], starts: Sequence[Point]) -> dict[Point, Known]:
    """Return the comparisons that hold at each point, by every way to it."""
    known: dict[Point, Known] = {}
    played: set[Point] = set()
    for at, root in enumerate((*starts, *order)):
        # What no start leads to, such as a gallery of replays, takes no condition away.
        if at == len(starts):
            played = set(known)
        if root in known and root not in starts:
            continue
        known[root] = root.tested
        waiting = deque([root])
        while waiting:
            point = waiting.popleft()
            held = known[point]
            if point.change:
                held = tuple(filter(point.change.keeps, held))
            for each in (x for x in _onward(point) if x not in played):
                now = joined(held, each.tested)
                if each in known:
                    now = tuple(x for x in known[each] if x in now)
                if known.get(each) != now:
                    known[each] = now
                    waiting.append(each)
    return known


def joined(older: Known, newer: Known) -> Known:
    """Return both, but for older comparisons that newer ones show no longer hold."""
    if not newer:
        return older
    fixed = {x.variable: x.value for x in newer if x.operator == "==" and not x.other}
    kept = (
        each
        for each in older
        if each not in newer and each.negated not in newer
        if each.holds_for(fixed) is None
    )
    return (*kept, *newer)[-MAX_CONDITIONS:]


def _onward(point: Point) -> list[Point]:
    return [*point.after, point.calls] if point.calls else point.after


def _lengths(points: Sequence[Point]) -> dict[Point, int]:
    """Return about how many points are left to play from each."""
    lengths: dict[Point, int] = {}
    seen: set[Point] = set()
    for root in points:
        for point in _finished(root, seen, lambda x: iter(_onward(x))):
            longest = max((lengths.get(each, 0) for each in point.after), default=0)
            lengths[point] = 1 + longest + lengths.get(point.calls or point, 0)
    return lengths


def _finished(
    root: Point, seen: set[Point], ways: Callable[[Point], Iterator[Point]]
) -> list[Point]:
    """Walk depth first, and return each unseen point after all that lie beyond it."""
    if root in seen:
        return []
    seen.add(root)
    found, path = [], [(root, ways(root))]
    while path:
        if step := next((each for each in path[-1][1] if each not in seen), None):
            seen.add(step)
            path.append((step, ways(step)))
        else:
            found.append(path.pop()[0])
    return found


def _loops(points: Sequence[Point]) -> dict[Point, Point]:
    """Give points that lead to each other the same leader (Kosaraju's method)."""
    before: dict[Point, list[Point]] = {point: [] for point in points}
    for point in points:
        for each in point.after:
            before[each].append(point)
    seen: set[Point] = set()
    order = [x for p in points for x in _finished(p, seen, lambda y: iter(y.after))]
    seen.clear()
    return {
        each: leader
        for leader in reversed(order)
        for each in _finished(leader, seen, lambda x: iter(before[x]))
    }
