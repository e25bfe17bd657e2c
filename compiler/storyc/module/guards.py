"""Find the guards that need no checker in a module's conditions."""

from __future__ import annotations

import libcst as cst

from storyc.guards import Certain, from_call
from storyc.module.syntax import name_of, text_of


def read_certain(test: cst.BaseExpression) -> Certain | None:
    """Return the guard that this condition is, if it is one."""
    if not isinstance(test, cst.Call) or any(a.keyword or a.star for a in test.args):
        return None
    values = [_constant(argument.value) for argument in test.args]
    return None if None in values else from_call(name_of(test.func), values)


def _constant(value: cst.BaseExpression) -> object:
    if isinstance(value, cst.Integer | cst.Float):
        return value.evaluated_value
    return text_of(value)
