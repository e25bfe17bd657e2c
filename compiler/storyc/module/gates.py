"""Read an `if` whose guards have two outcomes, and spell out `and`, `or` and `elif`."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import reduce
from itertools import islice

import libcst as cst

from storyc.guards import Guard, Variable
from storyc.module.limits import MAX_COMPOUND_GUARDS, MAX_COMPOUND_NODES
from storyc.module.parsed import Line, ParsedArm, ParsedNode
from storyc.module.syntax import lines_of
from storyc.tree import Branch, nodes_of

_Body = tuple[ParsedNode, ...]
_ReadGuard = Callable[[cst.BaseExpression], Guard | None]
_ReadBlock = Callable[[Sequence[Line]], _Body]


def read_gate(
    gate: cst.If, read_guard: _ReadGuard, block: _ReadBlock
) -> ParsedNode | None:
    """Read one guard with at most an `else`, or several if one tests a variable."""
    guard = read_guard(affirmed(gate.test))
    if guard and not _denies(guard) and not isinstance(gate.orelse, cst.If):
        passes = affirmed(gate.test) is gate.test
        arms = (
            ParsedArm(answer, clause, block(lines_of(clause.body)))
            for answer, clause in ((passes, gate), (not passes, gate.orelse))
            if clause
        )
        return _branch(gate, guard, *arms)
    # The tests first, so that no body is read for a chain that is not understood.
    trial = _Compound(gate, read_guard, lambda lines: ())
    if (
        trial.chain(gate) is None
        or len(trial.guards) > MAX_COMPOUND_GUARDS
        or not any(isinstance(each, Variable) for each in trial.guards)
    ):
        return None
    [parsed] = _Compound(gate, read_guard, block).chain(gate) or ()
    too_large = any(islice(nodes_of((parsed.node,)), MAX_COMPOUND_NODES, None))
    return None if too_large else replace(parsed, compound=True)


def affirmed(test: cst.BaseExpression) -> cst.BaseExpression:
    """Return a condition without its leading `not`."""
    match test:
        case cst.UnaryOperation(operator=cst.Not(), expression=inner):
            return inner
    return test


@dataclass(frozen=True)
class _Compound:
    """Turns one `if` into nested branches, in the order that Python tests them."""

    gate: cst.If
    read_guard: _ReadGuard
    block: _ReadBlock
    guards: list[Guard] = field(default_factory=list)

    def chain(self, clause: cst.If | cst.Else | None) -> _Body | None:
        if clause is None:
            return ()
        body = self.block(lines_of(clause.body))
        if isinstance(clause, cst.Else):
            return body
        return self._test(clause, clause.test, body, self.chain(clause.orelse))

    def _test(
        self,
        clause: cst.If,
        test: cst.BaseExpression,
        yes: _Body | None,
        no: _Body | None,
    ) -> _Body | None:
        if yes is None or no is None or len(self.guards) > MAX_COMPOUND_GUARDS:
            return None
        match _spelt_out(test):
            case cst.UnaryOperation(cst.Not(), inner):
                return self._test(clause, inner, no, yes)
            case cst.BooleanOperation(left, cst.And(), right):
                return self._test(clause, left, self._test(clause, right, yes, no), no)
            case cst.BooleanOperation(left, cst.Or(), right):
                return self._test(clause, left, yes, self._test(clause, right, yes, no))
            case simple if guard := self.read_guard(simple):
                self.guards.append(guard)
                if isinstance(guard, Variable) and _denies(guard):
                    guard, yes, no = Variable(guard.comparison.negated), no, yes
                arms = ParsedArm(True, clause, yes), ParsedArm(False, clause, no)
                return (_branch(self.gate, guard, *arms),)
        return None


def _spelt_out(test: cst.BaseExpression) -> cst.BaseExpression:
    """Return `a < b < c` as an `and`, and `a in (b, c)` as an `or`."""

    def compared(left: cst.BaseExpression, *to: cst.ComparisonTarget) -> cst.Comparison:
        return cst.Comparison(left, to)

    match test:
        case cst.Comparison(left, [first, *rest]) if rest:
            parts = compared(left, first), compared(first.comparator, *rest)
            return cst.BooleanOperation(parts[0], cst.And(), parts[1])
        case cst.Comparison(
            left,
            [
                cst.ComparisonTarget(
                    cst.In() | cst.NotIn() as operator,
                    cst.Tuple(items) | cst.List(items) | cst.Set(items),
                )
            ],
        ) if 0 < len(items) <= MAX_COMPOUND_GUARDS and all(
            isinstance(each, cst.Element) for each in items
        ):
            equals: list[cst.BaseExpression] = [
                compared(left, cst.ComparisonTarget(cst.Equal(), each.value))
                for each in items
            ]
            either = reduce(lambda a, b: cst.BooleanOperation(a, cst.Or(), b), equals)
            listed = isinstance(operator, cst.In)
            return either if listed else cst.UnaryOperation(cst.Not(), either)
    return test


def _denies(guard: Guard) -> bool:
    return isinstance(guard, Variable) and guard.comparison.truth is False


def _branch(gate: cst.If, guard: Guard, *arms: ParsedArm) -> ParsedNode:
    blocks = {arm.answer: tuple(each.node for each in arm.body) for arm in arms}
    branch = Branch(guard, blocks.get(True, ()), blocks.get(False, ()))
    return ParsedNode(branch, (gate,), None, arms)
