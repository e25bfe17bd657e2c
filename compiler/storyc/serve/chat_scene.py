"""From a chat to a scene, and from guidance back to a chat."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

from storyc_runtime import Guidance
from storyc_runtime.scene import is_name

Message = Mapping[str, Any]
# OpenAI's newer name for the system role is "developer".
_INSTRUCTING = ("system", "developer")
_EXAMPLES = {"example_user": "user", "example_assistant": "assistant"}
# SillyTavern may put quotation marks round all of a user's message.
_LABELLED = re.compile(r'("?)([^\s:"*(\[][^:"*,!?]{0,59}): (.+)\1')
_USER = "User"
# The guidance asks for the character's next line, and Impersonate for the user's.
_GIVE_WAY = "If the last system message asks for something else, do as it says."


def actions_of(
    messages: Iterable[Message],
    character: str,
    user: str = _USER,
    cast: Collection[str] = (),
) -> list[str]:
    """Write one `Name: text` line for each message."""
    speakers = {"user": user, "assistant": character}
    said = [
        (each["role"], " ".join((each.get("name") or "").split()), text)
        for each in messages
        if each.get("role") in speakers and (text := " ".join(_text_of(each).split()))
    ]
    # An app that names speakers in the text names them all, so "Listen: " is no name.
    plain = {role for role, _, text in said if not _label_of(text)}
    lines = []
    for role, name, text in said:
        who, found = name or speakers[role], _LABELLED.fullmatch(text)
        if found and (
            found[2] == who or (not name and (found[2] in cast or role not in plain))
        ):
            who, text = found[2], found[3]
        lines.append(f"{who}: {text}")
    return lines


def with_guidance(messages: Sequence[Message], guidance: Guidance) -> list[Message]:
    """Return the chat with the guidance joined to its opening system messages."""
    roles = [each.get("role") in _INSTRUCTING for each in messages]
    # Many chat templates refuse a second one. A later one means something by its place.
    opening = roles.index(False) if False in roles else max(1, len(roles) - 1)
    rest = [
        {**each, "role": "system"} if instructs else dict(each)
        for each, instructs in zip(messages[opening:], roles[opening:], strict=True)
    ]
    character = guidance.brief.name if guidance.brief else "Assistant"
    own = [_with_speaker(each, character) for each in messages[:opening]]
    parts = [*filter(str.strip, own), guidance.messages[0]["content"]]
    if rest and roles[-1]:
        parts.append(_GIVE_WAY)
    return [{"role": "system", "content": "\n\n".join(parts)}, *rest]


def _with_speaker(message: Message, character: str) -> str:
    """Return a system message's text, which for an example says whose line it is."""
    if role := _EXAMPLES.get(message.get("name") or ""):
        line = {"role": role, "content": message.get("content")}
        return "".join(actions_of([line], character))
    return _text_of(message)


def _label_of(text: str) -> str | None:
    found = _LABELLED.fullmatch(text)
    return found[2] if found and is_name(found[2]) else None


def _text_of(message: Message) -> str:
    content = message.get("content") or ""
    if isinstance(content, str):
        return content
    # Pictures and sounds are parts too, and have no text.
    return "\n".join(part["text"] for part in content if part.get("text"))
