"""Conditions and assignments, as the scripting languages of games write them."""

from __future__ import annotations

import ast
import re
import warnings
from collections.abc import Container
from dataclasses import dataclass

from storyc.variables import Comparison, Value

# Anything longer is no simple condition, and could be slow to parse.
_LONGEST = 500
_SPELLINGS = {
    **{"&&": " and ", "||": " or ", "!": " not ", "===": "==", "!==": "!="},
    **{"eq": "==", "is": "==", "is not": "!=", "neq": "!=", "isnot": "!=", "!=": "!="},
    **{"gt": ">", "gte": ">=", "lt": "<", "lte": "<="},
    **{"true": "True", "false": "False"},
}
_TOKEN = re.compile(
    r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'"""
    r"""|[$.]?\b(?:is not\b|\w+)|[!=]==|!=?|&&|\|\|"""
)
_OPERATORS: dict[type[ast.cmpop], tuple[str, str]] = {
    ast.Eq: ("==", "=="),
    ast.NotEq: ("!=", "!="),
    ast.Lt: ("<", ">"),
    ast.LtE: ("<=", ">="),
    ast.Gt: (">", "<"),
    ast.GtE: (">=", "<="),
}
"""Each operator, and what it is with its sides swapped."""
_ASSIGNMENT = re.compile(r"\s*\$?([\w.]+)\s*(\+\+|--|[-+*/%]?=(?!=)|to\b)(.*)", re.S)


@dataclass(frozen=True)
class Check:
    """What is known of the variables where a condition passed, and where it failed."""

    passed: tuple[Comparison, ...] = ()
    failed: tuple[Comparison, ...] = ()


@dataclass(frozen=True)
class Assignment:
    """A change to a variable."""

    variable: str
    value: Value | None = None
    """Its new value, if that is a constant."""
    step: float = 0
    """What is added to it, if that is a constant."""

    def keeps(self, comparison: Comparison) -> bool:
        """Whether a comparison that held before surely holds after."""
        if self.variable not in (comparison.variable, comparison.other):
            return True
        if self.value is not None:
            return bool(comparison.holds_for({self.variable: self.value}))
        step = self.step if self.variable == comparison.variable else -self.step
        return bool(step) and comparison.operator[0] == (">" if step > 0 else "<")


def read_check(text: str, ignored: Container[str] = ()) -> Check:
    """Read a condition. Parts that are not simple, or name the ignored, say nothing."""
    check = _check(_expression(text))
    sides = (
        tuple(x for x in side if x.variable not in ignored and x.other not in ignored)
        for side in (check.passed, check.failed)
    )
    return Check(*sides)


def read_value(text: str) -> Value | None:
    """Return the number, boolean or string that this is, if it is one."""
    return _constant(_expression(text))


def read_assignment(text: str) -> Assignment | None:
    """Read `x = 1`, `$x to 1`, `x += 1`, `x = x + 1` or `x++`."""
    if not (found := _ASSIGNMENT.fullmatch(text)):
        return None
    name, sign, value = found[1], found[2], _expression(found[3])
    if sign in ("=", "to"):
        match value:
            case ast.BinOp(left, ast.Add() | ast.Sub() as op, by) if (
                _name(left) == name
            ):
                sign, value = "+=" if isinstance(op, ast.Add) else "-=", by
            case _:
                return Assignment(name, _constant(value))
    size = 1 if sign in ("++", "--") else _constant(value)
    if sign[0] not in "+-" or not isinstance(size, int | float):
        return Assignment(name)
    return Assignment(name, step=size if sign[0] == "+" else -size)


def _expression(text: str) -> ast.expr | None:
    python = _TOKEN.sub(lambda x: _SPELLINGS.get(x[0], x[0].removeprefix("$")), text)
    try:
        with warnings.catch_warnings(action="ignore"):
            short = len(text) <= _LONGEST
            return ast.parse(python.strip(), mode="eval").body if short else None
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def _check(node: ast.expr | None) -> Check:
    match node:
        case ast.UnaryOp(ast.Not(), inner):
            check = _check(inner)
            return Check(check.failed, check.passed)
        case ast.BoolOp(ast.And(), parts):
            return Check(passed=sum((_check(each).passed for each in parts), ()))
        case ast.BoolOp(ast.Or(), parts):
            return Check(failed=sum((_check(each).failed for each in parts), ()))
        case ast.Compare(left, [op], [right]) if type(op) in _OPERATORS:
            usual, swapped = _OPERATORS[type(op)]
            found = _compared(left, usual, right) or _compared(right, swapped, left)
        case _:
            found = Comparison(_name(node)) if _name(node) else None
    return Check((found,), (found.negated,)) if found else Check()


def _compared(left: ast.expr, operator: str, right: ast.expr) -> Comparison | None:
    name, value = _name(left), _constant(right)
    if name and isinstance(value, bool) and operator == "!=":
        return Comparison(name, "==", not value)
    if name and value is not None:
        return Comparison(name, operator, value)
    other = _name(right)
    return Comparison(name, operator, other=other) if name and other else None


def _name(node: ast.expr | None) -> str:
    match node:
        case ast.Name(name):
            return name
        case ast.Attribute(owner, name) if _name(owner):
            return f"{_name(owner)}.{name}"
    return ""


def _constant(node: ast.expr | None) -> Value | None:
    match node:
        case ast.Constant(bool() | int() | str() as value):
            return value
        case ast.Constant(float(value)) if abs(value) != float("inf"):
            return value
        case ast.UnaryOp(ast.USub(), inner):
            size = _constant(inner)
            return -size if isinstance(size, int | float) else None
    return None
