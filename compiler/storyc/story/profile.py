"""A written profile of one character."""

from __future__ import annotations

from dataclasses import dataclass

from storyc.story.storyline import Action

INTRODUCTION = (
    r"(?:You(?: are|['’]re)(?: now)?(?: called| named| playing| role-?playing as)?"
    r"|You(?: will)? (?:play|act as|role-?play as)|Your name is|Act as)"
)
"""The pattern of the words before a persona's name."""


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
    chats: tuple[tuple[Action, ...], ...] = ()
    """Its example chats, which no paragraph holds."""
    second_person: bool = False
    """Whether its "you" is the character. In most cards it is the player."""
