"""Arms and lines that no scene reaches, or that say the same twice."""

from __future__ import annotations

from collections.abc import Iterator

import libcst as cst

from storyc.guards import Question
from storyc.module.findings import Finding, Flaw, finding_at, quoted
from storyc.module.read import ModuleFile
from storyc.module.routes import Arm, Chain, Routes, Said, statements_in
from storyc.module.syntax import walk
from storyc.review.check.none_as_answer import MEANINGS, is_idle
from storyc.tree import ANSWERS


def branch_faults(module: ModuleFile, routes: Routes) -> Iterator[Finding]:
    """Yield what is unreachable, repeated, or tests the wrong question."""
    for at, chain in enumerate(routes.chains):
        mixed_up = list(_wrong_answers(module, routes, at))
        yield from mixed_up or _dead_arms(module, chain)
    for line in routes.dead:
        message = (
            "no scene gets here, as the code above always leaves first. Move this "
            "above the `return`, or delete it."
        )
        yield finding_at(module, line, Flaw.UNREACHABLE, message)
    firsts: dict[tuple[str, object], Said] = {}
    for said in routes.said:
        scenes = frozenset(said.route.known.items()) if said.route.exact else said.route
        if (first := firsts.setdefault((said.text, scenes), said)) is not said:
            message = (
                f"line {module.place(first.literal)[0]} already gives "
                f"{quoted(said.text)} in the same scenes. Delete one of them."
            )
            yield finding_at(module, said.literal, Flaw.REPEATED, message)


def _wrong_answers(module: ModuleFile, routes: Routes, at: int) -> Iterator[Finding]:
    """Find a pasted `if` that still tests the variable of the one it came from."""
    chain = routes.chains[at]
    if not chain.just_asked:
        return
    name, own = chain.just_asked
    tests = [(arm.head, arm.test) for arm in chain.arms if arm.test]
    covered = {each for _, test in tests if test.guard == own for each in test.answers}
    for head, test in tests:
        if test.guard == own or any(isinstance(n, cst.Call) for n in walk(head)):
            continue
        above = (arm.test for other in routes.chains[:at] for arm in other.arms)
        tested_above = any(each and each.guard == test.guard for each in above)
        fills_gap = covered and covered.isdisjoint(test.answers) and tested_above
        if isinstance(test.guard, Question) and (routes.names[name] == 1 or fills_gap):
            message = (
                f"this tests the answer to {quoted(test.guard.text)}, but the question "
                f"just asked is {quoted(own.text)}. Test `{name}` here."
            )
            yield finding_at(module, head, Flaw.WRONG_ANSWER, message)


def _dead_arms(module: ModuleFile, chain: Chain) -> Iterator[Finding]:
    settled = False
    for at, arm in enumerate(chain.arms):
        twins = [each for each in chain.arms[:at] if arm.test and each.test == arm.test]
        if twins:
            message = (
                f"the arm on line {module.place(twins[0].head)[0]} tests the same, so "
                "no scene reaches this one. Join the two, or test another answer."
            )
            yield finding_at(module, arm.head, Flaw.REPEATED, message)
        elif outer := _settled_outside(chain, arm):
            if not settled:
                message = (
                    f"{outer} Keep only the arm that can be reached, or ask another "
                    "question."
                )
                gate = chain.arms[0].clause
                yield finding_at(module, gate, Flaw.UNREACHABLE, message)
            settled = True
        elif arm.route is None and not _is_excused(arm):
            message = "no answer leads to this arm. Change its condition, or delete it."
            yield finding_at(module, arm.head, Flaw.UNREACHABLE, message)


def _settled_outside(chain: Chain, arm: Arm) -> str | None:
    """Say so if the way to this `if` has decided the arm's question already."""
    test = arm.test
    if test is None or not isinstance(test.guard, Question):
        return None
    left = chain.route.left(test.guard)
    dead = left.isdisjoint(test.answers) and not is_idle(arm.clause)
    # After early returns, testing for the last answer only makes the code plainer.
    nested = test.guard in chain.route.around
    if not dead and not (nested and len(left) == 1 and left <= test.answers):
        return None
    answers = " or ".join(MEANINGS[answer] for answer in ANSWERS if answer in left)
    return f"the answer to {quoted(test.guard.text)} is always {answers} here."


def _is_excused(arm: Arm) -> bool:
    """Whether a dead arm is a precaution, or falls under `bad-chapters`."""
    first = statements_in(arm.clause.body)[0]
    by_chapter = bool(arm.test and arm.test.guard.chapter_edges)
    return (
        by_chapter or is_idle(arm.clause) or isinstance(first, cst.Raise | cst.Assert)
    )
