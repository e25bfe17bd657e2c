"""Conditions that take the checker's "cannot tell" for a yes or a no."""

from __future__ import annotations

import ast
from collections.abc import Iterator, Sequence

from storyc.module.findings import Fault, Finding, Fix, quoted
from storyc.review.check.expressions import Scope, conditions_in
from storyc.review.check.flow import Chain, Flow
from storyc.review.check.logic import (
    ALWAYS,
    EVERY_ANSWER,
    Answered,
    Ask,
    Known,
    asks_in,
    narrowed,
    negated,
)
from storyc.review.check.source import Source
from storyc.tree import ANSWERS, Answer

MEANINGS: dict[Answer, str] = {True: "yes", False: "no", None: '"cannot tell"'}


def lumped_answers(source: Source, flow: Flow) -> Iterator[Finding]:
    """Yield each condition and each `else` that treats two answers as one."""
    told: set[tuple[ast.stmt, Ask]] = set()
    seen: set[ast.expr] = set()
    for condition, line, place, scope in flow.conditions:
        for part, denied, known in _parts(condition, False, place.known, scope):
            if part in seen:
                continue
            seen.add(part)
            test = scope.test(part)
            if known is None or not isinstance(test, Answered):
                continue
            possible = known.get(test.ask, EVERY_ANSWER)
            if isinstance(part, ast.Compare):
                # Whoever lists the answers, as in `in (False, None)`, means it.
                listed = isinstance(part.ops[0], ast.In | ast.NotIn)
                lump = possible - test.answers if denied else possible & test.answers
                if listed or None not in lump:
                    continue
            else:
                lump = possible - {True}
            if len(lump) < 2:
                continue
            # Answers that pass the condition never get to the arms below it.
            passing = denied or isinstance(part, ast.Compare)
            onward = _arm_of(part, line) if passing else line
            if not _told_apart([onward], test.ask, lump, scope, part):
                told.add((line, test.ask))
                yield _in_condition(source, part, line, test.ask, lump)
    for chain in flow.chains:
        yield from _in_else(source, chain, told)


def _parts(
    node: ast.expr, denied: bool, known: Known | None, scope: Scope
) -> Iterator[tuple[ast.expr, bool, Known | None]]:
    """Yield the simple parts of a condition, with what is known as each is tried."""
    match node:
        case ast.UnaryOp(op=ast.Not(), operand=operand):
            yield from _parts(operand, not denied, known, scope)
        case ast.BoolOp(op=op, values=values):
            for value in values:
                yield from _parts(value, denied, known, scope)
                test = scope.test(value)
                goes_on = test if isinstance(op, ast.And) else negated(test)
                known = narrowed(known, goes_on)
        case _:
            yield node, denied, known


def _arm_of(part: ast.expr, line: ast.stmt) -> ast.stmt:
    """Return the arm whose condition has this part, cut off from the others."""
    for node in ast.walk(line):
        if isinstance(node, ast.If) and part in ast.walk(node.test):
            return ast.If(node.test, node.body, [])
    return line


def _told_apart(
    lines: Sequence[ast.stmt],
    ask: Ask,
    lump: frozenset[Answer],
    scope: Scope,
    besides: ast.expr | None = None,
) -> bool:
    """Whether some other condition in these lines parts the lumped answers."""
    tests = (
        scope.test(part)
        for line in lines
        for node in ast.walk(line)
        for condition in conditions_in(node)
        for part, _, _ in _parts(condition, False, None, scope)
        if part is not besides
    )
    return any(
        isinstance(test, Answered) and test.ask == ask and len(test.answers & lump) == 1
        for test in tests
    )


def _in_condition(
    source: Source,
    part: ast.expr,
    line: ast.stmt,
    ask: Ask,
    lump: frozenset[Answer],
) -> Finding:
    meant = next(answer for answer in ANSWERS if answer in lump)
    what = f'this takes "cannot tell" for a {MEANINGS[meant]} to {quoted(ask.text)}'
    way_out = "Test `is True`, `is False` and `is None`, each in an arm of its own."
    fix = None
    # With `not` or `else`, only the writer knows what an unsure checker should give.
    if isinstance(part, ast.Name | ast.Call) and _only_when_true(part, line):
        end = source.span(part)[1]
        fix = Fix(end, end, " is True", "added `is True`.")
        way_out = "Write `is True`, and add an `is None` arm if it needs one."
    return source.finding(part, Fault.LUMPED_ANSWERS, f"{what}. {way_out}", fix)


def _only_when_true(part: ast.expr, line: ast.stmt) -> bool:
    def is_plain_part(test: ast.expr) -> bool:
        inner = test.values if isinstance(test, ast.BoolOp) else []
        return test is part or any(map(is_plain_part, inner))

    found, rest = False, [line]
    while len(rest) == 1 and isinstance(rest[0], ast.If):
        found, rest = found or is_plain_part(rest[0].test), rest[0].orelse
    return found and is_idle(rest)


def _in_else(
    source: Source, chain: Chain, told: set[tuple[ast.stmt, Ask]]
) -> Iterator[Finding]:
    *tested, last = chain.arms
    if last.test != ALWAYS or last.place.known is None or is_idle(last.body):
        return
    for ask in dict.fromkeys(ask for arm in tested for ask in asks_in(arm.test)):
        lump = last.place.known.get(ask, EVERY_ANSWER)
        if (
            len(lump) == 2
            and (chain.node, ask) not in told
            and not _told_apart(last.body, ask, lump, chain.scope)
        ):
            first, second = (answer for answer in ANSWERS if answer in lump)
            yield source.finding(
                last.head or source.else_above(last.body[0]),
                Fault.LUMPED_ANSWERS,
                f"this `else` covers both {MEANINGS[first]} and {MEANINGS[second]} to "
                f"{quoted(ask.text)}. Test `is {first}` and `is {second}`, each in an "
                "arm of its own.",
            )


def is_idle(lines: Sequence[ast.stmt]) -> bool:
    """Whether these lines do nothing."""
    return all(
        isinstance(line, ast.Pass)
        or (isinstance(line, ast.Expr) and isinstance(line.value, ast.Constant))
        for line in lines
    )
