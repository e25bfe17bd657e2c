"""A row of a JSON or JSONL story, as an action."""

from __future__ import annotations

from storyc.errors import StorycError
from storyc.story.names import name_key
from storyc.story.readers.json_values import JsonObject
from storyc.story.readers.labels import split_label, split_names
from storyc.story.readers.tidy import one_line
from storyc.story.storyline import Action

EXAMPLE_ROW = '{"speaker": "Mara", "text": "Hello."}'

# In each, the first key that a row fills is the one read.
_TEXT_KEYS = ("text", "action")
_PERFORMER_KEYS = ("speaker", "character", "characters")
_KEYS = (*_TEXT_KEYS, *_PERFORMER_KEYS, "chapter")
_NOBODY = ("", "environment", "other")


def read_row(row: JsonObject, file: str, chapter: str = "") -> Action:
    """Return the row's action. Every row gives one, so that indexes match the file."""
    where = f"{file}:{row.line}"
    fields = _known_fields(row, where)
    present = [key for key in _TEXT_KEYS if key in fields]
    if not present:
        raise StorycError(
            f'{where}: this row has no "text" or "action". Write it as {EXAMPLE_ROW}.'
        )
    key = next((key for key in present if fields[key]), present[0])
    text = _text(fields[key], key, where)
    performers = _performers(fields, where)
    speech = _without_label(text, performers)
    return Action(
        text=text if speech is None else speech,
        performers=performers,
        spoken=bool(performers) and (key == "text" or speech is not None),
        chapter=_text(fields.get("chapter", ""), "chapter", where) or chapter,
        file=file,
        line=row.line,
    )


def with_performers(actions: list[Action], file: str) -> list[Action]:
    """Return the actions, unless nobody performs any of them."""
    if not actions:
        raise StorycError(f"{file}: there are no rows. Add some like {EXAMPLE_ROW}.")
    if not any(action.performers for action in actions):
        raise StorycError(
            f"{file}: no row says who speaks or acts. "
            'Name them under "speaker", "character" or "characters".'
        )
    return actions


def _known_fields(row: JsonObject, where: str) -> dict[str, object]:
    fields: dict[str, object] = {}
    for written, value in row.fields:
        key = written.strip().lower()
        if key in _KEYS and value is not None:
            if key in fields:
                raise StorycError(f'{where}: this row has "{key}" twice. Keep one.')
            fields[key] = value
    return fields


def _text(value: object, key: str, where: str) -> str:
    if not isinstance(value, str):
        raise StorycError(f'{where}: "{key}" is not text. Give it a string in quotes.')
    return one_line(value)


def _performers(fields: dict[str, object], where: str) -> tuple[str, ...]:
    key = next((key for key in _PERFORMER_KEYS if fields.get(key)), "")
    value = fields.get(key, [])
    listed = value if isinstance(value, list) else [value]
    names = (_text(name, key, where) for name in listed if name is not None)
    return tuple(name for name in names if name_key(name).rstrip(".") not in _NOBODY)


def _without_label(text: str, performers: tuple[str, ...]) -> str | None:
    """Return what follows `Name:`, if the text opens with its own performers."""
    parts = split_label(text)
    if parts is None:
        return None
    label, speech = parts
    keys = set(map(name_key, performers))
    if name_key(label) in keys or set(map(name_key, split_names(label))) <= keys:
        return speech
    # A name may hold the brackets or the colon that a label is split at.
    for name in performers:
        if text.startswith(f"{name}:"):
            return text[len(name) + 1 :].lstrip()
    return None
