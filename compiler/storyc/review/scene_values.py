"""The game's variables in a scene of the story, as far as its conditions tell."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from storyc.variables import Comparison, Value, defaults_for

# Mending `a > b` may break `b > c`, which the next round mends.
_ROUNDS = 4


def values_under(
    conditions: Sequence[Comparison], defaults: Mapping[str, Value]
) -> dict[str, Value]:
    """Return the defaults, moved no further than it takes to meet the conditions."""
    values = {**defaults, **dict(defaults_for(conditions, defaults))}

    def unmet(trial: Mapping[str, Value]) -> int:
        return sum(not each.holds_for(trial) for each in conditions)

    for condition in [*conditions] * _ROUNDS:
        if not condition.holds_for(values):
            trials = ({**values, name: x} for name, x in _mendings(condition, values))
            values = min(filter(condition.holds_for, trials), key=unmet, default=values)
    return values


def _mendings(
    condition: Comparison, values: Mapping[str, Value]
) -> Iterator[tuple[str, Value]]:
    left, right = condition.variable, condition.other
    sides = [(left, values[right]), (right, values[left])] if right else []
    for name, bound in sides or [(left, condition.value)]:
        if isinstance(values[name], bool):
            yield from ((name, each) for each in (True, False))
        elif isinstance(values[name], str):
            yield from ((name, each) for each in (str(bound), f"not {bound}", ""))
        elif not isinstance(bound, str):
            yield from ((name, bound + step) for step in (0, 1, -1, 0.5, -0.5))
