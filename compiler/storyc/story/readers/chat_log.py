"""Chat logs: SillyTavern's, and messages with roles as OpenAI's API takes them."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from storyc.errors import StorycError
from storyc.story.readers.chat_turns import actions_in
from storyc.story.readers.json_values import JsonObject
from storyc.story.readers.left_out import note_lines
from storyc.story.readers.tidy import one_line
from storyc.story.source import NoSpeakers, Source
from storyc.story.storyline import Action

_EXAMPLE = '{"role": "user", "content": "Hello."}'
_HEADER_KEYS = {"user_name", "character_name", "chat_metadata"}
_MESSAGE_KEYS = {"mes", "swipe_id", "role"}
_OFFSTAGE_ROLES = ("system", "developer", "tool", "function")
_TEXT_PARTS = ("text", "input_text", "output_text", "refusal")
_REASONING = re.compile(r"(?s)\A\s*<(think(?:ing)?)>.*?</\1>")
_NAME_KEYS = ("name", "character_name", "char_name", "character", "speaker", "sender")
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_NARRATORS = ("narrator", "system")
# Newer logs fill the header's names with this.
_NO_NAME = "unused"


def is_chat(value: object) -> bool:
    """Tell whether this value opens a chat log, and not a story of rows."""
    if isinstance(value, list):
        return bool(value) and is_chat(value[0])
    fields = _fields(value)
    if isinstance(messages := fields.get("messages"), list) and messages:
        return is_chat(messages)
    # A list under one of these keys is a chapter that happens to have its name.
    keys = {key for key, item in fields.items() if not isinstance(item, list)}
    return not keys & {"text", "action"} and bool(keys & (_HEADER_KEYS | _MESSAGE_KEYS))


def read_chat(source: Source, values: Sequence[tuple[int, object]]) -> list[Action]:
    """Return the actions of these messages or conversations, each with its line."""
    conversations = [c for c in _conversations(source, values) if c[1]]
    file, keep = source.file, source.options.keep_hidden
    actions: list[Action] = []
    offstage, hidden = [], []
    for number, (header, rows) in enumerate(conversations, start=1):
        chapter = f"Conversation {number}" if len(conversations) > 1 else ""
        start, messages = len(actions), []
        for row in rows:
            speaker, text = _message(row, header, f"{file}:{row.line}")
            text = _REASONING.sub("", text).strip()
            if not text:
                offstage.append(row.line)
            elif _is_hidden(_fields(row)) and not keep:
                hidden.append(row.line)
            else:
                who = (speaker,) if speaker else ()
                messages.append(Action(text, who, True, chapter, file, row.line))
        actions += [action for parts in actions_in(messages) for action in parts]
        if len(actions) > start:
            actions[start] = replace(actions[start], back=0)
    if not any(action.performers for action in actions):
        way = "Pass --keep-hidden" if hidden else "Export a chat that has replies in it"
        raise NoSpeakers(
            f"{file}: nobody speaks in this chat, apart from hidden, system and tool "
            f"messages. {way}."
        )
    note_lines(source, hidden, "left out: a hidden message. --keep-hidden reads it.")
    note_lines(source, offstage, "left out: a system, tool or empty message.")
    return actions


def _conversations(
    source: Source, values: Sequence[tuple[int, object]]
) -> Iterator[tuple[dict[str, object], list[JsonObject]]]:
    """Yield each conversation's header and messages."""

    def as_object(line: int, value: object) -> JsonObject:
        if not isinstance(value, JsonObject):
            raise StorycError(
                f"{source.file}:{line}: a message here is not an object. "
                f"Write it as {_EXAMPLE}."
            )
        return value

    header: dict[str, object] = {}
    loose: list[JsonObject] = []
    for line, value in values:
        fields = _fields(value)
        messages = fields.get("messages", value)
        is_header = fields.keys() & _HEADER_KEYS and not fields.keys() & _MESSAGE_KEYS
        if isinstance(messages, list):
            yield header, loose
            yield fields, [as_object(line, message) for message in messages]
            loose = []
        elif is_header:
            yield header, loose
            header, loose = fields, []
        else:
            loose.append(as_object(line, value))
    yield header, loose


def _message(row: JsonObject, header: dict[str, object], where: str) -> tuple[str, str]:
    """Return who says what. A message that is no part of the story has no text."""
    fields = _fields(row)
    if "mes" in fields or "swipes" in fields:
        extra = _fields(fields.get("extra"))
        role = "user" if fields.get("is_user") in (True, "true") else "assistant"
        name, kind = _speaker(fields, header, role), extra.get("type")
        # The app's own notices are marked as hidden turns are, but have a type.
        notice = kind or extra.get("tool_invocations") or name == "SillyTavern System"
        if kind == "narrator":
            name = ""
        elif _is_hidden(fields) and notice:
            return "", ""
        elif _is_hidden(fields) and name.lower() in _NARRATORS:
            name = ""
        return name, _chosen_swipe(fields)
    role = _string(fields.get("role")).lower()
    # Tool calls and reasoning may be items of their own, with a type and no role.
    if role in _OFFSTAGE_ROLES or (not role and "type" in fields):
        return "", ""
    content = fields.get("content") or fields.get("refusal") or ""
    silent = fields.keys() & {"content", "tool_calls", "function_call", "audio"}
    if not role or not (content or silent) or not isinstance(content, str | list):
        raise StorycError(
            f'{where}: this message needs a "role" and text as its "content". '
            f"Write it as {_EXAMPLE}."
        )
    parts = content if isinstance(content, list) else [content]
    return _speaker(fields, header, role), " ".join(map(_part_text, parts))


def _is_hidden(fields: dict[str, object]) -> bool:
    """SillyTavern marks a message that is hidden from the model as a system one."""
    return fields.get("is_system") in (True, "true")


def _speaker(fields: dict[str, object], header: dict[str, object], role: str) -> str:
    """Return the name on the message, or else in the header, or else the role."""
    # A player's row may name the character whom it is said to.
    keys = ("name", "user_name", "speaker", "sender") if role == "user" else _NAME_KEYS
    places = (fields, *(_fields(fields.get(k)) for k in ("extra", "metadata")))
    values = [place.get(key) for place in places for key in (*keys, "author")]
    if role in ("user", "assistant"):
        values.append(header.get("user_name" if role == "user" else "character_name"))
    names = (_string(_fields(value).get("name", value)) for value in values)
    return next((name for name in names if name not in ("", _NO_NAME)), role.title())


def _chosen_swipe(fields: dict[str, object]) -> str:
    """Return the text shown: "mes" copies the chosen swipe, and has any later edit."""
    if shown := _string(fields.get("mes")):
        return shown
    swipes = fields.get("swipes")
    listed = swipes if isinstance(swipes, list) else []
    by_id = {str(index): swipe for index, swipe in enumerate(listed)}
    return _string(by_id.get(_string(fields.get("swipe_id")) or "0"))


def _part_text(part: object) -> str:
    fields = _fields(part)
    if fields.get("type", "text") not in _TEXT_PARTS:
        return ""
    return _string(fields.get("text") or fields.get("refusal") or part)


def _fields(value: object) -> dict[str, object]:
    fields = value.fields if isinstance(value, JsonObject) else []
    return {_HUMP.sub("_", key.strip()).lower(): item for key, item in fields}


def _string(value: object) -> str:
    return one_line(value) if isinstance(value, str) else ""
