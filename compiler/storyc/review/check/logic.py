"""Conditions on a checker's answers, and what follows from them."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

from storyc.tree import ANSWERS, Answer, Certain

EVERY_ANSWER = frozenset(ANSWERS)


@dataclass(frozen=True)
class Ask:
    """A question put to the checker."""

    text: str
    call: int = 0
    """Tells apart calls whose question or scene is computed. 0 for all others."""


@dataclass(frozen=True)
class Answered:
    """True when the question gets one of these answers."""

    ask: Ask
    answers: frozenset[Answer]


@dataclass(frozen=True)
class Holds:
    """True when a chance, a state or a range of chapters comes out as wanted."""

    guard: Certain
    wanted: bool = True


@dataclass(frozen=True)
class AllOf:
    parts: tuple[Test, ...] = ()


@dataclass(frozen=True)
class AnyOf:
    parts: tuple[Test, ...] = ()


@dataclass(frozen=True, eq=False)
class Opaque:
    """A condition that only running the code could decide."""


Test = Answered | Holds | AllOf | AnyOf | Opaque
ALWAYS, NEVER = AllOf(), AnyOf()
Known = Mapping[Ask, frozenset[Answer]]
"""The answers that are still possible, for each question that has lost any."""


def negated(test: Test) -> Test:
    match test:
        case Answered(ask, answers):
            return Answered(ask, EVERY_ANSWER - answers)
        case Holds(guard, wanted):
            return Holds(guard, not wanted)
        case AllOf(parts):
            return AnyOf(tuple(map(negated, parts)))
        case AnyOf(parts):
            return AllOf(tuple(map(negated, parts)))
    return Opaque()


def narrowed(known: Known | None, test: Test) -> Known | None:
    """Return what is known once the test has passed, or None if it cannot."""
    if known is None:
        return None
    match test:
        case Answered(ask, answers):
            left = answers & known.get(ask, EVERY_ANSWER)
            return {**known, ask: left} if left else None
        case AllOf(parts):
            for part in parts:
                known = narrowed(known, part)
        case AnyOf(parts):
            ways = [way for part in parts if (way := narrowed(known, part)) is not None]
            if not ways:
                return None
            return {
                ask: frozenset().union(*(way[ask] for way in ways))
                for ask in ways[0]
                if all(ask in way for way in ways)
            }
    return known


def asks_in(test: Test) -> Iterator[Ask]:
    if isinstance(test, Answered):
        yield test.ask
    elif isinstance(test, AllOf | AnyOf):
        for part in test.parts:
            yield from asks_in(part)


def guards_in(test: Test) -> Iterator[Certain]:
    if isinstance(test, Holds):
        yield test.guard
    elif isinstance(test, AllOf | AnyOf):
        for part in test.parts:
            yield from guards_in(part)


def may_pass(test: Test, holds: Callable[[Certain], bool | None]) -> bool:
    """Whether the guards that `holds` settles leave the test a way to pass."""
    match test:
        case Holds(guard, wanted):
            return holds(guard) in (wanted, None)
        case AllOf(parts):
            return all(may_pass(part, holds) for part in parts)
        case AnyOf(parts):
            return any(may_pass(part, holds) for part in parts)
    return True


def is_decidable(test: Test) -> bool:
    """Whether a scene and its turn settle the test."""
    if isinstance(test, AllOf | AnyOf):
        return all(map(is_decidable, test.parts))
    return isinstance(test, Holds) or (isinstance(test, Answered) and not test.ask.call)


def passes(
    test: Test, answer: Callable[[str], Answer], holds: Callable[[Certain], bool]
) -> bool:
    """Settle a decidable test, asking no more questions than Python would."""
    match test:
        case Answered(ask, answers):
            return answer(ask.text) in answers
        case Holds(guard, wanted):
            return holds(guard) is wanted
        case AllOf(parts):
            return all(passes(part, answer, holds) for part in parts)
        case AnyOf(parts):
            return any(passes(part, answer, holds) for part in parts)
    raise ValueError("only running the code could decide this")
