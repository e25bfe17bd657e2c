"""Faults in the use of the game's variables."""

from __future__ import annotations

import difflib
import re
from collections.abc import Iterator, Mapping
from fractions import Fraction
from itertools import pairwise
from typing import Any

import libcst as cst

from storyc.guards import Variable
from storyc.module.findings import Finding, Flaw, finding_at, quoted
from storyc.module.frame import variables_set_by
from storyc.module.guards import variables_read_in
from storyc.module.literals import string_literal
from storyc.module.names import words_of
from storyc.module.read import ModuleFile
from storyc.module.routes import Route, Routes
from storyc.module.sections import question_in
from storyc.module.syntax import names_in, setting, text_of, value_of
from storyc.variables import Comparison, Value, kind_of

# What follows a variable's name in a question about its value.
_VALUED = {
    "number": r"(?: (?:level|score|points?))? (?:(?:at least|at most|above|below|over"
    r"|under|exactly|equal to|(?:more|less|greater|higher|lower) than) )?-?\d"
    r"| (?:greater|higher|lower) than ",
    "boolean": r"(?: flag)? (?:set to )?(?:true|false|set)\?",
    "string": r" (?:(?:set|equal) to |[\"'“])",
}


def variable_faults(
    module: ModuleFile, functions: Mapping[str, Routes], declared: Mapping[str, Value]
) -> Iterator[Finding]:
    """Yield what is wrong with variables. `declared` are the project's defaults."""
    syntax, own = module.parsed.syntax, dict(module.parsed.variables)
    known = {**declared, **own}
    for routes in functions.values() if known else ():
        yield from _asked(module, routes, known)
    if "variable" not in module.text.text or not (calls := variables_read_in(syntax)):
        return
    line = setting(syntax, "VARIABLES")
    # Only running the module could say what computed defaults hold.
    constant = line is None or variables_set_by(line) is not None
    if constant and names_in(syntax).count("VARIABLES") == (line is not None):
        for call, name in calls.items():
            if name not in own:
                message = _unknown(name, known)
                yield finding_at(module, call, Flaw.UNKNOWN_VARIABLE, message)
    defaults = {call: known[name] for call, name in calls.items() if name in known}
    for routes in functions.values():
        yield from _wrong_kinds(module, routes, calls, defaults)
        yield from _contradictions(module, routes)


def _unknown(name: str, known: Mapping[str, Value]) -> str:
    way_out = "Give it a default there, or under [variables] in storyc.toml."
    if name in known:
        way_out = "Run `storyc compile`, which adds it with the project's default."
    elif near := difflib.get_close_matches(name.lower(), known, 1):
        way_out = f"Did you mean {quoted(near[0])}?"
    return f"{quoted(name)} is not in `VARIABLES`, so the game would fail. {way_out}"


def _wrong_kinds(
    module: ModuleFile,
    routes: Routes,
    names: Mapping[cst.CSTNode, str],
    defaults: Mapping[cst.CSTNode, Value],
) -> Iterator[Finding]:
    for left, right in _compared(routes):
        call, other = (left, right) if left in defaults else (right, left)
        value = defaults.get(other, value_of(other))
        if call in defaults and value is not None:
            kind, given = kind_of(defaults[call]), kind_of(value)
            if kind != given:
                message = (
                    f"{quoted(names[call])} is a {kind}, and this compares it with a "
                    f"{given}. Compare it with a {kind}, or change its default."
                )
                yield finding_at(module, other, Flaw.WRONG_KIND, message)


def _compared(routes: Routes) -> Iterator[tuple[cst.CSTNode, cst.CSTNode]]:
    """Yield each two things that a function compares."""
    for node in routes.nodes:
        if isinstance(node, cst.Comparison):
            left = node.left
            for each in node.comparisons:
                right = each.comparator
                if isinstance(right, cst.Tuple | cst.List | cst.Set):
                    yield from ((left, item.value) for item in right.elements)
                else:
                    yield left, right
                left = right


def _asked(
    module: ModuleFile, routes: Routes, known: Mapping[str, Value]
) -> Iterator[Finding]:
    """Find a question that asks the scene for what only the game knows."""
    for call in routes.nodes:
        asked = isinstance(call, cst.Call) and question_in(call, routes.scene or "")
        text = (text_of(asked) or "").lower() if asked else ""
        for name, default in known.items() if text else ():
            for said in {name.lower(), words_of(name).lower()}:
                if said in text and _asks_value(text, said, kind_of(default)):
                    message = (
                        f"this asks the checker about the variable {quoted(name)}, "
                        "which no scene shows and a player can lie about. Test "
                        f"`variable({string_literal(name)})` in its place."
                    )
                    yield finding_at(module, call, Flaw.ASKED_VARIABLE, message)


def _asks_value(question: str, name: str, kind: str) -> bool:
    named = rf"""["'“`]?\b{re.escape(name)}\b["'”`]?"""
    subject = rf"^(?:is|are|was) (?:the |\w+['’]s? )?(?:variable |flag )?{named}"
    return bool(
        re.search(rf"{named} ?[<>=!]=? ?\S|{subject}(?:{_VALUED[kind]})", question)
    )


def _contradictions(module: ModuleFile, routes: Routes) -> Iterator[Finding]:
    for chain in routes.chains:
        for arm in chain.arms:
            if arm.route and arm.test and isinstance(arm.test.guard, Variable):
                name = arm.test.guard.comparison.variable
                if _can_hold(chain.route, name) and not _can_hold(arm.route, name):
                    message = (
                        f"the tests above leave no value of {quoted(name)} for this "
                        "arm. Change them, or their order."
                    )
                    yield finding_at(module, arm.head, Flaw.UNREACHABLE, message)


def _can_hold(route: Route, name: str) -> bool:
    """Whether some value passes all that a route compares one variable with."""
    tests: list[Comparison] = [
        guard.comparison if True in left else guard.comparison.negated
        for guard, left in route.known.items()
        if isinstance(guard, Variable) and len(left) == 1
        if guard.comparison.names == (name,)
    ]
    # An outcome changes only at a constant, so one value from each stretch will do.
    numbers = sorted({0, *(x.value for x in tests if not isinstance(x.value, str))})
    texts = {"", *(x.value for x in tests if isinstance(x.value, str))}
    values: list[Any] = [numbers[0] - 1, *numbers, numbers[-1] + 1]
    values += [(Fraction(a) + Fraction(b)) / 2 for a, b in pairwise(numbers)]
    if len(texts) > 1:
        values += [*texts, *(f"{text}\0" for text in texts)]
    return any(all(x.holds_for({name: v}) is not False for x in tests) for v in values)
