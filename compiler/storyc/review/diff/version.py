"""One version of a module: its rules, its hand-written code, and what ties them."""

from __future__ import annotations

import ast
import warnings
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from importlib.util import decode_source

from storyc.module.frame import frame_of, imported_by, states_set_by
from storyc.module.names import (
    ENTRY,
    EXCHANGE_NAMES,
    RUNTIME_NAMES,
    TAKES_TURN,
    as_python_reads,
)
from storyc.module.parse import constants_of, parse_module
from storyc.review.diff import python as py
from storyc.review.diff.clauses import Condition
from storyc.review.diff.rules import RuleKey
from storyc.review.exchanges import as_given
from storyc.tree import (
    ANSWERS,
    Block,
    Branch,
    Character,
    Code,
    Machine,
    Section,
    Statement,
)

# The rules mean what they say only while these names mean what they usually do.
# The parser has already told the runtime's `exchange` from any other.
_RELIED_ON = {*RUNTIME_NAMES, "list", "str", "int"} - {*EXCHANGE_NAMES}


@dataclass(frozen=True)
class Piece:
    """One hand-written Python statement."""

    source: str
    syntax: str
    names: frozenset[str] = frozenset()
    texts: frozenset[str] = frozenset()
    topic: str | None = None
    """Its section, if it is in one."""
    when: Condition = ()
    refers: frozenset[tuple[str, str]] = frozenset()
    """Each of storyc's names in it, with what that name stands for."""
    above: frozenset[RuleKey] = frozenset()
    """The rules above it in its section."""
    calls: frozenset[tuple[str, RuleKey]] = frozenset()
    """The rules of each section that it names."""


@dataclass(frozen=True)
class Version:
    """A module as `diff` sees it."""

    character: Character
    pieces: tuple[Piece, ...] = ()
    imports: frozenset[str] = frozenset()
    needs: frozenset[str] = frozenset()
    """Of the runtime's names, those that it imports and those that it uses."""
    setting: object = None
    """All that hand-written code could notice. None if there is no such code."""


@dataclass(frozen=True)
class _Function:
    """A section, with the names that its hand-written code could use."""

    node: ast.FunctionDef | ast.AsyncFunctionDef
    section: Section
    leaves: tuple[tuple[Condition, Statement | Code], ...]

    @property
    def roles(self) -> dict[str, str]:
        positional = [*self.node.args.posonlyargs, *self.node.args.args]
        roles = {scene.arg: "scene" for scene in positional[:1]}
        match self.node.body[-1]:
            case ast.Return(value=ast.Name(id=result)):
                roles[result] = "result"
        return roles


def read_version(source: bytes, filename: str) -> Version:
    """Read a module without running it."""
    module = parse_module(source, filename)
    # Python warns of odd escapes in the user's strings each time it reads one.
    with warnings.catch_warnings(action="ignore"):
        python = py.compilable(source, filename)
        kinds = (ast.FunctionDef, ast.AsyncFunctionDef)
        defined = {node.name: node for node in python.body if isinstance(node, kinds)}
        called = [as_python_reads(s.function.name.value) for s in module.sections]
        functions = {
            name: _Function(defined[name], section, tuple(_leaves(section.body, ())))
            for name, section in zip(called, module.character.sections, strict=True)
        }
        inside = {name: list(_pieces_of(each)) for name, each in functions.items()}

    entry = defined[ENTRY]
    read = {entry, *(each.node for each in functions.values())}
    lines = decode_source(source).split("\n")
    frame = frame_of(module.character)
    own = {
        node: _piece(node, _source_of(node, lines))
        for node in python.body
        if node not in read
        and not (py.is_text(node) or imported_by(node) or py.constant_set_by(node))
        and set(states_set_by(node) or [None]) != set(frame.states)
    }
    pieces = [*own.values(), *(piece for each in inside.values() for piece in each)]
    if ENTRY not in functions:
        pieces += _signature(entry, None)
        if frame.takes_turn and not entry.decorator_list:
            line = f"def {ENTRY}(scene):  # with no @{TAKES_TURN}"
            pieces.append(Piece(line, line))

    nodes = list(ast.walk(python))
    named = {name for piece in pieces for name in piece.names}
    if "FORMAT" not in named:
        constants_of(python)["FORMAT"].value = None
    setting: object = None
    if py.is_reflective(named) or _bends_rules(python, nodes, entry, functions):
        setting = ast.dump(python)
    elif pieces:
        # `[*a(scene)]` takes a tuple from hand-written code, and `+` does not.
        joins = tuple(type(node) for node in ast.walk(entry.body[-1]))
        setting = (
            tuple(_top_level(python, own, {*functions, ENTRY}, named)),
            tuple(_outline(functions[name], inside[name], named) for name in called),
            joins if any(inside.values()) or named & functions.keys() else None,
            entry.args.args[0].arg if ENTRY in named and entry.args.args else None,
        )
    return Version(
        module.character,
        tuple(_with_sections(piece, functions) for piece in pieces),
        frozenset(name for node in python.body for name in imported_by(node)),
        frozenset(n.id for n in nodes if isinstance(n, ast.Name)) & {*RUNTIME_NAMES},
        setting,
    )


def bare(block: Block) -> Block:
    """Return a block's rules alone: no examples, code or idle questions."""
    nodes: list[Statement | Branch] = []
    for node in block:
        if isinstance(node, Statement):
            nodes.append(Statement(as_given(node)))
        elif isinstance(node, Branch):
            arms = [bare(node.arm(answer)) for answer in ANSWERS]
            nodes += [Branch(node.guard, *arms)] if any(arms) else []
    return tuple(nodes)


def _leaves(
    block: Block, when: Condition
) -> Iterator[tuple[Condition, Statement | Code]]:
    for node in block:
        if isinstance(node, Branch):
            for answer in ANSWERS:
                yield from _leaves(node.arm(answer), (*when, (node.guard.text, answer)))
        else:
            yield when, node


def _piece(node: ast.AST, source: str) -> Piece:
    return Piece(source, py.syntax_of(node), py.names_in(node), py.texts_in(node))


def _source_of(node: ast.stmt, lines: Sequence[str]) -> str:
    first = min(each.lineno for each in (node, *getattr(node, "decorator_list", ())))
    return "\n".join(lines[first - 1 : node.end_lineno])


def _signature(function: ast.AST, topic: str | None) -> list[Piece]:
    if isinstance(function, ast.FunctionDef) and (own := py.own_signature(function)):
        returns = f" -> {ast.unparse(own.returns)}" if own.returns else ""
        source = f"def {function.name}({ast.unparse(own.args)}){returns}:"
        return [replace(_piece(own, source), topic=topic)]
    return []


def _pieces_of(function: _Function) -> Iterator[Piece]:
    topic = None if function.node.name == ENTRY else function.section.topic
    above: set[RuleKey] = set()
    for when, leaf in function.leaves:
        if isinstance(leaf, Statement):
            above.add((frozenset(when), leaf.text))
            continue
        code = ast.parse(leaf.source)
        piece = _piece(code, leaf.source)
        if len(function.leaves) == 1 and piece.syntax == py.syntax_of(
            ast.Module([function.node], [])
        ):
            yield replace(piece, topic=topic)
            return
        refers = frozenset(r for r in function.roles.items() if r[0] in piece.names)
        yield replace(
            piece, topic=topic, when=when, refers=refers, above=frozenset(above)
        )
    if not isinstance(function.section, Machine):
        yield from _signature(function.node, topic)


def _with_sections(piece: Piece, functions: Mapping[str, _Function]) -> Piece:
    names = piece.names & functions.keys()
    return replace(
        piece,
        refers=piece.refers | {(name, "section") for name in names},
        calls=frozenset(
            (name, (frozenset(when), leaf.text))
            for name in names
            for when, leaf in functions[name].leaves
            if isinstance(leaf, Statement)
        ),
    )


def _bends_rules(
    python: ast.Module,
    nodes: Sequence[ast.AST],
    entry: ast.FunctionDef | ast.AsyncFunctionDef,
    functions: Mapping[str, _Function],
) -> bool:
    """Whether a name is used so that the lines read as rules may do something else."""
    usual = {
        alias
        for node in filter(imported_by, python.body)
        for alias in ast.iter_child_nodes(node)
    }
    special = [name for name in functions if name.startswith("__")]
    shadowed = py.names_in(entry.args) | {*py.CONSTANTS}
    return (
        any(py.bound_by(node) in _RELIED_ON for node in nodes if node not in usual)
        or bool(special or shadowed & functions.keys())
        or any(isinstance(node, ast.Yield | ast.YieldFrom) for node in nodes)
        or any(isinstance(node, ast.AsyncFunctionDef) for node in nodes)
        or any(
            isinstance(node, ast.AnnAssign)
            and any(isinstance(n, ast.NamedExpr) for n in ast.walk(node.annotation))
            for node in nodes
        )
        or any(_rebinds_result(function) for function in functions.values())
    )


def _rebinds_result(function: _Function) -> bool:
    """Whether the list may become something for which `+=` and `append` differ."""
    if not any(isinstance(leaf, Code) for _, leaf in function.leaves):
        return False
    nodes = list(ast.walk(function.node))
    extended = {node.target for node in nodes if isinstance(node, ast.AugAssign)}
    bound = [py.bound_by(node) for node in nodes if node not in extended]
    return sum(function.roles.get(name or "") == "result" for name in bound) > 1


def _top_level(
    python: ast.Module,
    own: Mapping[ast.stmt, Piece],
    functions: set[str],
    named: set[str],
) -> Iterator[str]:
    """Yield, in order, the code and the definitions that it could come upon."""
    for node in python.body:
        if node in own:
            yield own[node].syntax
        elif imported_by(node) or py.constant_set_by(node) in named:
            yield py.syntax_of(node)
        elif (name := py.bound_by(node)) in functions and {name, ENTRY} & named:
            yield str(name)


def _outline(function: _Function, pieces: Sequence[Piece], named: set[str]) -> Hashable:
    """Return a section with its code in place, and those of its names that matter."""
    code = iter(pieces)
    steps = tuple(
        (
            (when, as_given(leaf))
            if isinstance(leaf, Statement)
            else (when, next(code).syntax, 0)
        )
        for when, leaf in function.leaves
    )
    name = function.node.name
    inside = {each for piece in pieces for each in piece.names}
    roles = tuple(
        (each if each in inside or name in named else None, role)
        for each, role in function.roles.items()
        if pieces or role == "scene"
    )
    lines = [line for line in function.node.body if not py.is_text(line)]
    # Code above the line that starts the list cannot use it.
    start = next(
        (at for at, line in enumerate(lines) if function.roles.keys() & _set_by(line)),
        None,
    )
    return (
        name if name in named else None,
        roles,
        start if pieces else None,
        steps,
        tuple(piece.syntax for piece in code),
    )


def _set_by(line: ast.stmt) -> set[str | None]:
    return {py.bound_by(node) for node in ast.iter_child_nodes(line)}
