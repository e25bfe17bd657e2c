"""A .txt or .md file."""

from __future__ import annotations

from storyc.story.readers.plain_text import read_plain_text
from storyc.story.source import Source
from storyc.story.storyline import Action


def read(source: Source) -> list[Action]:
    """Return the script's speeches and narration, in order."""
    return read_plain_text(source.text, source.file)
