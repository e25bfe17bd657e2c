"""The guards that need no checker, as Python and back."""

from __future__ import annotations

import libcst as cst

from storyc.module.literals import string_literal
from storyc.module.names import CHANCE, CHECK, IN_CHAPTERS, IN_STATE
from storyc.module.syntax import name_of, text_of
from storyc.tree import Certain, Chance, Guard, InChapters, InState

CALLED = {Chance: CHANCE, InState: IN_STATE, InChapters: IN_CHAPTERS}


def certain_source(guard: Certain) -> str:
    """Return the call that tests a guard in a section."""
    match guard:
        case Chance(probability, name):
            values = [repr(probability), string_literal(name)]
        case InState(state):
            values = [string_literal(state)]
        case InChapters(first, last):
            values = [str(each) for each in (first, last) if each is not None]
    return f"{CALLED[type(guard)]}({', '.join(values)})"


def machine_source(guard: Guard, state: str = "state", action: str = "action") -> str:
    """Return the condition that tests a guard in `next_state`."""
    if isinstance(guard, InState):
        return f"{state} == {string_literal(guard.state)}"
    return f"{CHECK}({action}, {string_literal(guard.text)}) is True"


def read_certain(test: cst.BaseExpression) -> Certain | None:
    """Return the guard that this condition is, if it is one."""
    if not isinstance(test, cst.Call) or any(a.keyword or a.star for a in test.args):
        return None
    function = name_of(test.func)
    match [_constant(argument.value) for argument in test.args]:
        case [int() | float() as share, str(name)] if function == CHANCE:
            return Chance(float(share), name) if share <= 1 else None
        case [str(state)] if function == IN_STATE:
            return InState(state)
        case [int(first)] if function == IN_CHAPTERS:
            return InChapters(first)
        case [int(first), int(last)] if function == IN_CHAPTERS:
            return InChapters(first, last)
    return None


def _constant(value: cst.BaseExpression) -> object:
    if isinstance(value, cst.Integer | cst.Float):
        return value.evaluated_value
    return text_of(value)
