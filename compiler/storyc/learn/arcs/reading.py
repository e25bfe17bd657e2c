"""A model's notes on a story: its events, and the character's states of mind."""

from __future__ import annotations

import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from storyc.errors import StorycError
from storyc.learn.frontend import Inputs
from storyc.learn.reach import Reach, routes_in
from storyc.llm import Chat, Prompt, render
from storyc.llm.schemas import NUMBER, Shape, checked, fields, listed, one_of, words
from storyc.story.storyline import Action

STREAMS = ("events", "states")
# A request's story text, in bytes. A short context takes one byte for each token.
_MOST_ROOM = 48_000
_LONGEST_LINE, _LINE_FRAME = 400, 8
# What leads up to an action, and so gives it its meaning.
LINES_BEFORE = 3
# A stream gets one note for so much of the story, and a note takes so many tokens.
_BYTES_A_NOTE, _FEWEST_NOTES, _NOTE_TOKENS = 1500, 4, 80
_LOG = logging.getLogger("storyc")


@dataclass(frozen=True)
class PartLine:
    """A line of the character's part, with its chapter and its route."""

    index: int
    action: Action
    reach: Reach

    @property
    def text(self) -> str:
        return self.action.in_scene[:_LONGEST_LINE]

    @property
    def route(self) -> str:
        return " and ".join(map(str, self.reach.conditions))

    @property
    def size(self) -> int:
        return len(self.text.encode()) + _LINE_FRAME


@dataclass(frozen=True)
class Note:
    """What a model made of one moment, and the line that it rests on."""

    stream: str
    text: str
    weight: int
    line: PartLine


def room_in(chat: Chat) -> int:
    """Return how many bytes of story, or of notes, one request may hold."""
    return min(_MOST_ROOM, chat.server.context or _MOST_ROOM)


def part_of(inputs: Inputs) -> list[PartLine]:
    """Return the character's lines and those around them, in order of chapter.

    A line under a passing condition is left out, since no phase could rest on it.
    """
    story = inputs.story
    chapters, routes = story.chapters(), routes_in(story)
    own = {at for pair in inputs.pairs for at in story.copies_of(pair.index)}
    near = {at for index in own for at in story.places_before(index, LINES_BEFORE)}
    lines = [
        PartLine(at, action, Reach(chapters[action.chapter], action.conditions))
        for at, action in enumerate(story.actions[: inputs.until])
        if inputs.narrates or at in own or at in near or at - action.back in own
        if routes.issuperset(action.conditions)
    ]
    return sorted(lines, key=lambda line: line.reach.chapter)


def notes_on(part: Sequence[PartLine], inputs: Inputs, chat: Chat) -> list[Note]:
    """Read the part in windows, of which none waits for another."""
    windows = list(_windows(part, room_in(chat)))
    prompts = []
    for window in windows:
        most = _FEWEST_NOTES + sum(line.size for line in window) // _BYTES_A_NOTE
        most = max(most, len({line.reach for line in window}))
        note = fields(line=NUMBER, note=words(240), weight=one_of(range(1, 6)))
        shape = fields(**dict.fromkeys(STREAMS, listed(note, most)))
        tokens = len(STREAMS) * most * _NOTE_TOKENS
        values = {"name": inputs.name, "narrates": inputs.narrates, "lines": window}
        prompts.append(render("arc_read", shape, tokens, **values))
    firsts = [window[0].reach.chapter for window in windows]
    replies = replies_to(prompts, firsts, inputs, chat)
    return [
        Note(stream, each["note"], each["weight"], window[each["line"] - 1])
        for window, reply in zip(windows, replies, strict=True)
        for stream in STREAMS
        for each in sorted(reply[stream] if reply else (), key=lambda x: x["line"])
        if 1 <= each["line"] <= len(window)
    ]


def replies_to(
    prompts: Sequence[Prompt], chapters: Sequence[int], inputs: Inputs, chat: Chat
) -> list[Shape | None]:
    """Ask about each chapter. A refused passage is left out, unless all of them are."""
    readers = [partial(checked, each.schema or {}) for each in prompts]
    replies = chat.ask_each(prompts, readers, inputs.progress)
    if prompts and not any(replies):
        raise StorycError(
            f"--arcs: the model gave no usable reply about {inputs.name}. Name an "
            "abler one, or leave out --model."
        )
    for chapter, reply in zip(chapters, replies, strict=True):
        if reply is None:
            _LOG.warning(
                "%s's arcs go without a passage from chapter %d, to which the model "
                "gave no usable reply.",
                inputs.name,
                chapter,
            )
    return replies


def _windows(part: Sequence[PartLine], room: int) -> Iterator[list[PartLine]]:
    """Cut from the start, so that a new last chapter changes only the last window."""
    window: list[PartLine] = []
    used = 0
    for line in part:
        if window and used + line.size > room:
            yield window
            window, used = [], 0
        window.append(line)
        used += line.size
    if window:
        yield window
