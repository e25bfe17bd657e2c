"""Find the answer in whatever a server sends back."""

from __future__ import annotations

import json
import re
from dataclasses import dataclass
from typing import Any

from storyc_runtime.providers import ending_of, text_in

_THOUGHT_START = re.compile(r"<think(?:ing)?>")
_THOUGHT_END = re.compile(r"</think(?:ing)?>")
_FENCE = re.compile(r"^[ \t]*```(?:json)?|```[ \t]*$", re.IGNORECASE | re.MULTILINE)


@dataclass(frozen=True)
class Reply:
    """A completion without its thinking. A count is 0 if the server gave none."""

    text: str
    finish_reason: str
    thought: bool
    prompt_tokens: int
    reply_tokens: int


def field_at(body: object, *path: str | int) -> Any:
    """Return a part of a decoded body, or None if any step to it is missing."""
    part: Any = body
    try:
        for step in path:
            part = part[step]
    except (LookupError, TypeError):
        return None
    return part


def reply_in(body: object) -> Reply | None:
    """Read a chat completion, or an error that says how one ended. Else give None."""
    if not (ending := ending_of(body)):
        return None
    choice, whole = field_at(body, "choices", 0), text_in(body)
    text = _without_thinking(whole)
    thought = (
        text != whole.strip()
        or field_at(choice, "message", "content", 0, "thinking")
        or field_at(choice, "message", "reasoning_content")
        or field_at(choice, "message", "reasoning")
        or field_at(body, "usage", "completion_tokens_details", "reasoning_tokens")
    )
    counts = (field_at(body, "usage", f"{p}_tokens") for p in ("prompt", "completion"))
    return Reply(
        text,
        ending,
        bool(thought),
        *(max(count, 0) if isinstance(count, int) else 0 for count in counts),
    )


def decoded(text: str, schema: dict[str, Any] | None) -> object:
    """Return a reply's JSON, or its text if there is no schema. Raise ValueError."""
    if not text:
        raise ValueError("it was empty")
    if schema is None:
        return text
    _, *fenced = _FENCE.split(text)
    text = fenced[0] if len(fenced) > 1 else text
    wants_object = schema.get("type") == "object"
    if wants_object and not text.lstrip().startswith("[") and "{" in text:
        text = text[text.index("{") : text.rfind("}") + 1]
    try:
        value = json.loads(text)
    except (ValueError, RecursionError):
        raise ValueError("it was not valid JSON") from None
    if wants_object and not isinstance(value, dict):
        raise ValueError("it was not a JSON object")
    return value


def _without_thinking(text: str) -> str:
    try:
        # A tag inside a whole JSON reply is quoted from the story.
        json.loads(text)
    except (ValueError, RecursionError):
        text = _THOUGHT_END.split(text, maxsplit=1)[-1].strip()
    return "" if _THOUGHT_START.match(text) else text.strip()
