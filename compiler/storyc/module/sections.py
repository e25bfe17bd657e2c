"""Read one function of a module as a section. What is not certain becomes Code."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

import libcst as cst

from storyc.module.exchanges import exchange_lines, unshadowed
from storyc.module.gates import read_gate
from storyc.module.guards import read_certain
from storyc.module.literals import read_example
from storyc.module.names import CHECK, as_python_reads, words_of
from storyc.module.parsed import Line, ParsedArm, ParsedNode, ParsedSection
from storyc.module.syntax import (
    assignment,
    lines_of,
    name_of,
    names_in,
    scene_parameter,
    sole,
    source_of,
    split_docstring,
    text_of,
)
from storyc.tree import (
    ANSWERS,
    Answer,
    Branch,
    Code,
    Exchange,
    Guard,
    Question,
    Quote,
    Statement,
)

_ANSWER_NAMED: dict[str | None, Answer] = {str(answer): answer for answer in ANSWERS}


def read_section(
    function: cst.FunctionDef, exchanges: frozenset[str], flags: frozenset[str]
) -> ParsedSection:
    """Read a function. `exchanges` are the names of the runtime's `exchange`."""
    topic, lines = topic_of(function), split_docstring(function)[1]
    scene = scene_parameter(function)
    if scene is None:
        return ParsedSection(topic, function, (as_code(function),))
    mentions = Counter(names_in(function.body))
    body = _read_body(lines, scene, mentions, unshadowed(exchanges, function), flags)
    if body is None:
        body = tuple(as_code(line) for line in lines)
    return ParsedSection(topic, function, body)


def topic_of(function: cst.FunctionDef) -> str:
    """Return a function's docstring, or else its name in words."""
    topic = split_docstring(function)[0]
    words = words_of(as_python_reads(function.name.value))
    return words[:1].upper() + words[1:] if topic is None else topic


def as_code(line: Line) -> ParsedNode:
    """Keep a line without understanding it."""
    return ParsedNode(Code(source_of(line)), (line,))


def _read_body(
    lines: Sequence[Line],
    scene: str,
    mentions: Counter[str],
    exchanges: frozenset[str],
    flags: frozenset[str],
) -> tuple[ParsedNode, ...] | None:
    """Read a body that starts a list, adds to it and returns it."""
    last = sole(lines[-1]) if lines else None
    if not isinstance(last, cst.Return):
        return None
    if len(lines) == 1:
        return _listed(last.value, lines[0], exchanges)
    result = name_of(last.value)
    starts = [at for at, line in enumerate(lines) if assignment(line)[0] == result]
    if result is None or result == scene or not starts:
        return None
    start = starts[0]
    first = _listed(assignment(lines[start])[1], lines[start], exchanges)
    if first is None:
        return None

    shared = {scene, result, CHECK}
    reader = _Reader(scene, result, shared, exchanges, flags)
    added = reader.block(lines[start + 1 : -1])
    if leaked := {name for name, uses in reader.uses.items() if uses < mentions[name]}:
        reader = _Reader(scene, result, shared | leaked, exchanges, flags)
        added = reader.block(lines[start + 1 : -1])
    return (*map(as_code, lines[:start]), *first, *added)


@dataclass(frozen=True)
class _Reader:
    """Reads the blocks of one function."""

    scene: str
    result: str
    shared: set[str]
    """Variables that do more than carry an answer to the `if` below it."""
    exchanges: frozenset[str]
    """The names that mean the runtime's `exchange` here."""
    flags: frozenset[str]
    """The game's variables that are booleans."""
    uses: Counter[str] = field(default_factory=Counter)
    """How many mentions of each variable the branches read so far account for."""

    def block(self, lines: Sequence[Line]) -> tuple[ParsedNode, ...]:
        nodes: list[ParsedNode] = []
        at = 0
        while at < len(lines):
            line = lines[at]
            if branch := self._branch(lines[at : at + 2]):
                nodes.append(branch)
            else:
                added = self._statements(line)
                nodes.extend([as_code(line)] if added is None else added)
            at += len(branch.lines) if branch else 1
        return tuple(nodes)

    def _statements(self, line: Line) -> tuple[ParsedNode, ...] | None:
        match sole(line):
            case cst.Pass() | cst.Expr(value=cst.Ellipsis()):
                return ()
            case cst.AugAssign(target=target, operator=cst.AddAssign(), value=value):
                if name_of(target) == self.result:
                    return _listed(value, line, self.exchanges)
            case cst.Expr(
                value=cst.Call(
                    func=cst.Attribute(value=owner, attr=method),
                    args=[cst.Arg(value=value, keyword=None, star="")],
                )
            ) if (
                name_of(owner) == self.result
            ):
                statement = _statement(value, example_above(line), self.exchanges)
                if method.value == "append" and statement:
                    return (ParsedNode(statement, (line,), value),)
                if method.value == "extend":
                    return _listed(value, line, self.exchanges)
        return None

    def _guard(self, test: cst.BaseExpression) -> Guard | None:
        return read_certain(test, self.flags)

    def _branch(self, lines: Sequence[Line]) -> ParsedNode | None:
        """Read a branch from the first of two lines, or from both."""
        variable: str | None = None
        match lines:
            case [cst.If() as gate, *_] if read := read_gate(
                gate, self._guard, self.block
            ):
                return read
            case [cst.If() as gate, *_]:
                lines, literal = [gate], question_in(tested(gate.test)[0], self.scene)
            case [line, cst.If() as gate]:
                variable, call = assignment(line)
                if variable is None or variable in self.shared:
                    return None
                literal = question_in(call, self.scene)
            case _:
                return None
        text = text_of(literal)
        if text is None or not (clauses := self._clauses(gate, variable, text)):
            return None

        if variable:
            tests = sum(isinstance(clause, cst.If) for clause in clauses.values())
            self.uses[variable] += 1 + tests
        arms = tuple(
            ParsedArm(answer, clause, self.block(lines_of(clause.body)))
            for answer, clause in clauses.items()
        )
        blocks = {arm.answer: tuple(each.node for each in arm.body) for arm in arms}
        branch = Branch(
            Question(text, words_of(variable or "")),
            *(blocks.get(answer, ()) for answer in ANSWERS),
        )
        return ParsedNode(branch, tuple(lines), literal, arms)

    def _clauses(
        self, gate: cst.If, variable: str | None, question: str
    ) -> dict[Answer, cst.If | cst.Else] | None:
        """Sort a chain's clauses by answer, if each takes just one of its own."""
        clauses: dict[Answer, cst.If | cst.Else] = {}
        clause: cst.If | cst.Else | None = gate
        while isinstance(clause, cst.If):
            subject, answer = tested(clause.test)
            if variable:
                same = name_of(subject) == variable
            else:
                same = text_of(question_in(subject, self.scene)) == question
            if not same or answer in clauses:
                return None
            clauses[answer] = clause
            clause = clause.orelse
        if clause is not None:
            left = [answer for answer in ANSWERS if answer not in clauses]
            if len(left) != 1:
                return None
            clauses[left[0]] = clause
        return clauses


def question_in(
    call: cst.BaseExpression | None, about: str
) -> cst.BaseExpression | None:
    """Return the question of `check_scene(about, question)`."""
    match call:
        case cst.Call(
            func=function,
            args=[
                cst.Arg(value=scene, keyword=None | cst.Name(value="scene"), star=""),
                cst.Arg(value=text, keyword=None | cst.Name(value="question"), star=""),
            ],
        ) if (name_of(function), name_of(scene)) == (CHECK, about):
            return text
    return None


def tested(test: cst.BaseExpression) -> tuple[cst.BaseExpression, Answer]:
    """Return what a condition tests, and the one answer that passes it."""
    match test:
        case cst.Comparison(
            left=subject,
            comparisons=[
                cst.ComparisonTarget(operator=cst.Is() | cst.Equal(), comparator=value)
            ],
        ) if (
            name_of(value) in _ANSWER_NAMED
        ):
            return subject, _ANSWER_NAMED[name_of(value)]
    return test, True


def _statement(
    value: cst.BaseExpression, example: Quote | None, exchanges: frozenset[str]
) -> Statement | None:
    if lines := exchange_lines(value, exchanges):
        return Exchange("\n".join(lines), example)
    text = text_of(value)
    return None if text is None else Statement(text, example)


def _listed(
    items: cst.BaseExpression | None, line: Line, exchanges: frozenset[str]
) -> tuple[ParsedNode, ...] | None:
    """Read a list of constant strings and exchanges as statements."""
    if not isinstance(items, cst.List):
        return None
    nodes: list[ParsedNode] = []
    gap = items.lbracket.whitespace_after
    for element in items.elements:
        example = example_above(gap) or (None if nodes else example_above(line))
        statement = _statement(element.value, example, exchanges)
        if statement is None or not isinstance(element, cst.Element):
            return None
        nodes.append(ParsedNode(statement, (line,), element.value))
        if isinstance(element.comma, cst.Comma):
            gap = element.comma.whitespace_after
    return tuple(nodes)


def example_above(holder: cst.CSTNode) -> Quote | None:
    """Return the nearest quote among the comments right above a statement."""
    match holder:
        case cst.SimpleStatementLine(leading_lines=above) | cst.ParenthesizedWhitespace(
            empty_lines=above
        ):
            for line in reversed(above):
                if line.comment is None:
                    break
                if quote := read_example(line.comment.value):
                    return quote
    return None
