"""Read `next_state` as a machine. What is not certain becomes Code."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import libcst as cst

from storyc.guards import Guard, InState, Question, Variable
from storyc.module.gates import read_gate
from storyc.module.guards import read_certain
from storyc.module.parsed import Line, ParsedNode, ParsedSection
from storyc.module.sections import (
    as_code,
    example_above,
    question_in,
    tested,
    topic_of,
)
from storyc.module.syntax import name_of, sole, split_docstring, text_of
from storyc.tree import Transition


def read_machine(function: cst.FunctionDef, flags: frozenset[str]) -> ParsedSection:
    """Read a function that returns new states under tests, and else the old one."""
    lines = split_docstring(function)[1]
    names = machine_parameters(function)
    body = (
        _MachineReader(*names, flags).block(lines[:-1])
        if names
        else (as_code(function),)
    )
    return ParsedSection(topic_of(function), function, body, is_machine=True)


def machine_parameters(function: cst.FunctionDef) -> tuple[str, str] | None:
    """Return what the state and the action are called, if it has the usual form."""
    parameters, lines = function.params, split_docstring(function)[1]
    names = [name_of(each.name) or "" for each in parameters.params]
    last = sole(lines[-1]) if lines else None
    others = parameters.posonly_params or parameters.kwonly_params
    if function.decorators or function.asynchronous or others or len(names) != 3:
        return None
    stays = isinstance(last, cst.Return) and name_of(last.value) == names[0]
    return (names[0], names[2]) if stays else None


@dataclass(frozen=True)
class _MachineReader:
    state: str
    action: str
    flags: frozenset[str]

    def block(self, lines: Sequence[Line]) -> tuple[ParsedNode, ...]:
        return tuple(
            self._node(line) or as_code(line)
            for line in lines
            if not isinstance(sole(line), cst.Pass)
        )

    def _node(self, line: Line) -> ParsedNode | None:
        if isinstance(line, cst.If):
            return read_gate(line, self._guard, self.block)
        match sole(line):
            case cst.Return(value=value) if (state := text_of(value)) is not None:
                move = Transition(state, example_above(line))
                return ParsedNode(move, (line,), value)
        return None

    def _guard(self, test: cst.BaseExpression) -> Guard | None:
        if isinstance(guard := read_certain(test, self.flags), Variable):
            return guard
        match test:
            case cst.Comparison(
                left=left,
                comparisons=[cst.ComparisonTarget(cst.Equal(), comparator=value)],
            ) if (
                name_of(left) == self.state
            ):
                state = text_of(value)
                return None if state is None else InState(state)
        call, answer = tested(test)
        question = text_of(question_in(call, self.action))
        return Question(question) if answer and question is not None else None
