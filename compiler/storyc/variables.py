"""Game variables, and the simple tests that a script makes of them."""

from __future__ import annotations

import operator
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

Value = bool | int | float | str

OPERATORS: Mapping[str, Callable[[Any, Any], bool]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_OPPOSITES = {"==": "!=", "!=": "==", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}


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
    def negated(self) -> Comparison:
        if isinstance(self.value, bool) and self.operator == "==" and not self.other:
            return replace(self, value=not self.value)
        return replace(self, operator=_OPPOSITES[self.operator])

    def holds_for(self, values: Mapping[str, Value]) -> bool | None:
        """Whether it holds. None: a value is missing, or cannot be compared."""
        try:
            right = values[self.other] if self.other else self.value
            return OPERATORS[self.operator](values[self.variable], right)
        except (KeyError, TypeError):
            return None
