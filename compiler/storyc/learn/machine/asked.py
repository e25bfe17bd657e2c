"""The published method: a model lists a profile's states, then their transitions."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from storyc.learn.machine.causes import cause_of
from storyc.learn.machine.sketch import (
    ANY,
    RESERVED,
    Change,
    Grounds,
    Role,
    Sketch,
    State,
    state_name,
)
from storyc.models.chat import Chat, render
from storyc.story.profile import Profile
from storyc.story.readers.tidy import one_line
from storyc.tree import OTHER, UNACTIVATED, SourceLine

# "A few exclusive states": more are seldom exclusive.
MOST_STATES = 8
MOST_OVERRIDES = 24
_LONGEST_NAME, _LONGEST_SENTENCE = 40, 300
_STATES_TOKENS, _TRANSITIONS_TOKENS = 700, 1500
_TEXT = {"type": "string"}


def asked_sketch(profile: Profile, name: str, chat: Chat) -> Sketch:
    """Return the machine that the model reads in the profile."""
    values = {"name": name, "paragraphs": profile.paragraphs}
    state = _object(name=_TEXT, behaviour=_TEXT, paragraph={"type": "integer"})
    schema = _object(states=_list(state, MOST_STATES))
    states = chat.ask(
        render("machine_states", schema, _STATES_TOKENS, most=MOST_STATES, **values),
        partial(_states, profile),
    )
    names = [each.name for each in states]
    role = {"type": "string", "enum": list(map(str, Role))}
    default = _object(question=_TEXT, role=role)
    override = _object(
        source={"type": "string", "enum": [UNACTIVATED, *names, OTHER]},
        target={"type": "string", "enum": [*names, OTHER]},
        question=_TEXT,
        role=role,
    )
    schema = _object(
        defaults=_closed(dict.fromkeys(names, default)),
        overrides=_list(override, MOST_OVERRIDES),
    )
    changes = chat.ask(
        render(
            "machine_transitions", schema, _TRANSITIONS_TOKENS, states=states, **values
        ),
        partial(_changes, states, name),
    )
    return Sketch(states, changes)


def _states(profile: Profile, reply: Any) -> tuple[State, ...]:
    states: dict[str, State] = {}
    for entry in _entries(reply, "states", MOST_STATES):
        name = state_name(_text(entry, "name", _LONGEST_NAME))
        behaviour = _text(entry, "behaviour", _LONGEST_SENTENCE)
        number, paragraphs = entry.get("paragraph"), profile.paragraphs
        cited = [p for at, p in enumerate(paragraphs, 1) if at == number]
        lines = (
            SourceLine(one_line(p.text), p.heading, profile.file, p.line) for p in cited
        )
        if name and name not in RESERVED:
            state = State(name, behaviour, grounds=Grounds(tuple(lines)))
            states.setdefault(name.casefold(), state)
    if not states:
        raise ValueError("list at least one state")
    return tuple(states.values())


def _changes(states: Sequence[State], who: str, reply: Any) -> tuple[Change, ...]:
    known = {each.name.casefold(): each for each in states}
    known |= {name: State(name) for name in (UNACTIVATED, OTHER)}

    def state(name: str) -> State:
        if found := known.get(state_name(name).casefold()):
            return found
        names = ", ".join(each.name for each in known.values())
        raise ValueError(f'there is no state "{name:.40}", only {names}')

    def change(source: str, target: State, entry: Any) -> Change:
        text = _text(entry, "question", _LONGEST_SENTENCE)
        if entry.get("role") not in list(Role):
            raise ValueError(f'each "role" is one of {", ".join(Role)}')
        question = cause_of(text, who)[0]
        return Change(
            source, target.name, Role(entry["role"]), question, target.grounds
        )

    defaults = reply.get("defaults")
    if not isinstance(defaults, dict):
        raise ValueError('give an object under "defaults"')
    entering = [change(ANY, state(name), entry) for name, entry in defaults.items()]
    if missing := [s.name for s in states if all(c.target != s.name for c in entering)]:
        raise ValueError(f'"defaults" lacks the state "{missing[0]}"')
    overrides = [
        change(
            state(_text(entry, "source", _LONGEST_NAME)).name,
            state(_text(entry, "target", _LONGEST_NAME)),
            entry,
        )
        for entry in _entries(reply, "overrides", MOST_OVERRIDES)
    ]
    # The first yes wins, so a question that is repeated in a state could never act.
    distinct: dict[tuple[str, str, Role], Change] = {}
    for each in (*overrides, *entering):
        distinct.setdefault((each.source, each.question, each.role), each)
    return tuple(distinct.values())


def _entries(reply: Any, key: str, most: int) -> list[Any]:
    entries = reply.get(key)
    if not isinstance(entries, list) or len(entries) > most:
        raise ValueError(f'give a list of at most {most} under "{key}"')
    return entries


def _text(entry: Any, key: str, longest: int) -> str:
    value = entry.get(key) if isinstance(entry, dict) else None
    text = one_line(value) if isinstance(value, str) else ""
    if len(text) > longest or not any(map(str.isalnum, text)):
        raise ValueError(f'each "{key}" is some words, of up to {longest} characters')
    return text


def _list(items: object, most: int) -> dict[str, Any]:
    return {"type": "array", "items": items, "maxItems": most}


def _object(**properties: object) -> dict[str, Any]:
    return _closed(properties)


def _closed(properties: Mapping[str, object]) -> dict[str, Any]:
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }
