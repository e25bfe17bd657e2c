"""Find a learned section inside a writer's own `if`, or behind another's call."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace

import libcst as cst

from storyc.module.exchanges import exchange_names
from storyc.module.merge.items import BODY, Item
from storyc.module.names import function_name
from storyc.module.parsed import ParsedArm, ParsedModule, ParsedSection
from storyc.module.sections import read_section, topic_of
from storyc.module.syntax import lines_of, name_of, names_in, text_of, walk
from storyc.tree import Branch


def called_sections(module: ParsedModule, learned: Item) -> list[ParsedSection]:
    """Return the learned sections that the entry reaches only through other code."""
    topics = {each.text for each in learned.arms[BODY] if not each.is_machine}
    topics -= {each.topic for each in module.sections}
    names = {function_name(topic, ()) for topic in topics}
    functions = [x for x in module.syntax.body if isinstance(x, cst.FunctionDef)]
    return [
        _read(module, function)
        for function in functions
        if function in module.rest
        and (topic_of(function) in topics or name_of(function.name) in names)
        and any(name_of(function.name) in names_in(x.body) for x in functions)
    ]


def unwrapped(
    module: ParsedModule, section: ParsedSection, learned: Item
) -> ParsedArm | None:
    """Return the arm of the writer's that holds all of a section's learned rules.

    Around a single rule, it may be meant for that rule alone.
    """
    items = [item for each in learned.arms[BODY] for item in each.children()]
    gates = {item.text for item in learned.walk() if item.is_gate}

    def held(lines: Iterable[cst.CSTNode]) -> int:
        texts = {text_of(node) for line in lines for node in walk(line)}
        return sum(any(texts >= {*x.strings} for x in item.rules()) for item in items)

    for parsed in section.body:
        gate = parsed.lines[-1]
        is_learned = isinstance(parsed.node, Branch) and parsed.node.guard.text in gates
        if is_learned or not isinstance(gate, cst.If):
            continue
        lines = list(lines_of(section.function.body))
        at = lines.index(gate)
        arms = [clause for clause in _clauses(gate) if held([clause.body])]
        if len(arms) != 1 or held(lines[:at] + lines[at + 1 :]) or held([gate]) < 2:
            continue
        if isinstance(suite := arms[0].body, cst.IndentedBlock):
            # The same nodes, so each keeps its place in the file.
            lines[at : at + 1] = suite.body
            body = section.function.body.with_changes(body=lines)
            flat = _read(module, section.function.with_changes(body=body))
            inside = tuple(x for x in flat.body if x.lines[-1] in suite.body)
            deeper = unwrapped(module, replace(flat, body=inside), learned)
            return deeper or ParsedArm(True, arms[0], inside)
    return None


def _clauses(clause: cst.If | cst.Else | None) -> Iterator[cst.If | cst.Else]:
    while clause:
        yield clause
        clause = clause.orelse if isinstance(clause, cst.If) else None


def _read(module: ParsedModule, function: cst.FunctionDef) -> ParsedSection:
    flags = (name for name, value in module.variables if isinstance(value, bool))
    return read_section(function, exchange_names(module.syntax), frozenset(flags))
