"""A module as one JSON file, which the evaluators in runtime/ports play."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from storyc.errors import StorycError
from storyc.module.lines import read_lines
from storyc.module.read import ModuleFile
from storyc.review.export.exportable import exportable_settings
from storyc.review.export.tables import runtime_tables
from storyc.story.readers.tidy import as_json
from storyc.tree import (
    Block,
    Branch,
    Chance,
    Character,
    Exchange,
    Guard,
    Question,
    Statement,
    Transition,
    Variable,
    nodes_of,
)
from storyc_runtime import exact
from storyc_runtime.recall import Recalled
from storyc_runtime.words import subject_of

FORMAT = 1
"""It rises whenever an older evaluator would misread an export."""

_ABOUT_SOMEONE = {
    exact.ACTED_LAST: "acted_last",
    exact.TOOK_PART: "took_part",
    exact.PRESENT: "present",
    exact.NAMED: "named",
}
# An object with one of these keys takes a line for each of its keys.
_SPREAD = {"storyc", "body", "yes", "no", "unknown", "prompt", "wording", "role"}
_SPREAD |= {"filler", "articles", "folds"}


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
    character, settings = module.character, exportable_settings(module)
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
    if isinstance(guard, Variable):
        # In the form of a recalled line's `when`, so that evaluators read only one.
        return {"compare": list(guard.to_json().values())}
    if not isinstance(guard, Question):
        return guard.to_json()
    meaning = _exact(guard.text)
    return {"question": guard.text} | ({"exact": meaning} if meaning else {})


def _exact(question: str) -> dict[str, Any] | None:
    """Return how a scene's text answers it, so that no evaluator reads questions."""
    if phrases := subject_of(question):
        return {"kind": "subject", "phrases": [sorted(stems) for stems in phrases]}
    form, who = exact.form_of(question)
    if form == exact.WORD:
        word = who.casefold()
        return {"kind": "word", "spellings": [word, f"{word}s", f"{word}es"]}
    if not form:
        return None
    spellings = dict.fromkeys([who, who.upper(), who.title()])
    return {"kind": _ABOUT_SOMEONE[form], "who": who, "spellings": [*spellings]}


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
