"""Find the guards that need no checker in a module's conditions."""

from __future__ import annotations

from collections.abc import Container

import libcst as cst

from storyc.guards import Certain, Variable, from_call
from storyc.module.frame import imported_by
from storyc.module.names import VARIABLE
from storyc.module.scopes import read_in
from storyc.module.syntax import constant_of, name_of, names_in, value_of, walk
from storyc.variables import Comparison

_SIGNS: dict[type[cst.BaseCompOp], str] = {
    cst.Equal: "==",
    cst.NotEqual: "!=",
    cst.LessThan: "<",
    cst.LessThanEqual: "<=",
    cst.GreaterThan: ">",
    cst.GreaterThanEqual: ">=",
}
_FLAG_SIGNS = {cst.Equal: "==", cst.Is: "==", cst.NotEqual: "!=", cst.IsNot: "!="}
_MIRRORED = str.maketrans("<>", "><")


def read_certain(
    test: cst.BaseExpression, flags: Container[str] = ()
) -> Certain | None:
    """Return the guard that this condition is. `flags` are the boolean variables."""
    match test:
        case cst.Comparison(left, [cst.ComparisonTarget(operator, right)]):
            comparison = _comparison(left, operator, right, flags)
            return Variable(comparison) if comparison else None
        case cst.Call(func, args) if not any(a.keyword or a.star for a in args):
            values = [constant_of(argument.value) for argument in args]
            return None if None in values else from_call(name_of(func), values)
    return None


def variable_in(call: cst.CSTNode) -> str | None:
    """Return the name in `variable("name")`."""
    guard = read_certain(call) if isinstance(call, cst.Call) else None
    return guard.comparison.variable if isinstance(guard, Variable) else None


def variables_read_in(module: cst.Module) -> dict[cst.CSTNode, str]:
    """Return each `variable("name")` with its name, unless the function is not ours."""
    calls = {node: name for node in walk(module) if (name := variable_in(node))}
    ours = (
        not calls
        or any(VARIABLE in imported_by(line) for line in module.body)
        or names_in(module).count(VARIABLE) == read_in(module).count(VARIABLE)
    )
    return calls if ours else {}


def _comparison(
    left: cst.BaseExpression,
    operator: cst.BaseCompOp,
    right: cst.BaseExpression,
    flags: Container[str],
) -> Comparison | None:
    sign = _SIGNS.get(type(operator), "")
    if variable_in(left) is None:
        left, right, sign = right, left, sign.translate(_MIRRORED)
    name, other, value = variable_in(left), variable_in(right), value_of(right)
    if isinstance(value, bool):
        # The tree's `== True` is a bare `if`, which is the same only for a boolean.
        sign = _FLAG_SIGNS.get(type(operator), "") if (name or "") in flags else ""
    if name is None or not sign:
        return None
    if other:
        return Comparison(name, sign, other=other)
    return None if value is None else Comparison(name, sign, value)
