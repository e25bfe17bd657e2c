"""Faults in chances, chapters and states."""

from __future__ import annotations

import ast
from collections.abc import Iterator, Mapping
from functools import partial

from storyc.module.findings import Fault, Finding, quoted
from storyc.module.frame import states_set_by
from storyc.module.names import (
    CHANCE,
    ENTRY,
    IN_CHAPTERS,
    IN_STATE,
    NEXT_STATE,
    TAKES_TURN,
)
from storyc.review.check.expressions import Imports, constant
from storyc.review.check.flow import Flow
from storyc.review.check.logic import AllOf, Test, guards_in, may_pass
from storyc.review.check.source import Placed, Source
from storyc.tree import OTHER, UNACTIVATED, Certain, InChapters, InState


def guard_faults(source: Source, flows: Mapping[str, Flow]) -> Iterator[Finding]:
    """Yield each guard that can never hold, and each state that is never reached."""
    imports = Imports(source.python)
    calls = [
        (node, *call)
        for node in ast.walk(source.python)
        if isinstance(node, ast.Call) and (call := imports.guard_call(node))
    ]
    listed, chapters = _constants(source.python)
    named: list[tuple[Placed, object]] = []
    for node, function, values in calls:
        if function == CHANCE:
            yield from _bad_chance(source, node, values[0])
        elif function == IN_CHAPTERS:
            yield from _bad_chapters(source, node, values[0], values[1], chapters)
        elif function == IN_STATE:
            named.append((node, values[0]))
    for flow in flows.values():
        yield from _shut_out_chapters(source, flow)

    entry = flows[ENTRY].function
    if calls and TAKES_TURN not in map(imports.name_of, entry.decorator_list):
        yield source.finding(
            entry,
            Fault.MISSING_TURN,
            f"`{calls[0][1]}` on line {calls[0][0].lineno} never hears of the game's "
            f"state, chapter or dice. Put `@{TAKES_TURN}` above `{ENTRY}`, and import "
            "it from storyc_runtime.",
        )
    if listed is None:
        return
    if machine := flows.get(NEXT_STATE):
        named += [(value, constant(value)) for value, _ in machine.results]
        named += [
            (arm.head, guard.state)
            for chain in machine.chains
            for arm in chain.arms
            for guard in guards_in(arm.test)
            if arm.head and isinstance(guard, InState)
        ]
        yield from _unreachable_states(source, machine, listed)
    for place, state in named:
        if isinstance(state, str) and state not in listed:
            yield source.finding(
                place,
                Fault.UNKNOWN_STATE,
                f"{quoted(state)} is not in `STATES`, so a game can never be in it. "
                "Mend its spelling, or add it there.",
            )


def _constants(python: ast.Module) -> tuple[dict[str, ast.expr] | None, int]:
    """Return STATES, each with its place, and CHAPTERS, where they are constants."""
    states, chapters = None, 0
    for node in python.body:
        match node:
            case ast.Assign(
                value=ast.Tuple(elts=items) | ast.List(elts=items)
            ) if names := states_set_by(node):
                states = dict(zip(names, items, strict=True))
            case ast.AugAssign(target=ast.Name(id="STATES")):
                states = None
            case ast.Assign(
                targets=[ast.Name(id="CHAPTERS")], value=ast.Constant(value=int(count))
            ):
                chapters = count
    return states, chapters


def _bad_chance(source: Source, call: ast.Call, share: object) -> Iterator[Finding]:
    if share is ... or (isinstance(share, int | float) and 0 <= share <= 1):
        return
    yield source.finding(
        call,
        Fault.BAD_CHANCE,
        "a chance is a number from 0 to 1. Write 0.1 for one time in ten.",
    )


def _bad_chapters(
    source: Source, call: ast.Call, first: object, last: object, chapters: int
) -> Iterator[Finding]:
    if first is ... or last is ...:
        return
    if not isinstance(first, int) or not isinstance(last, int | None) or first < 1:
        what = "chapters are whole numbers, from 1. Write the first, then the last."
    elif last is not None and last < first:
        what = (
            f"no chapter lies from {first} to {last}. Write the first, then the last."
        )
    elif 0 < chapters < first:
        what = f"the last chapter is {chapters}. Start earlier, or raise `CHAPTERS`."
    else:
        return
    yield source.finding(call, Fault.BAD_CHAPTERS, what)


def _shut_out_chapters(source: Source, flow: Flow) -> Iterator[Finding]:
    """Find a range that the arms above it, or around it, leave no chapter of."""
    for chain in flow.chains:
        for at, arm in enumerate(chain.arms):
            ranges = [g for g in guards_in(arm.test) if isinstance(g, InChapters)]
            repeats = arm.test in [each.test for each in chain.arms[:at]]
            if (
                arm.head
                and ranges
                and not repeats
                and _in_some_chapter(arm.test)
                and _in_some_chapter(AllOf(chain.place.tests))
                and not _in_some_chapter(AllOf(arm.place.tests))
            ):
                yield source.finding(
                    arm.head,
                    Fault.BAD_CHAPTERS,
                    "the tests above leave none of these chapters for this arm. "
                    "Change the ranges, or their order.",
                )


def _in_some_chapter(test: Test) -> bool:
    # Nothing changes between one edge of a range and the next. 0 is "none given".
    edges = {0}
    for guard in guards_in(test):
        if isinstance(guard, InChapters):
            edges |= {guard.first, (guard.last or 0) + 1}
    return any(may_pass(test, partial(_in_chapter, edge)) for edge in edges)


def _in_chapter(chapter: int, guard: Certain) -> bool | None:
    if not isinstance(guard, InChapters):
        return None
    return guard.first <= chapter and (guard.last is None or chapter <= guard.last)


def _in_state(state: str, guard: Certain) -> bool | None:
    return guard.state == state if isinstance(guard, InState) else None


def _unreachable_states(
    source: Source, machine: Flow, listed: Mapping[str, ast.expr]
) -> Iterator[Finding]:
    reached, waiting = {UNACTIVATED}, [UNACTIVATED]
    while waiting:
        holds = partial(_in_state, waiting.pop())
        for value, place in machine.results:
            stays = isinstance(value, ast.Name) and value.id == machine.state
            if stays or not may_pass(AllOf(place.tests), holds):
                continue
            new = constant(value)
            if not isinstance(new, str):
                # Only running the code could say where this leads.
                return
            waiting += {new} - reached
            reached.add(new)
    for state, item in listed.items():
        if state not in reached and state != OTHER:
            yield source.finding(
                item,
                Fault.UNREACHABLE_STATE,
                f"no run of actions leads from {quoted(UNACTIVATED)} to "
                f"{quoted(state)}. Have `{NEXT_STATE}` return it, or delete it.",
            )
