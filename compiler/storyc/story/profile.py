"""A written profile of one character."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class Paragraph:
    """A paragraph of a profile. A list or a table keeps its line breaks."""

    text: str
    heading: str = ""
    line: int = 1


@dataclass(frozen=True)
class Profile:
    """What a writer says of a character."""

    name: str
    """From the card or the title, or else from the file's name."""
    file: str
    paragraphs: tuple[Paragraph, ...]
    notes: tuple[str, ...] = ()
    """What the writer should know of how the file was read."""
