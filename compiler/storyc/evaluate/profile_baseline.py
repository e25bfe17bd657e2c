"""The extract-then-aggregate baseline: a model writes a profile, piece by piece."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TypeVar

from storyc.evaluate.splits import Split
from storyc.llm import Chat, render
from storyc.story.readers.tidy import one_line

# Each request fits a context of 4,096 tokens.
PAIRS_A_PIECE = 16
LINES_BEFORE = 2
NOTES_AT_ONCE = 8
_REPLY_TOKENS = 300

_T = TypeVar("_T")


def extracted_profile(chat: Chat, split: Split) -> str:
    """Return one paragraph from the learning pairs, or "" if the model gave none."""
    lines = [
        [each.in_scene for each in (*pair.scene[-LINES_BEFORE:], pair.action)]
        for pair in split.learning
    ]

    def ask(kind: str, pieces: Iterator[Sequence[object]]) -> list[str]:
        prompts = [
            render(
                "sketch", None, _REPLY_TOKENS, name=split.name, kind=kind, piece=each
            )
            for each in pieces
        ]
        return list(filter(None, chat.ask_each(prompts, one_line)))

    notes = ask("scenes", _pieces(lines, PAIRS_A_PIECE))
    while len(notes) > 1:
        notes = ask("notes", _pieces(notes, NOTES_AT_ONCE))
    return "".join(notes)


def _pieces(items: Sequence[_T], size: int) -> Iterator[Sequence[_T]]:
    return (items[start : start + size] for start in range(0, len(items), size))
