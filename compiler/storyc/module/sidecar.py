"""The JSON file beside a module: its settings, and its tree with the evidence."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any, TypeAlias

from pydantic import BaseModel, Field, PositiveInt, ValidationError

from storyc import guards
from storyc.errors import StorycError
from storyc.learn.origins import Origin
from storyc.module.limits import FORMAT, MAX_GATE_DEPTH, MAX_SIDECAR_BYTES
from storyc.story.readers.tidy import as_json
from storyc.tree import (
    Answer,
    Block,
    Branch,
    Character,
    Code,
    Evidence,
    Exchange,
    Machine,
    Node,
    Quote,
    Section,
    Statement,
    Transition,
    rules_in,
)
from storyc.variables import Value

Json: TypeAlias = (
    "str | int | float | bool | None | Sequence[Json] | Mapping[str, Json]"
)

RENAMED = "renamed"
"""Where a sidecar's settings list the renames that its module has had."""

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
class Numbering:
    """The chapter numbers that a module was compiled with."""

    places: dict[str, PositiveInt]
    """The number of each label, node or heading."""
    kept: bool = False
    """Whether later compiles hold to them, whatever the story's order."""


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
    numbering: Numbering | None = None
    joined: str = ""
    """Names the last two branches that were joined, so that they are joined once."""

    @property
    def renamed(self) -> dict[str, str]:
        """Each old name, and the one that took its place in the module."""
        had = self.settings.get(RENAMED)
        return {k: str(v) for k, v in had.items()} if isinstance(had, Mapping) else {}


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
    if sidecar.character.variables:
        document["variables"] = sidecar.character.variables
    if sidecar.edits != Edits():
        document["edits"] = asdict(sidecar.edits)
    if sidecar.recall:
        document["recall"] = list(sidecar.recall)
    if sidecar.memory:
        document["memory"] = sidecar.memory
    if sidecar.numbering:
        document["numbering"] = asdict(sidecar.numbering)
    if sidecar.joined:
        document["joined"] = sidecar.joined
    return as_json(document, indent=2, sort_keys=True, allow_nan=False) + "\n"


def read_sidecar(path: Path) -> Sidecar:
    """Read a sidecar, or say what is wrong with it."""
    try:
        with path.open("rb") as file:
            return sidecar_from(file.read(MAX_SIDECAR_BYTES + 1), path)
    except OSError as error:
        raise StorycError(
            f"{path}: cannot read the sidecar ({error.strerror}). "
            "Restore it from version control, or compile again."
        ) from error


def sidecar_from(data: bytes, path: Path) -> Sidecar:
    """Read a sidecar from its bytes, which may come from git."""
    try:
        if len(data) > MAX_SIDECAR_BYTES:
            raise ValueError(f"over {MAX_SIDECAR_BYTES:,} bytes")
        document = json.loads(data)
        number = document.get("format") if isinstance(document, dict) else None
        # Before the rest, which a newer format may lay out in another way.
        if type(number) is not int:
            raise ValueError('"format" is missing, or is no int')
        if number > FORMAT:
            raise StorycError(
                f"{path}: the sidecar's format is newer than format {FORMAT}, "
                "which this storyc reads. Upgrade storyc."
            )
        if number < 1:
            raise ValueError(f"there is no format {number}")
        return _SidecarJson.model_validate(document).sidecar()
    except json.JSONDecodeError as error:
        if b"\n<<<<<<< " in data:
            raise StorycError(
                f"{path}:{error.lineno}: a git merge is unfinished. `storyc compile` "
                "joins both sides, if git still has them. If not, undo the merge, run "
                "`storyc git-setup`, and merge again."
            ) from error
        raise StorycError(
            f"{path}:{error.lineno}: broken sidecar ({error.msg}). {_WAY_OUT}"
        ) from error
    except ValidationError as error:
        raise StorycError(
            f"{path}: broken sidecar ({_in_words(error)}). {_WAY_OUT}"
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
            **node.guard.to_json(),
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


def _in_words(error: ValidationError) -> str:
    first = error.errors()[0]
    *above, key = first["loc"]
    problem = f'"{key}" is missing or wrong: {first["msg"].lower()}'
    if first["type"] == "model_type":
        # Pydantic's own words would name one of the classes below.
        problem, above = "an object was expected", [*above, key]
    return f"{problem}, at {'.'.join(map(str, above))}" if above else problem


class _RuleJson(BaseModel, extra="allow", defer_build=True):
    """A node of any kind. The keys that are left over are a branch's guard."""

    code: str | None = None
    statement: str | None = None
    next_state: str | None = None
    exchange: list[str] = Field(default=[], min_length=1)
    example: Quote | None = None
    evidence: Evidence | None = None
    when_true: list[_RuleJson] | None = None
    when_false: list[_RuleJson] | None = None
    when_none: list[_RuleJson] | None = None

    def node(self, depth: int) -> Node:
        if self.code is not None:
            return Code(self.code)
        if self.when_true is not None:
            if self.when_false is None or self.when_none is None:
                raise ValueError('"when_false" or "when_none" is missing')
            arms = (self.when_true, self.when_false, self.when_none)
            guard = guards.from_json(self.model_extra or {})
            return Branch(guard, *(_block(arm, depth + 1) for arm in arms))
        if self.next_state is not None:
            return Transition(self.next_state, self.example, self.evidence)
        if self.statement is not None:
            return Statement(self.statement, self.example, self.evidence)
        if self.exchange:
            return Exchange("\n".join(self.exchange), self.example, self.evidence)
        raise ValueError('a rule has no "statement", "question" or "code"')


class _SectionJson(BaseModel, defer_build=True):
    topic: str
    body: list[_RuleJson]


class _SidecarJson(BaseModel, defer_build=True):
    format: int
    character: str
    settings: dict[str, Any]
    sections: list[_SectionJson]
    machine: _SectionJson | None = None
    chapters: int = 0
    variables: tuple[tuple[str, Value], ...] = ()
    edits: Edits = Edits()
    recall: tuple[str, ...] = ()
    memory: dict[str, dict[str, Any]] = {}
    numbering: Numbering | None = None
    joined: str = ""

    def sidecar(self) -> Sidecar:
        sections = [
            _with_origin(Section(x.topic, _block(x.body))) for x in self.sections
        ]
        if machine := self.machine:
            sections.append(Machine(machine.topic, _block(machine.body), Origin.STATES))
        tree = Character(self.character, tuple(sections), self.chapters, self.variables)
        return Sidecar(
            tree,
            self.settings,
            self.edits,
            self.format,
            self.recall,
            self.memory,
            self.numbering,
            self.joined,
        )


def _block(rules: Sequence[_RuleJson], depth: int = 0) -> Block:
    if depth > MAX_GATE_DEPTH:
        raise ValueError(f"questions nest more than {MAX_GATE_DEPTH} deep")
    return tuple(rule.node(depth) for rule in rules)


def _with_origin(section: Section) -> Section:
    """In the file, a section's front end is the prefix of its first behaviour."""
    evidence = (rule.statement.evidence for rule in rules_in(section))
    mark = next((each.behaviour.partition(":")[0] for each in evidence if each), "")
    origin = Origin(mark) if mark in set(Origin) else Origin.KEYLESS
    return replace(section, origin=origin)
