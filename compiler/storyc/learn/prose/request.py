"""The request for one passage's actions, and the reading of its reply."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from storyc.errors import StorycError
from storyc.learn.prose.grounding import ENVIRONMENT, NARRATOR, OTHER
from storyc.learn.prose.passages import Passage, size_of
from storyc.llm import Prompt, estimate_tokens, render
from storyc.llm.schemas import fields
from storyc.story.readers.tidy import one_line

# About 400 words. Given more at once, a model begins to summarise.
_MOST_ROOM = 2400
# Less would cut ordinary sentences in two.
_LEAST_ROOM = 200
# Enough of the passage before to tell who "she" is, and whose turn it is to speak.
_LEAD_IN_BYTES = 400
# A reply repeats the passage, with some JSON around each action.
_REPLY_TOKENS, _REPLY_TOKENS_A_BYTE = 200, 0.65
_PROMPT_TOKENS_A_BYTE = 0.35
# A speech that the prose ran on from, as in `"Sit down," she said`, has no full stop.
_OPEN_END = re.compile(r"(?i)(?<=[a-zà-ÿ]),?$")


@dataclass(frozen=True)
class ExtractedAction:
    """One action, as the model tells it."""

    performer: str
    spoken: bool
    text: str


def room_in(context: int | None, cast: Sequence[str]) -> int:
    """Return how many bytes of story one request can hold, along with its reply."""
    if context is None:
        return _MOST_ROOM
    empty = _prompt([], "x" * _LEAD_IN_BYTES, cast)
    fixed = estimate_tokens(empty) + empty.max_tokens
    a_byte = _PROMPT_TOKENS_A_BYTE + _REPLY_TOKENS_A_BYTE
    room = int((context - fixed) / a_byte)
    if room < _LEAST_ROOM:
        raise StorycError(
            f"A context of {context} tokens leaves no room for the story. Use a model "
            f"and a --context of {fixed + round(_LEAST_ROOM * a_byte)} or more."
        )
    return min(room, _MOST_ROOM)


def prompts_for(passages: Sequence[Passage], cast: Sequence[str]) -> list[Prompt]:
    """Return one prompt a passage. None waits for another's reply."""
    prompts = []
    for last, passage in zip([None, *passages], passages, strict=False):
        before = (
            " ".join(last.texts) if last and last.chapter == passage.chapter else ""
        )
        lead_in = before.encode()[-_LEAD_IN_BYTES:].decode(errors="ignore")
        prompts.append(_prompt(passage.texts, lead_in, cast))
    return prompts


def read_actions(reply: Any) -> list[ExtractedAction]:
    """Return the reply's actions, or raise ValueError with what is wrong."""
    match reply:
        case {"actions": list(actions)}:
            return [told for told in map(_told, actions) if told.text]
    raise ValueError('give an object with a list under "actions"')


def _told(action: Any) -> ExtractedAction:
    match action:
        case {
            "performer": str(who),
            "kind": "says" | "does" as kind,
            "text": str(text),
        }:
            text = one_line(text)
            if kind == "says":
                text = _OPEN_END.sub(".", text)
            return ExtractedAction(one_line(who), kind == "says", text)
    raise ValueError('each action needs "performer", "kind" (says or does) and "text"')


def _prompt(paragraphs: Sequence[str], lead_in: str, cast: Sequence[str]) -> Prompt:
    names = {"enum": [*cast, OTHER, ENVIRONMENT]} if cast else {}
    action = fields(
        performer={"type": "string", **names},
        kind={"type": "string", "enum": ["says", "does"]},
        text={"type": "string"},
    )
    return render(
        "prose_actions",
        fields(actions={"type": "array", "items": action}),
        _REPLY_TOKENS + int(_REPLY_TOKENS_A_BYTE * sum(map(size_of, paragraphs))),
        cast=cast,
        narrator=NARRATOR in cast,
        lead_in=lead_in,
        paragraphs=paragraphs,
    )
