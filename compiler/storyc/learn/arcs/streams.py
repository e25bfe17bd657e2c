"""A model's two readings of a story: its events, and the character's states of mind."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from storyc.learn.frontend import Inputs
from storyc.llm import Chat, render
from storyc.llm.schemas import Shape, checked, fields, listed, one_of, words
from storyc.story.storyline import Action
from storyc.tree import SourceLine

SCALE = one_of(range(1, 6))
LONGEST_LINE = 400
# A request's story text, in bytes, and the same for each token of a short context.
_MOST_ROOM, _ROOM_A_TOKEN = 24_000, 1.0
_LINE_FRAME = 8
# What leads up to an action, and so gives it its meaning.
_LINES_BEFORE = 3
_MOST_EVENTS = 4
_REPLY_TOKENS = 800
_MIND = ("feelings", "beliefs", "wants", "plans", "attitudes", "self_knowledge")


@dataclass(frozen=True)
class Note:
    """What a model made of one moment, and the line of the story that it rests on."""

    chapter: int
    text: str
    weight: int
    """An event's intensity, or the size of a change of state."""
    line: SourceLine


@dataclass(frozen=True)
class _Passage:
    chapter: int
    actions: Sequence[Action]

    def note(self, text: str, weight: int, number: int) -> Note:
        action = self.actions[number - 1]
        line = SourceLine(action.text, action.chapter, action.file, action.line)
        return Note(self.chapter, text, weight, line)

    @property
    def line(self) -> Shape:
        return one_of(range(1, len(self.actions) + 1))


def room_in(chat: Chat) -> int:
    """Return how many bytes of story, or of notes, one request may hold."""
    return min(_MOST_ROOM, int((chat.server.context or _MOST_ROOM) * _ROOM_A_TOKEN))


def event_stream(inputs: Inputs, chat: Chat) -> list[Note]:
    """Return the events that matter to the character's inner life."""
    notes, summary = [], ""
    for passage in _passages(inputs, chat, "events"):
        event = fields(
            line=passage.line,
            event=words(160),
            participants=listed(words(40), 4),
            effect=words(160),
            relationships=words(120),
            intensity=SCALE,
        )
        shape = fields(events=listed(event, _MOST_EVENTS), summary=words(500))
        reply = _ask(chat, "arc_events", shape, inputs.name, summary, passage)
        for each in reply["events"]:
            people = ", ".join(each["participants"])
            parts = each["event"], people, each["effect"], each["relationships"]
            text = " | ".join(filter(None, parts))
            notes.append(passage.note(text, each["intensity"], each["line"]))
        summary = reply["summary"]
    return notes


def state_stream(inputs: Inputs, chat: Chat) -> list[Note]:
    """Return the character's state of mind after each passage."""
    notes, profile = [], ""
    for passage in _passages(inputs, chat, "states of mind"):
        mind = dict.fromkeys(_MIND, words(120))
        shape = fields(**mind, line=passage.line, change=SCALE, profile=words(1500))
        reply = _ask(chat, "arc_state", shape, inputs.name, profile, passage)
        text = " | ".join(f"{side}: {reply[side]}" for side in _MIND if reply[side])
        notes.append(passage.note(text, reply["change"], reply["line"]))
        profile = reply["profile"]
    return notes


def _ask(
    chat: Chat, template: str, shape: Shape, name: str, so_far: str, passage: _Passage
) -> Shape:
    lines = list(enumerate(map(_shown, passage.actions), start=1))
    values = {"name": name, "so_far": so_far, "chapter": passage.chapter}
    prompt = render(template, shape, _REPLY_TOKENS, lines=lines, **values)
    reply: Shape = chat.ask(prompt, partial(checked, shape))
    return reply


def _passages(inputs: Inputs, chat: Chat, sought: str) -> Iterator[_Passage]:
    """Yield the character's part of each chapter, cut where it is too long."""
    chapters, room = inputs.story.chapters(), room_in(chat)
    parts: dict[int, dict[Action, None]] = {}
    for pair in inputs.pairs:
        near = (*pair.scene[-_LINES_BEFORE:], pair.action)
        part = parts.setdefault(chapters[pair.action.chapter], {})
        part |= dict.fromkeys(a for a in near if a.chapter == pair.action.chapter)
    for done, chapter in enumerate(sorted(parts)):
        inputs.progress(f"Reading {inputs.name}'s {sought}", done, len(parts))
        actions: list[Action] = []
        used = 0
        for action in parts[chapter]:
            size = len(_shown(action).encode()) + _LINE_FRAME
            if actions and used + size > room:
                yield _Passage(chapter, actions)
                actions, used = [], 0
            actions.append(action)
            used += size
        yield _Passage(chapter, actions)


def _shown(action: Action) -> str:
    return action.in_scene[:LONGEST_LINE]
