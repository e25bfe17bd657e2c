"""Arms and lines that no scene reaches, or that say the same twice."""

from __future__ import annotations

import ast
from collections.abc import Iterator

from storyc.module.findings import Fault, Finding, quoted
from storyc.review.check.flow import Arm, Chain, Flow
from storyc.review.check.logic import (
    EVERY_ANSWER,
    Answered,
    Test,
    asks_in,
    narrowed,
)
from storyc.review.check.none_as_answer import MEANINGS, is_idle
from storyc.review.check.source import Placed, Source
from storyc.tree import ANSWERS


def branch_faults(source: Source, flow: Flow) -> Iterator[Finding]:
    """Yield what is unreachable, repeated, or tests the wrong question."""
    for chain in flow.chains:
        if chain.place.known is not None:
            mixed_up = list(_wrong_answers(source, chain, flow))
            yield from mixed_up or _dead_arms(source, chain)
    for line in flow.dead:
        yield source.finding(
            line,
            Fault.UNREACHABLE,
            "no scene gets here, as the code above always leaves first. Move this "
            "above the `return`, or delete it.",
        )
    first_said: dict[tuple[str, tuple[Test, ...]], int] = {}
    for said in (*flow.said, *flow.exchanges):
        key = said.text, said.place.tests
        if key in first_said and said.place.known is not None:
            yield source.finding(
                said.literal,
                Fault.REPEATED,
                f"line {first_said[key]} already gives {quoted(said.text)} in the same "
                "scenes. Delete one of them.",
            )
        first_said.setdefault(key, said.literal.lineno)


def _wrong_answers(source: Source, chain: Chain, flow: Flow) -> Iterator[Finding]:
    """Find a pasted `if` that still tests the variable of the one it came from."""
    match chain.above:
        case ast.Assign(targets=[ast.Name(id=name)]) | ast.AnnAssign(
            target=ast.Name(id=name)
        ) if (name in chain.scope.variables):
            own = chain.scope.variables[name]
        case _:
            return
    tests = [arm.test for arm in chain.arms if isinstance(arm.test, Answered)]
    covered = {answer for test in tests if test.ask == own for answer in test.answers}
    used = any(use.id == name for use, _ in flow.names)
    tested_above = {
        ask
        for other in flow.chains
        if other.node.lineno < chain.node.lineno
        for arm in other.arms
        for ask in asks_in(arm.test)
    }
    for arm in chain.arms:
        test = arm.test
        if not arm.head or not isinstance(test, Answered) or test.ask == own:
            continue
        if any(isinstance(node, ast.Call) for node in ast.walk(arm.head)):
            continue
        fills_gap = covered and covered.isdisjoint(test.answers)
        if not used or (fills_gap and test.ask in tested_above):
            yield source.finding(
                arm.head,
                Fault.WRONG_ANSWER,
                f"this tests the answer to {quoted(test.ask.text)}, but the question "
                f"just asked is {quoted(own.text)}. Test `{name}` here.",
            )


def _dead_arms(source: Source, chain: Chain) -> Iterator[Finding]:
    settled = False
    for at, arm in enumerate(chain.arms):
        twins = [each.head for each in chain.arms[:at] if each.test == arm.test]
        if arm.head and twins and twins[0]:
            yield source.finding(
                arm.head,
                Fault.REPEATED,
                f"the arm on line {twins[0].lineno} tests the same, so no scene "
                "reaches this one. Join the two, or test another answer.",
            )
        elif outer := _settled_outside(chain, arm):
            if not settled:
                yield source.finding(
                    chain.node,
                    Fault.UNREACHABLE,
                    f"{outer} Keep only the arm that can be reached, or ask another "
                    "question.",
                )
            settled = True
        elif arm.place.known is None and not _is_precaution(arm):
            yield source.finding(
                _head(source, arm),
                Fault.UNREACHABLE,
                "no answer leads to this arm. Change its condition, or delete it.",
            )


def _settled_outside(chain: Chain, arm: Arm) -> str | None:
    """Say so if the way to this `if` has decided the arm's question already."""
    known, test = chain.place.known, arm.test
    if known is None or not isinstance(test, Answered):
        return None
    left = known.get(test.ask, EVERY_ANSWER)
    dead = narrowed(known, test) is None and not is_idle(arm.body)
    # After early returns, testing for the last answer only makes the code plainer.
    nested = any(
        isinstance(t, Answered) and t.ask == test.ask for t in chain.place.tests
    )
    if not dead and not (nested and len(left) == 1 and left <= test.answers):
        return None
    answers = " or ".join(MEANINGS[answer] for answer in ANSWERS if answer in left)
    return f"the answer to {quoted(test.ask.text)} is always {answers} here."


def _is_precaution(arm: Arm) -> bool:
    return is_idle(arm.body) or isinstance(arm.body[0], ast.Raise | ast.Assert)


def _head(source: Source, arm: Arm) -> Placed:
    return arm.head or source.else_above(arm.body[0])
