"""Parting a speech from the stage directions written inside it."""

from __future__ import annotations

import re
from dataclasses import replace

from storyc.story.storyline import Action

SQUARE = re.compile(r"\[([^\[\]]*)\]")
SQUARE_OR_ROUND = re.compile(r"\[([^\[\]]*)\]|\(([^()]*)\)|（([^（）]*)）")


def without_directions(speech: Action, marks: re.Pattern[str]) -> list[Action]:
    """Return the directions that open the speech, its words, and the later ones."""
    before: list[str] = []
    after: list[str] = []
    words: list[str] = []
    at = 0
    for found in marks.finditer(speech.text):
        _add(words, speech.text[at : found.start()], resumed=at > 0)
        if direction := "".join(found.groups("")).strip():
            (after if words else before).append(direction)
        at = found.end()
    _add(words, speech.text[at:], resumed=at > 0)
    if words == [speech.text]:
        return [speech]
    if before and not words and speech.performers:
        # `Jack. [Nods.]` would not say who nods.
        before = [f"{' & '.join(speech.performers)} ({' '.join(before)})"]
    nobody = replace(speech, performers=(), spoken=False)
    parts = ((nobody, before), (speech, words), (nobody, after))
    return [replace(action, text=" ".join(text)) for action, text in parts if text]


def _add(words: list[str], text: str, resumed: bool) -> None:
    text = text.strip()
    if resumed and text[:1] in tuple(".,:;") and text[1:2] in ("", " "):
        # The stop in `Yes. [She goes].` closes the direction, and not the speech.
        if words and words[-1][-1].isalnum():
            words[-1] += text[0]
        text = text[1:].lstrip()
    if text:
        words.append(text)
