"""What a module needs around its functions: imports, constants and a decorator."""

from __future__ import annotations

import ast
from collections.abc import Iterable
from dataclasses import dataclass

from storyc.module.literals import string_literal
from storyc.module.names import (
    CHECK,
    EXCHANGE,
    EXCHANGE_ALIAS,
    EXCHANGE_NAMES,
    RUNTIME_NAMES,
    TAKES_TURN,
)
from storyc.tree import (
    Branch,
    Character,
    Exchange,
    Machine,
    nodes_of,
    states_of,
)

# black's default. Importing black to ask it would slow every check.
_LINE_LENGTH = 88


@dataclass(frozen=True)
class Frame:
    """Each part is there only in a module that needs it."""

    imports: tuple[str, ...] = ()
    states: tuple[str, ...] = ()
    chapters: int = 0

    @property
    def takes_turn(self) -> bool:
        return TAKES_TURN in self.imports


def frame_of(character: Character, in_code: Iterable[str] = ()) -> Frame:
    """Return the frame for a tree whose hand-written code uses these names."""
    used = set(in_code) & set(RUNTIME_NAMES)
    for section in character.sections:
        for node in nodes_of(section.body):
            if isinstance(node, Exchange):
                used.add(EXCHANGE)
            elif isinstance(node, Branch):
                used.update(node.guard.runtime_names(isinstance(section, Machine)))
    states = states_of(character)
    if states or character.chapters or used - {CHECK, *EXCHANGE_NAMES}:
        used.add(TAKES_TURN)
    return Frame(tuple(sorted(used)), states, character.chapters)


def import_source(names: Iterable[str]) -> str:
    """Return the import of these of the runtime's names, wrapped as black would."""
    start = "from storyc_runtime import "
    parts = sorted(f"{EXCHANGE} as {n}" if n == EXCHANGE_ALIAS else n for n in names)
    if len(line := start + ", ".join(parts)) <= _LINE_LENGTH:
        return line
    return start + "(\n" + "".join(f"    {part},\n" for part in parts) + ")"


def states_source(states: Iterable[str]) -> str:
    """Return the lines that set STATES."""
    lines = "".join(f"    {string_literal(state)},\n" for state in states)
    return f"STATES = (\n{lines})"


def imported_by(node: ast.AST) -> frozenset[str]:
    """Return the names, if this is an import such as storyc writes."""
    match node:
        case ast.ImportFrom(module="storyc_runtime", level=0, names=aliases) if all(
            (alias.name in RUNTIME_NAMES and not alias.asname)
            or (alias.name, alias.asname) == (EXCHANGE, EXCHANGE_ALIAS)
            for alias in aliases
        ):
            return frozenset(alias.asname or alias.name for alias in aliases)
    return frozenset()


def states_set_by(node: ast.AST) -> tuple[str, ...] | None:
    """Return the states, if this line sets STATES to constant strings."""
    match node:
        case ast.Assign(
            targets=[ast.Name(id="STATES")],
            value=ast.Tuple(elts=items) | ast.List(elts=items),
        ):
            values = (item.value for item in items if isinstance(item, ast.Constant))
            states = tuple(value for value in values if isinstance(value, str))
            return states if len(states) == len(items) else None
    return None


def is_turn_decorator(node: ast.AST) -> bool:
    """Whether this is the decorator that storyc puts on `parse_by_scene`."""
    return isinstance(node, ast.Name) and node.id == TAKES_TURN
