"""A module as one JSON file, which the evaluators in runtime/ports play."""

from __future__ import annotations

import ast
import json
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from storyc.errors import StorycError
from storyc.module.lines import read_lines
from storyc.module.names import ENTRY, NEXT_STATE, RUNTIME_NAMES
from storyc.module.parsed import ParsedNode
from storyc.module.read import ModuleFile
from storyc.review.export.tables import runtime_tables
from storyc.story.readers.tidy import as_json
from storyc.tree import (
    Block,
    Branch,
    Chance,
    Character,
    Code,
    Exchange,
    Guard,
    Question,
    Statement,
    Transition,
    nodes_of,
)
from storyc_runtime.recall import Recalled
from storyc_runtime.words import subject_of

FORMAT = 1
"""It rises whenever an older evaluator would misread an export."""

# What the runtime reads from a module, beside its functions.
_SETTINGS = ("FORMAT", "CHARACTER", "CHAPTERS", "STATES", "RENAMED_STATES", "VARIABLES")


def record_of(
    character: Character, lines: Iterable[Recalled], settings: Mapping[str, Any]
) -> dict[str, Any]:
    """Return an export but for its `runtime`. `settings` are the module's constants."""
    return {
        "storyc": FORMAT,
        "character": character.name,
        "chapters": character.chapters,
        "states": list(settings.get("STATES", ())),
        "renamed_states": dict(settings.get("RENAMED_STATES", {})),
        "variables": dict(settings.get("VARIABLES", {})),
        "sections": [
            {"topic": section.topic, "body": _block(section.body)}
            for section in character.guidance
        ],
        "machine": _block(character.machine.body if character.machine else ()),
        "lines": [
            {"chapter": line.chapter, "kind": line.kind, "text": line.text}
            | ({"when": [each.as_json() for each in line.when]} if line.when else {})
            for line in lines
        ],
    }


def as_portable(module: ModuleFile) -> tuple[str, list[str]]:
    """Return a module's export, and where it will not play as the module does."""
    if code := sorted(_hand_written(module)):
        places = (
            f"{module.path}:{line}: cannot export `{text}`" for line, text in code
        )
        raise StorycError(
            "\n".join(places) + "\nOnly Python can run hand-written code. Write it as "
            "statements under questions, variables, states, chapters or chances, or "
            "play this character through `storyc serve`."
        )
    character = module.character
    settings = {
        name: ast.literal_eval(value)
        for node in module.python.body
        for name, value in _assigned(node)
        if name in _SETTINGS
    }
    lines = read_lines(module.path)
    record = record_of(character, lines or (), settings)
    nodes = [node for each in character.guidance for node in nodes_of(each.body)]
    guards = [node.guard for node in nodes if isinstance(node, Branch)]
    lost = []
    if lines is None and any(isinstance(node, Exchange) for node in nodes):
        lost.append("no .lines.jsonl lies beside it, so nothing will be recalled.")
    if settings["FORMAT"] == 1 and any(isinstance(each, Chance) for each in guards):
        lost.append(
            "chances will come up as often as in Python, but on other turns. Set "
            "FORMAT = 2 in the module to make them agree."
        )
    return _laid_out({**record, "runtime": runtime_tables()}) + "\n", lost


def is_export(path: Path) -> bool:
    """Whether a file is an export, which may be replaced. A newer one is refused."""
    number = _record_in(path).get("storyc")
    if isinstance(number, int) and number > FORMAT:
        raise StorycError(
            f"{path}:1: the export has format {number}, and this storyc writes "
            f"{FORMAT}. Upgrade storyc."
        )
    return isinstance(number, int)


def is_current(path: Path, text: str) -> bool:
    """Whether a file holds this export, however it has been laid out since."""
    if not is_export(path):
        return False
    records = _record_in(path), json.loads(text)
    for record in records:
        # Each Python knows a few more letters, which makes no export stale.
        if isinstance(record.get("runtime"), dict):
            record["runtime"]["unicode"] = "unicode" in record["runtime"]
    # As text, since False == 0.
    return len({json.dumps(each, sort_keys=True) for each in records}) == 1


def _record_in(path: Path) -> dict[str, Any]:
    try:
        record = json.loads(path.read_bytes())
    except (FileNotFoundError, ValueError, RecursionError):
        return {}
    return record if isinstance(record, dict) else {}


def _block(block: Block) -> list[dict[str, Any]]:
    records: list[dict[str, Any]] = []
    for node in block:
        if isinstance(node, Branch):
            arms = {"yes": node.yes, "no": node.no, "unknown": node.unknown}
            filled = {key: _block(arm) for key, arm in arms.items() if arm}
            records.append(_guard(node.guard) | filled)
        elif isinstance(node, Exchange):
            records.append({"exchange": node.lines})
        elif isinstance(node, Statement):
            key = "move" if isinstance(node, Transition) else "statement"
            records.append({key: node.text})
    return records


def _guard(guard: Guard) -> dict[str, Any]:
    if not isinstance(guard, Question):
        return guard.to_json()
    # Worked out here, so that no evaluator has to read English.
    phrases = [sorted(stems) for stems in subject_of(guard.text)]
    exact = {"exact": {"phrases": phrases}} if phrases else {}
    return {"question": guard.text, **exact}


def _hand_written(module: ModuleFile) -> Iterator[tuple[int, str]]:
    """Yield the line and the start of all code that could change what is played."""

    def within(nodes: Iterable[ParsedNode]) -> Iterator[tuple[int, str]]:
        for each in nodes:
            if isinstance(each.node, Code):
                yield module.lines(each.lines[0])[0], each.node.source
            yield from within(inner for arm in each.arms for inner in arm.body)

    sections = module.parsed.sections
    found = {*within(node for section in sections for node in section.body)}
    played = {ENTRY, NEXT_STATE, *(each.function.name.value for each in sections)}
    found |= {
        (node.lineno, ast.unparse(node))
        for node in module.python.body
        if not _is_inert(node, played)
    }
    return ((line, source.partition("\n")[0][:60]) for line, source in found)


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
        _is_literal(value) if name in _SETTINGS else name not in taken
        for name, value in _assigned(node)
    )


def _assigned(node: ast.stmt) -> Iterator[tuple[str, ast.expr]]:
    match node:
        case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(
            target=ast.Name(name), value=ast.expr() as value
        ):
            yield name, value


def _is_literal(value: ast.expr) -> bool:
    try:
        json.dumps(ast.literal_eval(value), allow_nan=False)
    except (ValueError, TypeError):
        return False
    return True


def _laid_out(value: Any, margin: str = "") -> str:
    """Write JSON with a statement, a recalled line or a table on each line."""
    inner = margin + "  "
    if isinstance(value, list) and any(isinstance(each, dict) for each in value):
        rows, ends = [_laid_out(each, inner) for each in value], "[]"
    elif isinstance(value, dict) and value.keys() & _SPREAD:
        rows = [f"{as_json(k)}: {_laid_out(v, inner)}" for k, v in value.items()]
        ends = "{}"
    else:
        return as_json(value)
    body = ",\n".join(inner + row for row in rows)
    return f"{ends[0]}\n{body}\n{margin}{ends[1]}"


# An object with one of these keys takes a line for each of its keys.
_SPREAD = {"storyc", "body", "yes", "no", "unknown", "prompt", "wording", "role"}
_SPREAD |= {"filler", "folds"}
