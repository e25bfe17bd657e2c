"""What a module needs around its functions: imports, constants and a decorator."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

import libcst as cst

from storyc.guards import value_source
from storyc.module.literals import string_literal
from storyc.module.names import (
    CHECK,
    EXCHANGE,
    EXCHANGE_ALIAS,
    EXCHANGE_NAMES,
    RUNTIME_NAMES,
    TAKES_TURN,
)
from storyc.module.parsed import Line
from storyc.module.syntax import assignment, sole, text_of, value_of
from storyc.tree import (
    Branch,
    Character,
    Exchange,
    Machine,
    nodes_of,
    states_of,
)
from storyc.variables import Defaults, Value

# black's default. Importing black to ask it would slow every check.
_LINE_LENGTH = 88


@dataclass(frozen=True)
class Frame:
    """Each part is there only in a module that needs it."""

    imports: tuple[str, ...] = ()
    states: tuple[str, ...] = ()
    chapters: int = 0
    variables: Defaults = ()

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
    constants = states, character.chapters, character.variables
    if any(constants) or used - {CHECK, *EXCHANGE_NAMES}:
        used.add(TAKES_TURN)
    return Frame(tuple(sorted(used)), *constants)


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


def variables_source(variables: Defaults) -> str:
    """Return the lines that set VARIABLES."""
    lines = "".join(f"    {entry_source(*each)},\n" for each in variables)
    return f"VARIABLES = {{\n{lines}}}"


def entry_source(name: str, default: Value) -> str:
    """Return one entry of VARIABLES."""
    return f"{string_literal(name)}: {value_source(default, string_literal)}"


def imported_by(line: Line) -> frozenset[str]:
    """Return the names, if this line is an import such as storyc writes."""
    match sole(line):
        case cst.ImportFrom(
            module=cst.Name(value="storyc_runtime"), relative=(), names=[*aliases]
        ):
            pairs = [(each.evaluated_name, each.evaluated_alias) for each in aliases]
            ours = [(EXCHANGE, EXCHANGE_ALIAS), *((x, None) for x in RUNTIME_NAMES)]
            if all(pair in ours for pair in pairs):
                return frozenset(alias or name for name, alias in pairs)
    return frozenset()


def states_set_by(line: Line) -> tuple[str, ...] | None:
    """Return the states, if this line sets STATES to constant strings."""
    match assignment(line):
        case "STATES", cst.Tuple(elements=items) | cst.List(elements=items):
            texts = [text_of(item.value) for item in items]
            states = tuple(text for text in texts if text is not None)
            return states if len(states) == len(items) else None
    return None


def variables_set_by(line: Line) -> Defaults | None:
    """Return the defaults, if this line sets VARIABLES to constants."""
    name, table = assignment(line)
    if name != "VARIABLES" or not isinstance(table, cst.Dict):
        return None
    defaults = {}
    for entry in table.elements:
        key = text_of(entry.key) if isinstance(entry, cst.DictElement) else None
        if key is None or (value := value_of(entry.value)) is None:
            return None
        defaults[key] = value
    return tuple(defaults.items())
