"""A character's machine as the page draws it: states in a ring, and arrows."""

from __future__ import annotations

import cmath
from collections import defaultdict
from dataclasses import dataclass, replace

from storyc.review.report.edits import HandEdits, Provenance
from storyc.review.report.wording import cause
from storyc.tree import OTHER, Character, Code, nodes_of, rules_in, states_of

# Half the size of a state's box, in pixels. Points are complex numbers.
_HALF = complex(58, 16)
_ROOM_A_STATE = 24
_LEAST_RADIUS = 100
_WIDENING = 2.1
_BEND = 26
_STUB = 46


@dataclass(frozen=True)
class Change:
    """The transitions that have one cause and one target."""

    sources: tuple[str, ...]
    """Empty for one that applies in any state."""
    target: str
    cause: str
    origin: Provenance


@dataclass(frozen=True)
class Arrow:
    """A curve that stands for all the changes between two states."""

    start: complex
    control: complex
    end: complex
    label: complex
    numbers: tuple[int, ...]
    from_any: bool


@dataclass(frozen=True)
class Diagram:
    """A machine, laid out around the point 0."""

    topic: str
    states: dict[str, complex]
    changes: list[Change]
    arrows: list[Arrow]
    code: list[str]
    corner: complex
    box: complex = _HALF


def diagram_of(character: Character, edits: HandEdits) -> Diagram | None:
    """Return the character's machine, if there is one."""
    machine, names = character.machine, states_of(character)
    if machine is None:
        return None
    changes: list[Change] = []
    for rule in rules_in(machine):
        tests = [(guard, yes) for guard, yes in rule.path if guard.states]
        sources = tuple(
            s for s in names if all(g.at_state(s) is yes for g, yes in tests)
        )
        if sources:
            origin = edits.origin(rule)
            why = cause(
                rule, character.name, None if origin.edited else origin.evidence
            )
            _add(
                changes,
                Change(sources if tests else (), rule.statement.text, why, origin),
            )
    if not any(OTHER in (*each.sources, each.target) for each in changes):
        names = names[:-1]
    radius = max(_LEAST_RADIUS, _ROOM_A_STATE * len(names))
    ring = (-cmath.rect(radius, cmath.tau * n / len(names)) for n in range(len(names)))
    states = {
        name: complex(_WIDENING * at.real, at.imag)
        for name, at in zip(names, ring, strict=True)
    }
    numbers: dict[tuple[str | None, str], list[int]] = defaultdict(list)
    for number, change in enumerate(changes, start=1):
        for source in change.sources or [None]:
            if source != change.target:
                numbers[source, change.target].append(number)
    arrows = [
        _arrow(None if source is None else states[source], states[target], tuple(each))
        for (source, target), each in numbers.items()
    ]
    code = [node.source for node in nodes_of(machine.body) if isinstance(node, Code)]
    corner = complex(_WIDENING * radius, radius) + _HALF + (_STUB + 16) * (1 + 1j)
    return Diagram(machine.topic, states, changes, arrows, code, corner)


def _add(changes: list[Change], new: Change) -> None:
    """Join it to its like, unless that would change what is tried first in a state."""
    for at, old in reversed(list(enumerate(changes))):
        if not (old.sources and new.sources) or {*old.sources} & {*new.sources}:
            break
        alike = (old.target, old.cause) == (new.target, new.cause)
        if alike and not (old.origin.edited or new.origin.edited):
            changes[at] = replace(old, sources=old.sources + new.sources)
            return
    changes.append(new)


def _arrow(source: complex | None, target: complex, numbers: tuple[int, ...]) -> Arrow:
    if source is None:
        end = _edge(target, 2 * target)
        start = end + _STUB * target / abs(target)
        return Arrow(start, start, end, start, numbers, True)
    # Bent to one side, so that the way back has a curve of its own.
    way = target - source
    control = source + way / 2 - 1j * _BEND * way / abs(way)
    start, end = _edge(source, control), _edge(target, control)
    # Short of the middle, where the arrows across the ring all meet.
    label = 0.36 * start + 0.48 * control + 0.16 * end
    return Arrow(start, control, end, label, numbers, False)


def _edge(centre: complex, towards: complex) -> complex:
    """Return the point just outside a state's box, in this direction."""
    way, half = towards - centre, _HALF + 3 + 3j
    return centre + way / max(abs(way.real) / half.real, abs(way.imag) / half.imag)
