"""The JSON file beside a module: its settings, and its tree with the evidence."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, TypeAlias, TypeVar

from storyc.errors import StorycError
from storyc.module.limits import FORMAT, MAX_GATE_DEPTH, MAX_SIDECAR_BYTES
from storyc.story.readers.tidy import as_json
from storyc.tree import (
    Answer,
    Block,
    Branch,
    Chance,
    Character,
    Code,
    Evidence,
    Exchange,
    Guard,
    InChapters,
    InState,
    Machine,
    Node,
    Question,
    Quote,
    Section,
    SourceLine,
    Statement,
    Tally,
    Transition,
)

Json: TypeAlias = (
    "str | int | float | bool | None | Sequence[Json] | Mapping[str, Json]"
)
_T = TypeVar("_T")

_WAY_OUT = "Restore it from version control, or delete it and compile again."


Conditions = tuple[tuple[str, Answer], ...]
"""The questions above a rule, each with the answer that leads to it."""


@dataclass(frozen=True)
class EditedRule:
    """A learned rule that the writer deleted, changed or made their own."""

    topic: str
    when: Conditions
    statement: str
    behaviour: str
    restates: bool = False
    """Whether it only repeats, in a None arm, a rule of the True arm."""


@dataclass(frozen=True)
class Edits:
    """What a merge must remember of hand edits, because the module cannot show it."""

    rules: tuple[EditedRule, ...] = ()
    sections: tuple[str, ...] = ()
    """The topics of deleted sections."""


@dataclass(frozen=True)
class Sidecar:
    """A character as last compiled, and the settings of that compile."""

    character: Character
    settings: Mapping[str, Json]
    edits: Edits = Edits()
    format: int = FORMAT
    """The format of the file that was read. It is always written as `FORMAT`."""
    recall: tuple[str, ...] = ()
    """Short digests, which only the learner interprets."""
    memory: Mapping[str, Mapping[str, Json]] = field(default_factory=dict)
    """What each front end keeps from one compile to the next."""


def sidecar_path(module_path: Path) -> Path:
    """Return where a module's sidecar lies."""
    return module_path.with_suffix(".lock.json")


def dump_sidecar(sidecar: Sidecar) -> str:
    """Return the sidecar's text, which is the same for the same sidecar."""
    document: dict[str, Json] = {
        "format": FORMAT,
        "character": sidecar.character.name,
        "settings": dict(sidecar.settings),
        "sections": [
            {"topic": section.topic, "body": _dump_block(section.body)}
            for section in sidecar.character.guidance
        ],
    }
    if machine := sidecar.character.machine:
        document["machine"] = {
            "topic": machine.topic,
            "body": _dump_block(machine.body),
        }
    if sidecar.character.chapters:
        document["chapters"] = sidecar.character.chapters
    if sidecar.edits != Edits():
        document["edits"] = asdict(sidecar.edits)
    if sidecar.recall:
        document["recall"] = list(sidecar.recall)
    if sidecar.memory:
        document["memory"] = sidecar.memory
    return as_json(document, indent=2, sort_keys=True, allow_nan=False) + "\n"


def read_sidecar(path: Path) -> Sidecar:
    """Read a sidecar, or say what is wrong with it."""
    try:
        if path.stat().st_size > MAX_SIDECAR_BYTES:
            raise ValueError(f"over {MAX_SIDECAR_BYTES:,} bytes")
        document = json.loads(path.read_bytes())
        number = _get(document, "format", int)
        if number > FORMAT:
            raise StorycError(
                f"{path}: the sidecar's format is newer than format {FORMAT}, "
                "which this storyc reads. Upgrade storyc."
            )
        if number < 1:
            raise ValueError(f"there is no format {number}")
        sections = [_section(Section, x) for x in _get(document, "sections", list)]
        if "machine" in document:
            sections.append(_section(Machine, document["machine"]))
        chapters = _get(document, "chapters", int) if "chapters" in document else 0
        character = Character(
            _get(document, "character", str), tuple(sections), chapters
        )
        edits = _edits(document["edits"]) if "edits" in document else Edits()
        recall = _get(document, "recall", list) if "recall" in document else []
        if not all(isinstance(digest, str) for digest in recall):
            raise ValueError('"recall" holds something other than text')
        settings = _get(document, "settings", dict)
        kept = _get(document, "memory", dict) if "memory" in document else {}
        memory = {name: _get(kept, name, dict) for name in kept}
        return Sidecar(character, settings, edits, number, tuple(recall), memory)
    except OSError as error:
        raise StorycError(
            f"{path}: cannot read the sidecar ({error.strerror}). "
            "Restore it from version control, or compile again."
        ) from error
    except json.JSONDecodeError as error:
        raise StorycError(
            f"{path}:{error.lineno}: broken sidecar ({error.msg}). {_WAY_OUT}"
        ) from error
    except (ValueError, RecursionError) as error:
        raise StorycError(f"{path}: broken sidecar ({error}). {_WAY_OUT}") from error


def _dump_block(block: Block) -> list[Json]:
    return [_dump_node(node) for node in block]


def _dump_node(node: Node) -> Json:
    if isinstance(node, Code):
        return {"code": node.source}
    if isinstance(node, Branch):
        return {
            **_dump_guard(node.guard),
            "when_true": _dump_block(node.yes),
            "when_false": _dump_block(node.no),
            "when_none": _dump_block(node.unknown),
        }
    kind = "next_state" if isinstance(node, Transition) else "statement"
    statement: dict[str, Json] = {kind: node.text}
    if isinstance(node, Exchange):
        statement = {"exchange": node.lines}
    if node.example:
        statement["example"] = asdict(node.example)
    if node.evidence:
        statement["evidence"] = asdict(node.evidence)
    return statement


def _dump_guard(guard: Guard) -> dict[str, Json]:
    match guard:
        case Chance(probability, name):
            return {"chance": float(probability), "name": name}
        case InState(state):
            return {"state": state}
        case InChapters(first, last):
            return {"chapters": [first, last]}
    return {"question": guard.text, "label": guard.label}


def _get(record: object, key: str, kind: type[_T]) -> _T:
    value = record.get(key) if isinstance(record, dict) else None
    if not isinstance(value, kind) or isinstance(value, bool):
        raise ValueError(f'"{key}" is missing, or is no {kind.__name__}')
    return value


def _section(kind: type[Section], record: object) -> Section:
    return kind(_get(record, "topic", str), _block(_get(record, "body", list)))


def _guard(record: object) -> Guard:
    match record:
        case {"chance": _}:
            return Chance(_get(record, "chance", float), _get(record, "name", str))
        case {"state": _}:
            return InState(_get(record, "state", str))
        case {"chapters": [int(first), int() | None as last]}:
            return InChapters(first, last)
    return Question(_get(record, "question", str), _get(record, "label", str))


def _block(records: list[Any], depth: int = 0) -> Block:
    if depth > MAX_GATE_DEPTH:
        raise ValueError(f"questions nest more than {MAX_GATE_DEPTH} deep")
    return tuple(_node(record, depth) for record in records)


def _node(record: object, depth: int) -> Node:
    match record:
        case {"code": _}:
            return Code(_get(record, "code", str))
        case {"question": _} | {"when_true": _}:
            return Branch(
                _guard(record),
                _block(_get(record, "when_true", list), depth + 1),
                _block(_get(record, "when_false", list), depth + 1),
                _block(_get(record, "when_none", list), depth + 1),
            )
        case {"next_state": _, **others}:
            return Transition(_get(record, "next_state", str), *_grounds(others))
        case {"statement": _, **others}:
            return Statement(_get(record, "statement", str), *_grounds(others))
        case {"exchange": _, **others}:
            lines = _get(record, "exchange", list)
            if not lines or not all(isinstance(line, str) for line in lines):
                raise ValueError('an "exchange" is not a list of lines')
            return Exchange("\n".join(lines), *_grounds(others))
    raise ValueError('a rule has no "statement", "question" or "code"')


def _grounds(record: Mapping[Any, object]) -> tuple[Quote | None, Evidence | None]:
    return (
        _quote(record["example"]) if "example" in record else None,
        _evidence(record["evidence"]) if "evidence" in record else None,
    )


def _edits(record: object) -> Edits:
    topics = _get(record, "sections", list)
    if not all(isinstance(topic, str) for topic in topics):
        raise ValueError("a deleted section has no topic")
    return Edits(tuple(map(_claim, _get(record, "rules", list))), tuple(topics))


def _claim(record: object) -> EditedRule:
    return EditedRule(
        topic=_get(record, "topic", str),
        when=tuple(map(_condition, _get(record, "when", list))),
        statement=_get(record, "statement", str),
        behaviour=_get(record, "behaviour", str),
        restates=isinstance(record, dict) and record.get("restates") is True,
    )


def _condition(record: object) -> tuple[str, Answer]:
    match record:
        case [str(question), bool() | None as answer]:
            return question, answer
    raise ValueError("a condition is not a question and its answer")


def _quote(record: object) -> Quote:
    return Quote(_get(record, "text", str), _get(record, "chapter", str))


def _evidence(record: object) -> Evidence:
    return Evidence(
        behaviour=_get(record, "behaviour", str),
        support=_tally(_get(record, "support", dict)),
        baseline=_tally(_get(record, "baseline", dict)),
        lines=tuple(_source_line(line) for line in _get(record, "lines", list)),
    )


def _tally(record: object) -> Tally:
    return Tally(_get(record, "shown", int), _get(record, "scenes", int))


def _source_line(record: object) -> SourceLine:
    return SourceLine(
        text=_get(record, "text", str),
        chapter=_get(record, "chapter", str),
        file=_get(record, "file", str),
        line=_get(record, "line", int),
    )
