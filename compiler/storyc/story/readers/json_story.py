"""JSON: a list of rows, or an object of chapters that each hold such a list."""

from __future__ import annotations

import re

from storyc.errors import StorycError
from storyc.story.readers import rpgmaker
from storyc.story.readers.chat_log import is_chat, read_chat
from storyc.story.readers.json_values import JsonObject, parse_json
from storyc.story.readers.rows import EXAMPLE_ROW, read_row, with_performers
from storyc.story.readers.tidy import one_line
from storyc.story.source import NoSpeakers, Source
from storyc.story.storyline import Action

_WHO_AND_WHAT = (
    re.compile(rb'(?i)"(?:speaker|characters?|is_user|role)"\s*:'),
    re.compile(rb'(?i)"(?:text|action|mes|content)"\s*:'),
)
_RPG_MAKER_MESSAGE = re.compile(rb'"code"\s*:\s*401\b')


def read(source: Source) -> list[Action]:
    """Return one action for each row, in the file's order."""
    file = source.file
    story = parse_json(source.text, file)
    if rpgmaker.is_event_data(story):
        return rpgmaker.read([source])
    if is_chat(story):
        values = story if isinstance(story, list) else [story]
        lines = (value.line if isinstance(value, JsonObject) else 1 for value in values)
        return read_chat(source, list(zip(lines, values, strict=True)))
    if isinstance(story, JsonObject) and _is_card(story):
        raise NoSpeakers(
            f"{file}: this is a character card, not a script. Give a script or a chat "
            "log as the story, or compile the card with --profile."
        )
    chapters = story.fields if isinstance(story, JsonObject) else [("", story)]
    actions = []
    for title, rows in chapters:
        chapter = one_line(title)
        place = f'"{chapter:.60}"' if chapter else "the story"
        if not isinstance(rows, list):
            raise StorycError(
                f"{file}: {place} is not a list of rows. "
                f'Write the story as {{"Chapter 1": [{EXAMPLE_ROW}]}}.'
            )
        for number, row in enumerate(rows, start=1):
            if not isinstance(row, JsonObject):
                raise StorycError(
                    f"{file}: row {number} of {place} is not an object. "
                    f"Write it as {EXAMPLE_ROW}."
                )
            actions.append(read_row(row, file, chapter))
    return with_performers(actions, file)


def is_other_json(source: Source) -> bool:
    """Tell settings, saves and the like from a story that is damaged."""
    if source.path.suffix.lower() not in (".json", ".jsonl", ".ndjson"):
        return False
    # Without its zero bytes, UTF-16 spells these keys as UTF-8 does.
    data = source.data.replace(b"\0", b"")
    has_rows = all(key.search(data) for key in _WHO_AND_WHAT)
    return not (has_rows or _RPG_MAKER_MESSAGE.search(data))


def _is_card(story: JsonObject) -> bool:
    return any(
        isinstance(value, str)
        and (key in ("first_mes", "char_persona") or value.startswith("chara_card"))
        for key, value in story.fields
    )
