"""Where each part of an edited module stands in its text."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

import libcst as cst

from storyc.module.gates import affirmed
from storyc.module.machine import machine_parameters
from storyc.module.merge.items import BODY, Item
from storyc.module.merge.nesting import called_sections, unwrapped
from storyc.module.names import as_python_reads
from storyc.module.parsed import (
    Line,
    ParsedArm,
    ParsedModule,
    ParsedNode,
    ParsedSection,
)
from storyc.module.read import ModuleFile
from storyc.module.sections import as_code
from storyc.module.sidecar import Conditions
from storyc.module.syntax import (
    assignment,
    lines_of,
    name_of,
    scene_parameter,
    sole,
    split_docstring,
    walk,
)
from storyc.module.text import ModuleText, Span
from storyc.tree import Answer, Branch, Statement

_COMMA = re.compile(r"(?:(?:\s|#[^\r\n]*[\r\n])*,)?[ \t]*")
_LINE_END = re.compile(r"(?:#[^\r\n]*)?(?:\r\n?|\n)")


@dataclass(frozen=True)
class Spot:
    """An item's place."""

    line: int
    span: Span
    """All that goes if the item goes, with the comments right above it."""
    after: int
    """Where a new line can follow it."""
    alone: bool = True
    """Whether it has its lines to itself: not in a list, nor behind a colon."""
    listed: bool = False
    literals: tuple[Span, ...] = ()
    name: str = ""
    """A section's function, or a gate's variable."""
    mentions: tuple[Span, ...] = ()
    """Where a gate's variable is written."""
    test: Span | None = None
    """The whole condition of a gate that has only an `if` and an `else`."""


@dataclass(frozen=True)
class Room:
    """An arm or a section's body, as a place for new lines."""

    start: int
    indent: str
    inline: Span | None = None
    """The gap behind the colon, in `if x: y`."""
    filler: Span | None = None
    """A lone `pass`, with its line."""
    padded: bool = False
    """Whether it holds a line that is no item, and so can never be left empty."""


@dataclass(frozen=True)
class Function:
    """What a section's function calls things."""

    scene: str
    result: str
    """Empty if the function does not build a list that we can add to."""
    reshaped: bool
    """Whether it has further parameters, a longer docstring or an `if` around it."""


@dataclass
class Layout:
    """The items of a parsed module, and their places."""

    file: ModuleFile
    learned: Item | None = None
    """The last compile, by which a section is known inside the writer's code."""
    called: set[Item] = field(default_factory=set)
    """The sections that another function calls, and the entry does not."""
    lines: dict[Item, Sequence[Line]] = field(default_factory=dict)
    spots: dict[Item, Spot] = field(default_factory=dict)
    rooms: dict[tuple[Item, Answer], Room] = field(default_factory=dict)
    functions: dict[Item, Function] = field(default_factory=dict)
    root: Item = field(init=False)

    def __post_init__(self) -> None:
        module = self.module
        sections = {each.function: each for each in module.sections}
        sections.pop(module.entry, None)
        body = tuple(
            self._machine(section) if section.is_machine else self._section(section)
            for section in sections.values()
        )
        inner = called_sections(module, self.learned) if self.learned else []
        called = tuple(map(self._section, inner))
        self.called.update(called)
        self.root = Item(module.character, arms={BODY: body + called})
        self.spots[self.root] = self._function_spot(module.entry)

    @property
    def source(self) -> ModuleText:
        return self.file.text

    @property
    def module(self) -> ParsedModule:
        return self.file.parsed

    def code_in(self, item: Item) -> list[cst.CSTNode]:
        """Return every node of an item's lines."""
        return [node for line in self.lines[item] for node in walk(line)]

    def _function_spot(self, function: cst.FunctionDef) -> Spot:
        first, last = self.file.lines(function)
        end = self.source.with_comments_below(last, "")
        start = self.source.offset(first)
        while self.source.is_comment(first - 1) and not self.source.indent(first - 1):
            first -= 1
        line, name = self.source.line_of(start), as_python_reads(function.name.value)
        return Spot(line, (self.source.offset(first), end), end, name=name)

    def _machine(self, section: ParsedSection) -> Item:
        function = section.function
        body = self._block(section.body, section.topic, ())
        item = Item(section.section, section.topic, (), {BODY: body})
        self.spots[item], self.lines[item] = self._function_spot(function), [function]
        state, action = machine_parameters(function) or ("", "")
        top, lines = lines_of(function.body)[0], split_docstring(function)[1]
        documented = top not in lines and len(set(self.file.lines(top))) > 1
        self.functions[item] = Function(action, state, documented)
        if state:
            first = self.file.lines(lines[0])[0]
            start = self.source.with_comments_above(first)
            self.rooms[item, BODY] = Room(start, self.source.indent(first), padded=True)
        return item

    def _section(self, section: ParsedSection) -> Item:
        function = section.function
        lines = split_docstring(function)[1]
        scene = scene_parameter(function)
        last = sole(lines[-1]) if lines else None
        result = name_of(last.value) if isinstance(last, cst.Return) else None
        starts = [line for line in lines if result and assignment(line)[0] == result]
        understood = not any(lines[-1] in node.lines for node in section.body if lines)
        if not (scene and result and starts and understood):
            result = ""

        learned = self.learned if result else None
        wrapper = unwrapped(self.module, section, learned) if learned else None
        body = self._block((wrapper or section).body, section.topic, ())
        item = Item(section.section, section.topic, (), {BODY: body})
        self.spots[item], self.lines[item] = self._function_spot(function), [function]
        top = lines_of(function.body)[0]
        documented = top not in lines and len(set(self.file.lines(top))) > 1
        plain = len(function.params.params) == 1 and not function.params.kwonly_params
        reshaped = documented or not plain or bool(wrapper)
        self.functions[item] = Function(scene or "", result, reshaped)
        if wrapper:
            self.rooms[item, BODY] = self._room(wrapper)
        elif result:
            first, end = self.file.lines(starts[0])
            start, indent = self.source.offset(end + 1), self.source.indent(first)
            self.rooms[item, BODY] = Room(start, indent, padded=True)
        return item

    def _block(
        self, nodes: Sequence[ParsedNode], topic: str, when: Conditions
    ) -> tuple[Item, ...]:
        items = []
        floor = 0
        for parsed in (as_code(x.lines[0]) if x.compound else x for x in nodes):
            arms = {}
            if isinstance(parsed.node, Branch):
                for arm in parsed.arms:
                    inside = (*when, (parsed.node.guard.text, arm.answer))
                    arms[arm.answer] = self._block(arm.body, topic, inside)
            item = Item(parsed.node, topic, when, arms)
            self.spots[item], self.lines[item] = self._spot(parsed, floor), parsed.lines
            self.rooms |= {(item, arm.answer): self._room(arm) for arm in parsed.arms}
            floor = self.spots[item].span[1]
            items.append(item)
        return tuple(items)

    def _spot(self, parsed: ParsedNode, floor: int) -> Spot:
        source, line = self.source, parsed.lines[0]
        first, last = self.file.lines(line)[0], self.file.lines(parsed.lines[-1])[1]
        end = source.offset(last + 1)
        if isinstance(parsed.lines[-1], cst.BaseCompoundStatement):
            end = source.with_comments_below(last, source.indent(first))
        span = source.with_comments_above(first, floor), end
        literals = self._literals(parsed.literal) if parsed.literal else ()
        if parsed.arms:
            return self._gate_spot(parsed, first, span)
        is_statement = isinstance(parsed.node, Statement)
        if is_statement and parsed.literal and not _is_appended(parsed):
            return self._listed_spot(parsed.literal, end)
        if isinstance(line, cst.SimpleStatementSuite):
            return Spot(
                first, (self.file.span(line)[0], end), end, False, False, literals
            )
        return Spot(first, span, end, literals=literals)

    def _literals(self, literal: cst.BaseExpression) -> tuple[Span, ...]:
        if isinstance(literal, cst.Call):
            return tuple(self.file.span(line.value) for line in literal.args)
        return (self.file.span(literal),)

    def _gate_spot(self, parsed: ParsedNode, line: int, span: Span) -> Spot:
        tests = [a.clause.test for a in parsed.arms if isinstance(a.clause, cst.If)]
        if parsed.literal is None:
            return Spot(line, span, span[1], test=self.file.span(affirmed(tests[0])))
        subjects = [t.left if isinstance(t, cst.Comparison) else t for t in tests]
        name = assignment(parsed.lines[0])[0]
        if name is None:
            calls = (cst.ensure_type(subject, cst.Call) for subject in subjects)
            literals = tuple(self.file.span(call.args[1].value) for call in calls)
            return Spot(line, span, span[1], literals=literals)
        match sole(parsed.lines[0]):
            case cst.Assign(targets=[cst.AssignTarget(target=target)]) | cst.AnnAssign(
                target=target
            ):
                subjects.append(target)
        return Spot(
            line,
            span,
            span[1],
            literals=(self.file.span(parsed.literal),),
            name=name,
            mentions=tuple(map(self.file.span, subjects)),
        )

    def _listed_spot(self, literal: cst.BaseExpression, after: int) -> Spot:
        source = self.source
        start = self.file.span(literal.lpar[0] if literal.lpar else literal)[0]
        end = self.file.span(literal.rpar[-1] if literal.rpar else literal)[1]
        if comma := _COMMA.match(source.text, end):
            end = comma.end()
        line = source.line_of(start)
        rest = _LINE_END.match(source.text, end)
        if rest and not source.text[source.offset(line) : start].strip():
            start, end = source.with_comments_above(line), rest.end()
        return Spot(line, (start, end), after, False, True, self._literals(literal))

    def _room(self, arm: ParsedArm) -> Room:
        source, suite = self.source, arm.clause.body
        lines = lines_of(suite)
        first, last = self.file.lines(lines[0])
        start, end = self.file.span(lines[0])[0], source.offset(last + 1)
        used = {line for node in arm.body for line in node.lines}
        padded = not used.issuperset(lines)
        idle = len(lines) == 1 and padded and not source.comments(start, end)
        if isinstance(suite, cst.SimpleStatementSuite):
            gap = start - len(suite.leading_whitespace.value), start
            indent = source.indent(self.file.lines(arm.clause)[0])
            indent += self.module.syntax.default_indent
            return Room(end, indent, gap, (start, end) if idle else None, padded)
        filler = (source.offset(first), end) if idle else None
        start = source.offset(first) if idle else source.with_comments_above(first)
        return Room(start, source.indent(first), None, filler, padded)


def _is_appended(parsed: ParsedNode) -> bool:
    match sole(parsed.lines[0]):
        case cst.Expr(value=cst.Call(args=[cst.Arg(value=value)])):
            return value is parsed.literal
        case cst.Return(value=value):
            return value is parsed.literal
    return False
