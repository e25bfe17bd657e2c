"""The published method: a model lists a profile's states, then their transitions."""

from __future__ import annotations

import re
from collections.abc import Sequence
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
from storyc.llm.schemas import Shape, checked, fields, listed, one_of, words
from storyc.story.profile import Profile
from storyc.story.readers.tidy import one_line
from storyc.tree import OTHER, UNACTIVATED, SourceLine

# "A few exclusive states": more are seldom exclusive.
MOST_STATES = 8
MOST_OVERRIDES = 24
_LONGEST_NAME, _LONGEST_SENTENCE = 40, 300
_STATES_TOKENS, _TRANSITIONS_TOKENS = 700, 1500
_SENTENCE = words(_LONGEST_SENTENCE)
_STATE = fields(
    name=words(_LONGEST_NAME), behaviour=_SENTENCE, paragraph={"type": "integer"}
)
_STATES = fields(states=listed(_STATE, MOST_STATES))


def asked_sketch(profile: Profile, name: str, chat: Chat) -> Sketch:
    """Return the machine that the model reads in the profile."""
    values = {"name": name, "paragraphs": profile.paragraphs, "most": MOST_STATES}
    prompt = render("machine_states", _STATES, _STATES_TOKENS, **values)
    states = chat.ask(prompt, partial(_states, profile))
    shape = _transitions_shape([each.name for each in states])
    prompt = render(
        "machine_transitions", shape, _TRANSITIONS_TOKENS, states=states, **values
    )
    return Sketch(
        MachineSource.MODEL,
        states,
        chat.ask(prompt, partial(_changes, states, name, profile)),
    )


def _states(profile: Profile, reply: Any) -> tuple[State, ...]:
    states: dict[str, State] = {}
    for entry in checked(_STATES, reply)["states"]:
        lines = tuple(
            SourceLine(one_line(each.text), each.heading, profile.file, each.line)
            for number, each in enumerate(profile.paragraphs, 1)
            if number == entry["paragraph"]
        )
        name = state_name(entry["name"])
        if name and name not in RESERVED:
            state = State(name, entry["behaviour"], grounds=Grounds(lines))
            states.setdefault(name.casefold(), state)
    if not states:
        raise ValueError("list at least one state")
    return tuple(states.values())


def _transitions_shape(names: Sequence[str], offered: bool = True) -> Shape:
    cause = {
        "question": _SENTENCE,
        "role": one_of([role.value for role in Involvement]),
    }
    state = one_of([UNACTIVATED, *names, OTHER]) if offered else words(_LONGEST_NAME)
    return fields(
        defaults=fields(**dict.fromkeys(names, fields(**cause))),
        overrides=listed(fields(source=state, target=state, **cause), MOST_OVERRIDES),
    )


def _changes(
    states: Sequence[State], who: str, profile: Profile, reply: Any
) -> tuple[StateChange, ...]:
    known = {s.name.casefold(): s for s in (State(UNACTIVATED), *states, State(OTHER))}

    told = " ".join([who, *(each.text for each in profile.paragraphs)]).casefold()

    def state(name: str) -> State:
        if found := known.get(state_name(name).casefold()):
            return found
        names = ", ".join(each.name for each in known.values())
        raise ValueError(f'there is no state "{name:.40}", only {names}')

    def change(source: str, target: State, entry: dict[str, str]) -> StateChange:
        if not any(map(str.isalnum, entry["question"])):
            raise ValueError("every transition needs a question")
        # A weak model copies the prompt's example, with its character.
        for word in re.findall(r"(?<= )[A-Z][a-z]+", entry["question"]):
            if word.casefold() not in told:
                raise ValueError(f'the profile has no "{word}"')
        question, role = cause_of(entry["question"], who)[0], Involvement(entry["role"])
        # The model cites a paragraph for a state, and none for what brings it on.
        return StateChange(source, target.name, role, question)

    if isinstance(defaults := reply.get("defaults"), dict):
        reply = reply | {"defaults": {state(k).name: v for k, v in defaults.items()}}
    reply = checked(_transitions_shape([s.name for s in states], offered=False), reply)
    changes = [
        *(
            change(state(e["source"]).name, state(e["target"]), e)
            for e in reply["overrides"]
        ),
        *(change(ANY, each, reply["defaults"][each.name]) for each in states),
    ]
    # The first yes wins, so a question that is repeated in a state could never act.
    distinct: dict[tuple[str, str, Involvement], StateChange] = {}
    for each in changes:
        distinct.setdefault((each.source, each.question, each.role), each)
    return tuple(distinct.values())
