"""Faults in chances, chapters and states."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import fields

import libcst as cst

from storyc.guards import CERTAIN, Chance, Guard, InChapters, InState
from storyc.module.findings import Finding, Flaw, finding_at, quoted
from storyc.module.imports import RuntimeImports
from storyc.module.names import ENTRY, NEXT_STATE, TAKES_TURN, VARIABLE
from storyc.module.read import ModuleFile
from storyc.module.routes import (
    Answers,
    Route,
    Routes,
    arguments,
    assigned,
    last_name,
    list_change,
    statements_in,
)
from storyc.module.syntax import name_of, text_of
from storyc.tree import OTHER, UNACTIVATED


def guard_faults(
    module: ModuleFile, functions: Mapping[str, Routes]
) -> Iterator[Finding]:
    """Yield each guard that can never hold, and each state that is never reached."""
    imports = RuntimeImports(module.parsed.syntax)
    calls = [
        (node, name)
        for routes in functions.values()
        for node in routes.nodes
        if isinstance(node, cst.Call)
        and (name := imports.meaning(node.func)) in CERTAIN
    ]
    named: list[tuple[cst.CSTNode, object]] = []
    for call, name in calls:
        parameters = [each.name for each in fields(CERTAIN[name])]
        given = arguments(call, parameters)
        values = [... if "*" in given else _constant(given.get(p)) for p in parameters]
        if name == Chance.function and not _is_share(values[0]):
            message = "a chance is a number from 0 to 1. Write 0.1 for one time in ten."
            yield finding_at(module, call, Flaw.BAD_CHANCE, message)
        elif name == InChapters.function:
            if message := _bad_range(values[0], values[1], module.parsed.chapters):
                yield finding_at(module, call, Flaw.BAD_CHAPTERS, message)
        elif name == InState.function:
            named.append((call, values[0]))
    for routes in functions.values():
        yield from _shut_out_chapters(module, routes)

    entry = functions[ENTRY].function
    decorators = [each.decorator for each in entry.decorators]
    if calls and TAKES_TURN not in [
        imports.meaning(x) or last_name(x) for x in decorators
    ]:
        told = "variables" if calls[0][1] == VARIABLE else "state, chapter or dice"
        message = (
            f"`{calls[0][1]}` on line {module.place(calls[0][0])[0]} never hears of "
            f"the game's {told}. Put `@{TAKES_TURN}` above `{ENTRY}`, "
            "and import it from storyc_runtime."
        )
        yield finding_at(module, entry, Flaw.MISSING_TURN, message)
    if (listed := _states(module)) is None:
        return
    if machine := functions.get(NEXT_STATE):
        named += [(value, text_of(value)) for value, _ in _results(machine)]
        arms = (arm for chain in machine.chains for arm in chain.arms)
        named += [(a.head, s) for a in arms if a.test for s in a.test.guard.states]
        yield from _unreachable_states(module, machine, listed)
    for node, state in named:
        if isinstance(state, str) and state not in listed:
            message = (
                f"{quoted(state)} is not in `STATES`, so a game can never be in it. "
                "Mend its spelling, or add it there."
            )
            yield finding_at(module, node, Flaw.UNKNOWN_STATE, message)


def _states(module: ModuleFile) -> dict[str, cst.CSTNode] | None:
    """Return STATES, each with its place, if it is a constant."""
    lines = statements_in(module.parsed.syntax)
    match [assigned(line)[1] for line in lines if list_change(line)[0] == "STATES"]:
        case [*_, cst.Tuple() | cst.List() as listed]:
            states = {text_of(each.value): each.value for each in listed.elements}
            return None if None in states else {str(k): v for k, v in states.items()}
    return None


def _constant(node: cst.CSTNode | None) -> object:
    """Return a literal's value, or None for no argument. Anything else gives `...`."""
    match node:
        case cst.Integer() | cst.Float():
            return node.evaluated_value
        case cst.UnaryOperation(cst.Minus(), cst.Integer() | cst.Float() as number):
            return -number.evaluated_value
        case None | cst.Name(value="None"):
            return None
    return text_of(node) or ...


def _is_share(value: object) -> bool:
    return value is ... or (isinstance(value, int | float) and 0 <= value <= 1)


def _bad_range(first: object, last: object, chapters: int) -> str:
    if first is ... or last is ...:
        return ""
    if not isinstance(first, int) or not isinstance(last, int | None) or first < 1:
        return "chapters are whole numbers, from 1. Write the first, then the last."
    if last is not None and last < first:
        return (
            f"no chapter lies from {first} to {last}. Write the first, then the last."
        )
    if 0 < chapters < first:
        return f"the last chapter is {chapters}. Start earlier, or raise `CHAPTERS`."
    return ""


def _shut_out_chapters(module: ModuleFile, routes: Routes) -> Iterator[Finding]:
    """Find a range that the arms above it, or around it, leave no chapter of."""
    for chain in routes.chains:
        for at, arm in enumerate(chain.arms):
            if (
                arm.test
                and arm.test.guard.chapter_edges
                and arm.test not in [each.test for each in chain.arms[:at]]
                and _in_some_chapter({arm.test.guard: arm.test.answers})
                and _in_some_chapter(chain.route.known)
                and not (arm.route and _in_some_chapter(arm.route.known))
            ):
                message = (
                    "the tests above leave none of these chapters for this arm. "
                    "Change the ranges, or their order."
                )
                yield finding_at(module, arm.head, Flaw.BAD_CHAPTERS, message)


def _in_some_chapter(known: Mapping[Guard, Answers]) -> bool:
    edges = [None, *(edge for guard in known for edge in guard.chapter_edges)]
    return any(
        all(guard.at_chapter(edge) in {None, *left} for guard, left in known.items())
        for edge in edges
    )


def _results(machine: Routes) -> Sequence[tuple[cst.CSTNode, Route]]:
    """Return each value that `next_state` may return."""

    def values(node: cst.BaseExpression | None) -> list[cst.BaseExpression]:
        if isinstance(node, cst.IfExp):
            return values(node.body) + values(node.orelse)
        return [node] if node else []

    returns = ((x, route) for x, route in machine.lines if isinstance(x, cst.Return))
    return [(value, route) for line, route in returns for value in values(line.value)]


def _unreachable_states(
    module: ModuleFile, machine: Routes, listed: Mapping[str, cst.CSTNode]
) -> Iterator[Finding]:
    reached, waiting = {UNACTIVATED}, [UNACTIVATED]
    while waiting:
        state = waiting.pop()
        for value, route in _results(machine):
            known = route.known.items()
            if name_of(value) == (machine.state or "") or not all(
                guard.at_state(state) in {None, *left} for guard, left in known
            ):
                continue
            if (new := text_of(value)) is None:
                # Only running the code could say where this leads.
                return
            waiting += {new} - reached
            reached.add(new)
    for state, item in listed.items():
        if state not in reached and state != OTHER and not machine.may_leave_unseen:
            message = (
                f"no run of actions leads from {quoted(UNACTIVATED)} to "
                f"{quoted(state)}. Have `{NEXT_STATE}` return it, or delete it."
            )
            yield finding_at(module, item, Flaw.UNREACHABLE_STATE, message)
