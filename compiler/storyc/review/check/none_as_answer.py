"""Conditions that take the checker's "cannot tell" for a yes or a no."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

import libcst as cst

from storyc.guards import Answer, Guard, Question
from storyc.module.findings import Finding, Fix, Flaw, finding_at, quoted
from storyc.module.read import ModuleFile
from storyc.module.routes import Answers, AnswerTest, Chain, Routes, statements_in
from storyc.module.syntax import text_of, walk
from storyc.tree import ANSWERS

MEANINGS: dict[Answer, str] = {True: "yes", False: "no", None: '"cannot tell"'}


def lumped_answers(module: ModuleFile, routes: Routes) -> Iterator[Finding]:
    """Yield each condition and each `else` that treats two answers as one."""
    told: set[tuple[int, Guard]] = set()
    for test, route, chain in routes.comparisons:
        lump = _lump(test, route.left(test.guard))
        if len(lump) < 2 or None not in lump:
            continue
        # Answers that pass the condition never get to the arms below it.
        onward: list[cst.CSTNode] = [
            arm.clause.body if lump <= test.answers else arm.clause
            for arm in (chain.arms if chain else ())
            if test.node in walk(arm.head if lump <= test.answers else arm.clause)
        ]
        if not _told_apart(routes, onward, test.guard, lump, test.node):
            told.add((id(chain), test.guard))
            yield _in_condition(module, test, chain, lump)
    for chain in routes.chains:
        last = chain.arms[-1]
        if isinstance(last.clause, cst.If) or not last.route or is_idle(last.clause):
            continue
        for guard in dict.fromkeys(arm.test.guard for arm in chain.arms if arm.test):
            lump = last.route.left(guard)
            if (
                isinstance(guard, Question)
                and len(lump) == 2
                and (id(chain), guard) not in told
                and not _told_apart(routes, [last.clause], guard, lump)
            ):
                one, other = (answer for answer in ANSWERS if answer in lump)
                message = (
                    f"this `else` covers both {MEANINGS[one]} and {MEANINGS[other]} to "
                    f"{quoted(guard.text)}. Test `is {one}` and `is {other}`, each in "
                    "an arm of its own."
                )
                yield finding_at(module, last.clause, Flaw.LUMPED_ANSWERS, message)


def _lump(test: AnswerTest, possible: Answers) -> Answers:
    """Return the answers that a condition treats alike without naming them."""
    if not isinstance(test.node, cst.Comparison):
        return possible - {True}
    # Whoever lists the answers, as in `in (False, None)`, means it.
    listed = isinstance(test.node.comparisons[0].operator, cst.In | cst.NotIn)
    return frozenset() if listed else possible & test.answers


def _told_apart(
    routes: Routes,
    code: Iterable[cst.CSTNode],
    guard: Guard,
    lump: Answers,
    besides: cst.CSTNode | None = None,
) -> bool:
    """Whether a condition in this code parts the answers, or unfollowed code may."""
    inside = {node for each in code for node in walk(each)}
    return bool(routes.tangled.get(guard, set()) - {besides}) or any(
        test.node in inside and test.guard == guard and len(test.answers & lump) == 1
        for test, _, _ in routes.comparisons
    )


def _in_condition(
    module: ModuleFile, test: AnswerTest, chain: Chain | None, lump: Answers
) -> Finding:
    meant = MEANINGS[next(answer for answer in ANSWERS if answer in lump)]
    what = f'this takes "cannot tell" for a {meant} to {quoted(test.guard.text)}'
    way_out = "Test `is True`, `is False` and `is None`, each in an arm of its own."
    last = chain.arms[-1].clause if chain else None
    fix = None
    # With `not` or `else`, only the writer knows what an unsure checker should give.
    if test.answers == {True} and last and (isinstance(last, cst.If) or is_idle(last)):
        end = module.span(test.node)[1]
        fix = Fix(end, end, " is True", "added `is True`.")
        way_out = "Write `is True`, and add an `is None` arm if it needs one."
    message = f"{what}. {way_out}"
    return finding_at(module, test.node, Flaw.LUMPED_ANSWERS, message, fix)


def is_idle(clause: cst.If | cst.Else) -> bool:
    """Whether an arm does nothing."""
    return all(
        isinstance(line, cst.Pass)
        or (
            isinstance(line, cst.Expr)
            and (isinstance(line.value, cst.Ellipsis) or text_of(line.value))
        )
        for line in statements_in(clause.body)
    )
