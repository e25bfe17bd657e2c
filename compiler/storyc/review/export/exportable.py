"""Whether a module's tree says all that the module does, so that JSON can hold it."""

from __future__ import annotations

import ast
import math
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from storyc.errors import StorycError
from storyc.module.names import ENTRY, NEXT_STATE, RUNTIME_NAMES, TAKES_TURN
from storyc.module.parsed import ParsedNode
from storyc.module.read import ModuleFile
from storyc.tree import Branch, Chance, Code, InChapters, InState, Variable

# What the runtime reads from a module, beside its functions.
_SETTINGS = ("FORMAT", "CHARACTER", "CHAPTERS", "STATES", "RENAMED_STATES", "VARIABLES")
_HAND_WRITTEN = (
    "Only Python can run it. Write it with constants and plain guards, or use "
    "`storyc serve`."
)


def exportable_settings(module: ModuleFile) -> dict[str, Any]:
    """Return a module's constants, or refuse every line that JSON cannot hold."""
    settings = {
        name: ast.literal_eval(value)
        for node in module.python.body
        for name, value in _assigned(node)
        if _is_setting(name, value)
    }
    sections = module.parsed.sections
    played = {ENTRY, NEXT_STATE, *(each.function.name.value for each in sections)}
    faults = {
        (node.lineno, _HAND_WRITTEN)
        for node in module.python.body
        if not _is_inert(node, played)
    }
    for section in sections:
        has_turn = section.is_machine or bool(module.parsed.entry.decorators)
        faults |= {
            (module.lines(each.lines[0])[0], fault)
            for each in _nodes(section.body)
            if (fault := _fault(each, settings.get("VARIABLES", {}), has_turn))
        }
    if faults:
        rows = module.data.splitlines()
        raise StorycError(
            "\n".join(
                f"{module.path}:{line}: cannot export "
                f"`{rows[line - 1].decode(errors='replace').strip()[:60]}`. {fault}"
                for line, fault in sorted(faults)
            )
        )
    return settings


def _nodes(nodes: Iterable[ParsedNode]) -> Iterator[ParsedNode]:
    for each in nodes:
        yield each
        yield from _nodes(inner for arm in each.arms for inner in arm.body)


def _fault(parsed: ParsedNode, defaults: Mapping[str, Any], has_turn: bool) -> str:
    match parsed.node:
        case Code():
            return _HAND_WRITTEN
        case Branch(Variable(test)) if test.holds_for(defaults) is None:
            return "Correct the name, or give it a default of that kind in VARIABLES."
        case Branch(Chance() | InState() | InChapters()) if not has_turn:
            return f"Put @{TAKES_TURN} above {ENTRY}, or the game cannot decide it."
    return ""


def _is_inert(node: ast.stmt, played: set[str]) -> bool:
    """Whether a line at a module's top level leaves its tree as it was read."""
    taken = {*played, *RUNTIME_NAMES, *_SETTINGS}
    match node:
        case ast.Expr(value=ast.Constant()) | ast.ImportFrom(module="storyc_runtime"):
            return True
        case ast.Import(names=names) | ast.ImportFrom(names=names):
            return not {each.asname or each.name for each in names} & {*taken, "*"}
        case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
            return name in played or name not in taken
        case ast.If(test=test, orelse=[]):
            return ast.unparse(test) == "__name__ == '__main__'"
    return any(
        name not in taken or _is_setting(name, value) for name, value in _assigned(node)
    )


def _assigned(node: ast.stmt) -> Iterator[tuple[str, ast.expr]]:
    match node:
        case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(
            target=ast.Name(name), value=ast.expr() as value
        ):
            yield name, value


def _is_setting(name: str, written: ast.expr) -> bool:
    """Whether this sets one of the runtime's constants to a value of its shape."""
    try:
        value = ast.literal_eval(written)
    except (ValueError, TypeError):
        return False
    match name, value:
        case ("FORMAT" | "CHAPTERS", int()) | ("CHARACTER", str()):
            return True
        case "STATES", [*states]:
            return all(isinstance(each, str) for each in states)
        case "RENAMED_STATES", dict():
            return all(isinstance(each, str) for each in (*value, *value.values()))
        case "VARIABLES", dict():
            return all(
                isinstance(each, int | str)
                or (isinstance(each, float) and math.isfinite(each))
                for each in value.values()
            ) and all(isinstance(each, str) for each in value)
    return False
