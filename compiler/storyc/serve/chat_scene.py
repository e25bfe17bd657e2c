"""From a chat to a scene, and from guidance back to a chat."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from storyc_runtime import Guidance

Message = Mapping[str, Any]
# OpenAI's newer name for the system role is "developer".
_INSTRUCTING = ("system", "developer")


def actions_of(
    messages: Iterable[Message], character: str, user: str = "User"
) -> list[str]:
    """Write one `Name: text` line for each message."""
    speakers = {"user": user, "assistant": character}
    lines = []
    for message in messages:
        text = " ".join(_text_of(message).split())
        if text and message.get("role") in speakers:
            who = " ".join((message.get("name") or speakers[message["role"]]).split())
            lines.append(f"{who}: {text.removeprefix(f'{who}: ')}")
    return lines


def with_guidance(messages: Sequence[Message], guidance: Guidance) -> list[Message]:
    """Return the chat with one system message, first: its own, then the guidance."""
    # Many chat templates refuse a second system message, or a late one.
    own = [_text_of(each) for each in messages if each.get("role") in _INSTRUCTING]
    parts = [*filter(str.strip, own), guidance.messages[0]["content"]]
    return [
        {"role": "system", "content": "\n\n".join(parts)},
        *(dict(each) for each in messages if each.get("role") not in _INSTRUCTING),
    ]


def _text_of(message: Message) -> str:
    content = message.get("content") or ""
    if isinstance(content, str):
        return content
    # Pictures and sounds are parts too, and have no text.
    return "\n".join(part["text"] for part in content if part.get("text"))
