"""A character's machine as the page draws it: states in a ring, and arrows."""

from __future__ import annotations

import cmath
from collections import defaultdict
from dataclasses import dataclass

from storyc.review.report.edits import HandEdits, Provenance
from storyc.tree import Character, Code, Rule, nodes_of, rules_in, states_of

# Half the size of a state's box, in pixels. Points are complex numbers.
_HALF = complex(58, 16)
_ROOM_A_STATE = 24
_LEAST_RADIUS = 100
_WIDENING = 2.1
_BEND = 26
_STUB = 46


@dataclass(frozen=True)
class NumberedTransition:
    """A transition. They are numbered in the order in which they are tried."""

    number: int
    sources: tuple[str, ...]
    """Empty for one that applies in any state."""
    rule: Rule
    origin: Provenance

    @property
    def when(self) -> list[tuple[str, bool]]:
        """The questions about the action, and their answers."""
        asked = (step for step in self.rule.path if not step[0].states)
        return [(guard.text, bool(answer)) for guard, answer in asked]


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
    changes: list[NumberedTransition]
    arrows: list[Arrow]
    code: list[str]
    corner: complex
    box: complex = _HALF


def diagram_of(character: Character, edits: HandEdits) -> Diagram | None:
    """Return the character's machine, if there is one."""
    machine, names = character.machine, states_of(character)
    if machine is None:
        return None
    radius = max(_LEAST_RADIUS, _ROOM_A_STATE * len(names))
    ring = (-cmath.rect(radius, cmath.tau * n / len(names)) for n in range(len(names)))
    states = {
        name: complex(_WIDENING * at.real, at.imag)
        for name, at in zip(names, ring, strict=True)
    }
    changes: list[NumberedTransition] = []
    numbers: dict[tuple[str | None, str], list[int]] = defaultdict(list)
    for rule in rules_in(machine):
        tests = [(guard, yes) for guard, yes in rule.path if guard.states]
        sources = tuple(
            s for s in names if all(g.at_state(s) is yes for g, yes in tests)
        )
        if sources:
            number, target = len(changes) + 1, rule.statement.text
            changes.append(
                NumberedTransition(
                    number, sources if tests else (), rule, edits.origin(rule)
                )
            )
            for source in sources if tests else [None]:
                if source != target:
                    numbers[source, target].append(number)
    arrows = [
        _arrow(None if source is None else states[source], states[target], tuple(each))
        for (source, target), each in numbers.items()
    ]
    code = [node.source for node in nodes_of(machine.body) if isinstance(node, Code)]
    corner = complex(_WIDENING * radius, radius) + _HALF + (_STUB + 16) * (1 + 1j)
    return Diagram(machine.topic, states, changes, arrows, code, corner)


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
