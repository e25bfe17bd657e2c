"""A probe, and the file that holds a character's probes."""

from __future__ import annotations

from collections.abc import Sequence
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from storyc.errors import StorycError
from storyc.story.readers.json_values import JsonObject, parse_json
from storyc.story.source import NoSpeakers, Source

Choice = TypeVar("Choice", bound=StrEnum)
Words = Annotated[str, Field(min_length=1)]


class ProbeKind(StrEnum):
    """How far a probe's situation lies from the story."""

    IN_SCENARIO = "in-scenario"
    IN_WORLD = "in-world"
    OUT_OF_WORLD = "out-of-world"


class _Record(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", strict=True)


class Reference(_Record):
    """What the character would do in one phase."""

    phase: str
    description: Words
    chapter: Annotated[int, Field(ge=1)]
    """The query chapter: the last that the character has lived through."""
    thought: str = ""
    action: str = ""
    speech: str = ""
    fault: str = ""
    """Why it is unavailable, if it is."""
    like_previous: bool | None = False
    """Whether it sounds like the available reference before it. None if unread."""

    @property
    def available(self) -> bool:
        return bool(self.thought and self.action and not self.fault)


class Probe(_Record):
    """One situation, with a reference for each phase of an arc, in order."""

    kind: ProbeKind
    axis: Words
    target: str = ""
    decision: str = ""
    """The yes-or-no choice on which the phases differ."""
    passage: tuple[str, ...] = ()
    """The lines of the story that an in-scenario probe starts from."""
    scenario: Words
    question: Words
    fault: str = ""
    """Why it is dropped, if it is."""
    references: tuple[Reference, ...] = ()

    @property
    def available(self) -> list[Reference]:
        """The references that may be scored against or trained on."""
        return [] if self.fault else [r for r in self.references if r.available]


class Probes(_Record):
    """All that a file of probes holds."""

    format: Literal[1]
    character: Words
    title: Words
    probes: tuple[Probe, ...]


def chosen(names: Sequence[str], choices: type[Choice], option: str) -> list[Choice]:
    """Return the named choices once each, or say which there are."""
    for name in names:
        if name not in set(choices):
            raise StorycError(f"{option} {name}: unknown. Use {', '.join(choices)}.")
    return [each for each in choices if each in names]


def read_probes(path: str | Path) -> Probes:
    """Read a file of probes, or say where it is wrong."""
    source = Source(Path(path))
    try:
        document = parse_json(source.text, source.file)
        return Probes.model_validate_json(source.text)
    except NoSpeakers:
        raise StorycError(
            f"{source.file}: the file is empty. Delete it, and run "
            "`storyc probes make`."
        ) from None
    except ValidationError as error:
        faults = error.errors()
        if any(fault["loc"] == ("format",) for fault in faults):
            raise StorycError(
                f"{source.file}:1: not probes of format 1. Give a file from `storyc "
                "probes make`, or upgrade storyc if a newer one made it."
            ) from None
        steps = faults[0]["loc"]
        field = f'"{steps[-1]}": ' if steps else ""
        raise StorycError(
            f"{source.file}:{_line_of(document, steps)}: {field}{faults[0]['msg']}. "
            "Mend it there, or make the probes again."
        ) from None


def _line_of(value: object, steps: Sequence[int | str]) -> int:
    """Return where the object opens that holds the field at these steps."""
    line = 1
    for step in steps:
        if isinstance(value, JsonObject):
            line, value = value.line, dict(value.fields).get(str(step))
        elif isinstance(value, list) and isinstance(step, int):
            value = value[step]
    return line
