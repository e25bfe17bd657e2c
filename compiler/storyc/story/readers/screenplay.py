"""A screenplay's elements as actions, whichever program wrote them."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Literal

from storyc.story.names import name_key
from storyc.story.readers.directions import SQUARE_OR_ROUND, without_directions
from storyc.story.readers.labels import joint_names
from storyc.story.source import NoSpeakers, Source
from storyc.story.storyline import Action

Kind = Literal["section", "scene", "action", "cue", "dialogue"]

# `(V.O.)`, a bare `CONT'D`, and the caret of dual dialogue.
_EXTENSION = re.compile(r"(?i)[(（].*|\^| (?:cont['’]?d|[vo]\.[osc])\b\.?")


@dataclass(frozen=True)
class Element:
    """One paragraph of a screenplay, or one line of its dialogue."""

    kind: Kind
    text: str
    line: int


def name_in(cue: str) -> str:
    """Return the cue less its extensions."""
    return _EXTENSION.sub("", cue).strip(" :")


def actions_of(elements: Iterable[Element], source: Source, hint: str) -> list[Action]:
    """Return the speeches and narration. The hint says how this format marks a cue."""
    actions: list[Action] = []
    section = chapter = ""
    parts = list(_with_dialogue(elements))
    cues = {name_key(name_in(element.text)) for element, dialogue in parts if dialogue}
    for element, dialogue in parts:
        if element.kind == "section":
            section = chapter = element.text
            continue
        if element.kind == "scene":
            chapter = f"{section}, {element.text}" if section else element.text
        here = Action(
            element.text, chapter=chapter, file=source.file, line=element.line
        )
        if dialogue:
            names = _speakers(name_in(element.text), cues)
            said = replace(here, text=" ".join(dialogue), performers=names, spoken=True)
            actions += without_directions(said, SQUARE_OR_ROUND)
        else:
            actions.append(here)
    if not any(action.performers for action in actions):
        raise NoSpeakers(
            f"{source.file}: no line says who is speaking. {hint} For a novel or a "
            "plot summary, use `storyc extract`."
        )
    return actions


def _speakers(cue: str, cues: set[str]) -> tuple[str, ...]:
    """`SEARCH AND RESCUE PILOT` is two people only if both speak alone elsewhere."""
    names = joint_names(cue)
    alone = [name_key(name) in cues for name in names]
    signed = " & " in cue or "/" in cue
    plain = signed and (any(alone) or not any(" " in name for name in names))
    return names if all(alone) or plain or len(names) < 2 else (cue,)


def _with_dialogue(elements: Iterable[Element]) -> Iterator[tuple[Element, list[str]]]:
    held: Element | None = None
    dialogue: list[str] = []
    for element in elements:
        if not element.text:
            continue
        if held and held.kind == "cue" and element.kind == "dialogue":
            dialogue.append(element.text)
            continue
        if held:
            yield held, dialogue
        held, dialogue = element, []
    if held:
        yield held, dialogue
