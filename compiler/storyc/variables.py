"""Game variables, and the simple tests that a script makes of them."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

Value = bool | int | float | str
Defaults = tuple[tuple[str, Value], ...]
"""Variables by name, each with the value that it has until a game gives one."""

OPERATORS: Mapping[str, Callable[[Any, Any], bool]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_OPPOSITES = {"==": "!=", "!=": "==", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}


def kind_of(value: Value) -> str:
    """Return "boolean", "number" or "string"."""
    if isinstance(value, bool):
        return "boolean"
    return "string" if isinstance(value, str) else "number"


@dataclass(frozen=True, slots=True)
class Comparison:
    """`trust >= 3`, `met == True` or `trust > fear`."""

    variable: str
    operator: str = "=="
    value: Value = True
    other: str = ""
    """The variable that stands in place of the value, if one does."""

    def __str__(self) -> str:
        return f"{self.variable} {self.operator} {self.other or repr(self.value)}"

    @property
    def names(self) -> tuple[str, ...]:
        return (self.variable, self.other) if self.other else (self.variable,)

    @property
    def truth(self) -> bool | None:
        """True for a bare `if met`, False for `if not met`, and else None."""
        bare = isinstance(self.value, bool) and not self.other
        if bare and self.operator in ("==", "!="):
            return self.value == (self.operator == "==")
        return None

    @property
    def negated(self) -> Comparison:
        if isinstance(self.value, bool) and self.operator == "==" and not self.other:
            return replace(self, value=not self.value)
        return replace(self, operator=_OPPOSITES[self.operator])

    def holds_for(self, values: Mapping[str, Value]) -> bool | None:
        """Whether it holds. None: a value is missing, or cannot be compared."""
        try:
            if self.truth is not None:
                return bool(values[self.variable]) == self.truth
            right = values[self.other] if self.other else self.value
            return OPERATORS[self.operator](values[self.variable], right)
        except (KeyError, TypeError):
            return None


def defaults_for(
    comparisons: Iterable[Comparison], declared: Mapping[str, Value]
) -> Defaults:
    """Return the variables tested. One not declared is False, 0 or "", by its use."""
    found: dict[str, Value] = {}
    # A constant says most about a variable's kind, and a bare test least.
    for each in sorted(comparisons, key=lambda x: (x.truth is not None, x.other)):
        known = (x[name] for name in each.names for x in (declared, found) if name in x)
        like = next(known, 0) if each.other else each.value
        blank: Value = 0 if kind_of(like) == "number" else type(like)()
        for name in each.names:
            found.setdefault(name, declared.get(name, blank))
    return tuple(sorted(found.items()))
