"""JSONL: one row a line."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain, islice

from storyc.errors import StorycError
from storyc.story.readers.chat_log import is_chat, read_chat
from storyc.story.readers.json_values import JsonObject, parse_json
from storyc.story.readers.rows import EXAMPLE_ROW, read_row, with_performers
from storyc.story.source import Source
from storyc.story.storyline import Action


def read(source: Source) -> list[Action]:
    """Return one action for each line that is not blank, or a chat log's actions."""
    file = source.file
    values = _values(source)
    first = list(islice(values, 1))
    if first and is_chat(first[0][1]):
        return read_chat(source, [*first, *values])
    actions = []
    for number, row in chain(first, values):
        if not isinstance(row, JsonObject):
            raise StorycError(
                f"{file}:{number}: this line is not an object. "
                f"Write it as {EXAMPLE_ROW}."
            )
        actions.append(read_row(row, file))
    return with_performers(actions, file)


def _values(source: Source) -> Iterator[tuple[int, object]]:
    file = source.file
    for number, line in enumerate(source.text.split("\n"), start=1):
        # Files that were joined end to end keep each one's byte-order mark.
        if written := line.removeprefix("\ufeff").rstrip():
            if written in ("[", "{"):
                raise StorycError(
                    f"{file}:{number}: a value runs over several lines. "
                    "Put each row on one line, or save one list of rows as .json."
                )
            yield number, parse_json(written, file, number)
