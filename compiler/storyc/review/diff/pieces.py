"""The hand-written code of a module, cut into pieces that can be compared."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import libcst as cst

from storyc.module.parsed import Line, ParsedNode, ParsedSection
from storyc.module.read import ModuleFile
from storyc.module.sidecar import Conditions
from storyc.module.syntax import names_in, source_of, text_of, walk
from storyc.tree import Branch, Statement

# Annotations on a function are run. These can neither fail nor do anything.
_PLAIN_TYPES = {"str", "list", "list[str]", "int"}


@dataclass(frozen=True)
class Piece:
    """One hand-written Python statement."""

    source: str
    key: str
    """What is left of it without layout and comments."""
    names: frozenset[str]
    texts: frozenset[str]
    topic: str | None = None
    """Its section, if it is in one."""
    when: Conditions = ()
    above: frozenset[str] = frozenset()
    """The statements above it in its section."""


def piece_of(module: ModuleFile, line: Line, topic: str | None = None) -> Piece:
    """Return a line, or a whole definition, as a piece."""
    if isinstance(line, cst.SimpleStatementSuite):
        line = cst.SimpleStatementLine(line.body)
    names = frozenset(names_in(line))
    texts = frozenset(filter(None, map(text_of, walk(line))))
    return Piece(source_of(line), module.code_key(line), names, texts, topic)


def pieces_in(
    module: ModuleFile, section: ParsedSection, topic: str | None
) -> Iterator[Piece]:
    """Yield the code in a section, each piece with its place among the rules."""
    above: set[str] = set()

    def within(nodes: Sequence[ParsedNode], when: Conditions) -> Iterator[Piece]:
        for each in nodes:
            if isinstance(each.node, Statement):
                above.add(each.node.text)
            elif isinstance(each.node, Branch):
                for arm in each.arms:
                    step = each.node.guard.text, arm.answer
                    yield from within(arm.body, (*when, step))
            else:
                piece = piece_of(module, each.lines[0], topic)
                yield replace(piece, when=when, above=frozenset(above))

    yield from within(section.body, ())
    if not (is_all_code(section) or has_plain_signature(section.function)):
        empty = cst.SimpleStatementSuite([])
        head = section.function.with_changes(decorators=(), body=empty)
        piece = piece_of(module, head, topic)
        yield replace(piece, source=piece.source.removesuffix(" pass"))


def is_all_code(section: ParsedSection) -> bool:
    """Whether the whole function is one piece."""
    return any(section.function in each.lines for each in section.body)


def has_plain_signature(function: cst.FunctionDef) -> bool:
    """Whether a function's first line does no more than name its parameters."""
    given = function.params.params
    every = [node for node in walk(function.params) if isinstance(node, cst.Param)]
    return (
        len(every) == len(given)
        and not (function.type_parameters or any(each.default for each in given))
        and all(map(is_plain, [function.returns, *(p.annotation for p in given)]))
    )


def is_plain(annotation: cst.Annotation | None) -> bool:
    """Whether an annotation can be run without effect."""
    if annotation is None or text_of(annotation.annotation) is not None:
        return True
    code = cst.Module([]).code_for_node(annotation.annotation)
    return "".join(code.split()) in _PLAIN_TYPES
