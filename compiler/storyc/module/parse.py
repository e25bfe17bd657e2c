"""Read a character's module back into the tree, without importing it."""

from __future__ import annotations

import warnings
from collections.abc import Container, Sequence

import libcst as cst
from libcst.metadata import MetadataWrapper, PositionProvider

from storyc.errors import StorycError
from storyc.module.exchanges import exchange_names
from storyc.module.frame import variables_set_by
from storyc.module.limits import FORMAT, MAX_GATE_DEPTH
from storyc.module.machine import read_machine
from storyc.module.names import ENTRY, NEXT_STATE, as_python_reads
from storyc.module.parsed import ParsedModule, ParsedNode, ParsedSection
from storyc.module.sections import as_code, read_section
from storyc.module.syntax import (
    assignment,
    constant_of,
    name_of,
    names_in,
    read_syntax,
    scene_parameter,
    setting,
    sole,
    split_docstring,
    too_deep,
)
from storyc.tree import Character


def parse(source: bytes, filename: str = "<module>") -> Character:
    """Return the tree of a module."""
    return parse_module(source, filename).character


def parse_module(source: bytes, filename: str = "<module>") -> ParsedModule:
    """Return the tree of a module, tied to its source."""
    # Python warns of odd escapes in the user's strings each time it reads one.
    with warnings.catch_warnings(action="ignore"):
        try:
            syntax = read_syntax(source, filename)
            module = _read_module(syntax, filename)
        except RecursionError as error:
            raise too_deep(filename) from error

    for section in module.sections:
        if too_far := _at_depth(section.body, MAX_GATE_DEPTH):
            raise too_deep(filename, module.positions[too_far[0].lines[0]].start.line)
    return module


def _character_name(syntax: cst.Module, filename: str) -> str:
    """Return whose module this is, if it is of a format that we know."""
    match _constant(syntax, "FORMAT"), _constant(syntax, "CHARACTER"):
        case int(number), _ if number > FORMAT:
            positions = MetadataWrapper(syntax, True).resolve(PositionProvider)
            line = positions[setting(syntax, "FORMAT") or syntax].start.line
            raise StorycError(
                f"{filename}:{line}: the module's format is newer than format "
                f"{FORMAT}, which this storyc reads. Upgrade storyc."
            )
        case int(number), str(character) if number > 0:
            return character
    raise _no_module(filename, f'`FORMAT = {FORMAT}` and `CHARACTER = "Name"`')


def _constant(syntax: cst.Module, name: str) -> object:
    line = setting(syntax, name)
    return constant_of(assignment(line)[1]) if line else None


def _no_module(filename: str, missing: str) -> StorycError:
    return StorycError(
        f"{filename}:1: not a character module, which has {missing}. "
        "Use a file that `storyc compile` wrote, or put that back."
    )


def _read_module(syntax: cst.Module, filename: str) -> ParsedModule:
    name = _character_name(syntax, filename)
    # As in Python, the last definition of a name is the one that counts.
    functions = {
        as_python_reads(node.name.value): node
        for node in syntax.body
        if isinstance(node, cst.FunctionDef)
    }
    entry = functions.pop(ENTRY, None)
    if entry is None:
        raise _no_module(filename, f"a function `{ENTRY}`")

    machine = functions.pop(NEXT_STATE, None)
    called = _joined_sections(entry, functions)
    own_code = []
    if called is None:
        called = [x for x in dict.fromkeys(names_in(entry)) if x in functions]
        own_code = [ParsedSection(ENTRY, entry, (as_code(entry),))]
    exchanges = exchange_names(syntax)
    table = setting(syntax, "VARIABLES")
    variables = (variables_set_by(table) if table else None) or ()
    flags = frozenset(name for name, value in variables if isinstance(value, bool))
    read = {x: read_section(functions[x], exchanges, flags) for x in set(called)}

    chapters = _constant(syntax, "CHAPTERS")
    machines = [read_machine(machine, flags)] if machine else []
    understood = {entry, machine, *(section.function for section in read.values())}
    return ParsedModule(
        name=name,
        syntax=syntax,
        sections=(*(read[each] for each in called), *own_code, *machines),
        entry=entry,
        rest=tuple(node for node in syntax.body if node not in understood),
        chapters=chapters if type(chapters) is int else 0,
        variables=variables,
        format=1 if _constant(syntax, "FORMAT") == 1 else FORMAT,
    )


def _joined_sections(
    entry: cst.FunctionDef, functions: Container[str]
) -> list[str] | None:
    """Return the functions whose results the entry joins, if that is all it does."""
    scene = scene_parameter(entry)

    def joined(*parts: cst.CSTNode | None) -> list[str] | None:
        called: list[str] = []
        for part in parts:
            match part:
                case cst.Call(
                    func=function, args=[cst.Arg(value=value, keyword=None, star="")]
                ) if (name_of(value) == scene):
                    name = name_of(function)
                    more = [name] if name and name in functions else None
                case cst.BinaryOperation(left=left, operator=cst.Add(), right=right):
                    more = joined(left, right)
                case cst.List(elements=elements) if all(
                    isinstance(element, cst.StarredElement) for element in elements
                ):
                    more = joined(*(element.value for element in elements))
                case _:
                    more = None
            if more is None:
                return None
            called += more
        return called

    match [sole(line) for line in split_docstring(entry)[1]]:
        case [cst.Return(value=result)] if scene:
            return joined(result)
    return None


def _at_depth(nodes: Sequence[ParsedNode], depth: int) -> list[ParsedNode]:
    """Return the branches that lie inside exactly `depth` others."""
    for _ in range(depth):
        nodes = [inner for node in nodes for arm in node.arms for inner in arm.body]
    return [node for node in nodes if node.arms]
