"""Game variables: their values for a turn, and the tests that recalled lines need."""

from __future__ import annotations

import operator
from collections import namedtuple
from collections.abc import Mapping

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_OPERATORS = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


def kind_of(value: object) -> str | None:
    """Return "boolean", "number" or "string", or None for what no variable holds."""
    if isinstance(value, bool):
        return "boolean"
    if isinstance(value, (int, float)):
        return "number"
    return "string" if isinstance(value, str) else None


class Requirement(
    namedtuple("Requirement", "variable operator value other", defaults=[True, ""])
):
    """One comparison in a recalled line's `when`."""

    variable: str
    operator: str
    value: bool | float | str
    other: str
    """The variable that stands in place of the value, if one does."""

    @classmethod
    def from_json(cls, written: Any) -> Requirement:
        """Read `["trust", ">", 3]` or `["trust", ">", {"variable": "fear"}]`."""
        name, sign, value = written
        if isinstance(name, str) and sign in _OPERATORS:
            if kind_of(value):
                return cls(name, sign, value)
            if kind_of(value["variable"]) == "string" and value["variable"]:
                return cls(name, sign, other=value["variable"])
        raise ValueError(written)

    def as_json(self) -> list[object]:
        """Return what `from_json` reads."""
        right = {"variable": self.other} if self.other else self.value
        return [self.variable, self.operator, right]

    def holds_for(self, values: Mapping[str, Any]) -> bool:
        """Whether it holds. One that cannot be decided does not, to spoil nothing."""
        try:
            left = values[self.variable]
            right = values[self.other] if self.other else self.value
            # A script's bare `if count:` is written `count == true`.
            bare = isinstance(right, bool) and not self.other
            return bool(_OPERATORS[self.operator](bool(left) if bare else left, right))
        except (KeyError, TypeError):
            return False
