"""Chat logs: SillyTavern's, and messages with roles as OpenAI's API takes them."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from storyc.errors import StorycError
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
# Role-players put actions between stars. Inside a sentence, stars are emphasis.
_STARRED = re.compile(
    r"(?:^|(?<=[.!?…\"”*~] )|(?<=[。！？」]))\*([^*]+)\*(?![*,]| [a-z])"
)
_EMPHASIS = re.compile(r"(\*{1,3})([^*\s][^*]*)\1")


@dataclass(frozen=True)
class _Message:
    line: int
    speaker: str
    text: str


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
    conversations = [c for c in _conversations(source, values) if c]
    file = source.file
    actions: list[Action] = []
    offstage = []
    for number, conversation in enumerate(conversations, start=1):
        chapter = f"Conversation {number}" if len(conversations) > 1 else ""
        start = len(actions)
        for row in conversation:
            message = _message(row, f"{file}:{row.line}")
            parts = _actions(message, chapter, file)
            actions += parts
            if not parts:
                offstage.append(row.line)
        if len(actions) > start:
            actions[start] = replace(actions[start], back=0)
    if not any(action.performers for action in actions):
        raise NoSpeakers(
            f"{file}: nobody speaks in this chat, apart from hidden, system and tool "
            "messages. Export a chat that has replies in it."
        )
    note_lines(source, offstage, "left out: a hidden, system, tool or empty message.")
    return actions


def _conversations(
    source: Source, values: Sequence[tuple[int, object]]
) -> Iterator[list[JsonObject]]:
    def as_object(line: int, value: object) -> JsonObject:
        if not isinstance(value, JsonObject):
            raise StorycError(
                f"{source.file}:{line}: a message here is not an object. "
                f"Write it as {_EXAMPLE}."
            )
        return value

    loose: list[JsonObject] = []
    for line, value in values:
        fields = _fields(value)
        messages = fields.get("messages", value)
        is_header = fields.keys() & _HEADER_KEYS and not fields.keys() & _MESSAGE_KEYS
        if isinstance(messages, list):
            yield loose
            yield [as_object(line, message) for message in messages]
            loose = []
        elif is_header:
            yield loose
            loose = []
        else:
            loose.append(as_object(line, value))
    yield loose


def _message(row: JsonObject, where: str) -> _Message:
    """Return who says what. A message that is no part of the story has no text."""
    fields = _fields(row)
    name, extra = _string(fields.get("name")), _fields(fields.get("extra"))
    if "mes" in fields or "swipes" in fields:
        # SillyTavern marks a hidden message as a system one.
        if fields.get("is_system") in (True, "true"):
            return _Message(row.line, "", "")
        unnamed = "User" if fields.get("is_user") is True else "Assistant"
        speaker = "" if extra.get("type") == "narrator" else name or unnamed
        return _Message(row.line, speaker, _chosen_swipe(fields))
    role = _string(fields.get("role")).lower()
    # Tool calls and reasoning may be items of their own, with a type and no role.
    if role in _OFFSTAGE_ROLES or (not role and "type" in fields):
        return _Message(row.line, "", "")
    content = fields.get("content") or fields.get("refusal") or ""
    silent = fields.keys() & {"content", "tool_calls", "function_call", "audio"}
    if not role or not (content or silent) or not isinstance(content, str | list):
        raise StorycError(
            f'{where}: this message needs a "role" and text as its "content". '
            f"Write it as {_EXAMPLE}."
        )
    parts = content if isinstance(content, list) else [content]
    return _Message(row.line, name or role.title(), " ".join(map(_part_text, parts)))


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


def _actions(message: _Message, chapter: str, file: str) -> list[Action]:
    """Return the message as one action, with its starred directions beside it."""
    text = _REASONING.sub("", message.text).strip()
    if not text:
        return []
    pieces = _STARRED.split(text)
    said, done = (_unstarred(pieces[start::2]) for start in (0, 1))
    performers = (message.speaker,) if message.speaker else ()
    line = message.line
    if not (said and performers):
        return [Action(_unstarred(pieces), performers, False, chapter, file, line)]
    speech = Action(said, performers, True, chapter, file, line)
    if not done:
        return [speech]
    direction = Action(done, (), False, chapter, file, line)
    return [speech, direction] if pieces[0] else [direction, speech]


def _unstarred(pieces: Sequence[str]) -> str:
    return " ".join(_EMPHASIS.sub(r"\2", " ".join(pieces)).split())


def _fields(value: object) -> dict[str, object]:
    fields = value.fields if isinstance(value, JsonObject) else []
    return {key.strip().lower(): item for key, item in fields}


def _string(value: object) -> str:
    return one_line(value) if isinstance(value, str) else ""
