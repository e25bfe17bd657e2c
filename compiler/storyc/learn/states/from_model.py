"""The published method: a model draws a profile's states and their transitions."""

from __future__ import annotations

import re
from functools import partial
from typing import Any

from storyc.learn.states.causes import cause_of
from storyc.learn.states.sketch import (
    ANY,
    RESERVED,
    Grounds,
    Involvement,
    MachineSource,
    Sketch,
    State,
    StateChange,
    state_name,
)
from storyc.llm import Chat, render
from storyc.llm.schemas import NUMBER, checked, fields, listed, one_of, words
from storyc.story.profile import Profile
from storyc.story.readers.tidy import one_line
from storyc.tree import OTHER, SourceLine

# "A few exclusive states": more are seldom exclusive.
MOST_STATES = 8
_MOST_CAUSES, _REPLY_TOKENS = 3, 2200
_NAME, _SENTENCE = words(40), words(300)
_CAUSE = {"question": _SENTENCE, "role": one_of([role.value for role in Involvement])}
_STATE = fields(
    name=_NAME,
    behaviour=_SENTENCE,
    paragraph=NUMBER,
    begins=listed(fields(**_CAUSE), _MOST_CAUSES),
    ends=listed(fields(**_CAUSE, to=_NAME), _MOST_CAUSES),
)
_MACHINE = fields(states=listed(_STATE, MOST_STATES))


def asked_sketch(profile: Profile, name: str, chat: Chat) -> Sketch | None:
    """Return the machine that the model reads in the profile, if it reads one."""
    values = {"name": name, "paragraphs": profile.paragraphs, "most": MOST_STATES}
    prompt = render("machine_states", _MACHINE, _REPLY_TOKENS, **values)
    sketch = chat.ask(prompt, partial(_sketch, profile, name))
    return sketch if sketch.states else None


def _sketch(profile: Profile, who: str, reply: Any) -> Sketch:
    entries: dict[str, Any] = {}
    for entry in checked(_MACHINE, reply)["states"]:
        if (name := state_name(entry["name"]).casefold()) not in ("", *RESERVED):
            entries.setdefault(name, entry)
    told = " ".join([who, *(each.text for each in profile.paragraphs)]).casefold()

    def state(name: str, entry: dict[str, Any]) -> State:
        lines = tuple(
            SourceLine(one_line(each.text), each.heading, profile.file, each.line)
            for number, each in enumerate(profile.paragraphs, 1)
            if number == entry["paragraph"]
        )
        return State(name, entry["behaviour"], not entry["ends"], Grounds(lines))

    def change(source: str, target: str, cause: dict[str, str]) -> StateChange:
        if (target := state_name(target).casefold()) not in (*entries, OTHER):
            names = ", ".join([*entries, OTHER])
            raise ValueError(f'there is no state "{target}", only {names}')
        if not any(map(str.isalnum, cause["question"])):
            raise ValueError("every transition needs a question")
        # A model may know the character from elsewhere.
        for word in re.findall(r"(?<= )[A-Z][a-z]+", cause["question"]):
            if word.casefold() not in told:
                raise ValueError(f'the profile has no "{word}"')
        question = cause_of(cause["question"], who)[0]
        # The model cites a paragraph for a state, and none for what brings it on.
        return StateChange(source, target, Involvement(cause["role"]), question)

    # The first yes wins, so a question that is repeated in a state could never act.
    changes: dict[tuple[str, str, Involvement], StateChange] = {}
    for name, entry in entries.items():
        for each in (
            *(change(name, cause["to"], cause) for cause in entry["ends"]),
            *(change(ANY, name, cause) for cause in entry["begins"]),
        ):
            changes.setdefault((each.source, each.question, each.role), each)
    states = tuple(map(state, entries, entries.values()))
    return Sketch(MachineSource.MODEL, states, tuple(changes.values()))
