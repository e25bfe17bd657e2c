"""The longest line that a story may have."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress

from storyc.errors import StorycError
from storyc.story.source import NoSpeakers, Source
from storyc.story.storyline import Action

# Forty pages. Learning takes some 400 bytes of memory for each character of a line.
MAX_LINE_CHARACTERS = 100_000
# Here a line of the file may hold the whole story, or a picture or packed code.
_NOT_BY_LINE = (
    *(".json", ".jsonl", ".ndjson", ".fdx", ".xlsx", ".xlsm"),
    *(".twee", ".tw", ".html", ".htm"),
)


def refuse_long_lines(source: Source) -> None:
    """Refuse a file with too long a line, before a reader spends time on it."""
    if source.path.suffix.lower() in _NOT_BY_LINE:
        return
    # What an empty file means is for its reader to say.
    with suppress(NoSpeakers):
        for number, line in enumerate(source.text.split("\n"), start=1):
            _check(line, source.file, number)


def refuse_long_actions(actions: Iterable[Action]) -> None:
    """Refuse too long a speech, however it lay in its file."""
    for action in actions:
        _check(action.in_scene, action.file, action.line)


def _check(text: str, file: str, line: int) -> None:
    if len(text) > MAX_LINE_CHARACTERS:
        raise StorycError(
            f"{file}:{line}: this line has {len(text):,} characters, and the limit is "
            f"{MAX_LINE_CHARACTERS:,}. Split it into speeches, or if it is prose, use "
            "`storyc extract`."
        )
