"""A profile's example chats, as exchanges."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from pathlib import PurePath

from storyc.learn.exchanges import MOST_EXCHANGES
from storyc.learn.frontend import Learned
from storyc.learn.profile.drafts import source_key
from storyc.story.profile import Profile
from storyc.story.storyline import Action
from storyc.tree import Evidence, Exchange, Section, SourceLine, Tally

TOPIC = "Example chats"
# About 1,000 tokens: the writer chose these, so they get more room than a story's.
MOST_CHARACTERS = 4000


def learn_examples(profile: Profile, name: str) -> Learned:
    """Return the character's replies that fit, each after the line that it answers."""
    replies = dict(_replies(profile, name))
    file, room = PurePath(profile.file).name, MOST_CHARACTERS
    body: list[Exchange] = []
    for text, reply in replies.items():
        if len(body) < MOST_EXCHANGES and len(text) <= room:
            room -= len(text)
            source = SourceLine(reply.text, file, profile.file, reply.line)
            key = f"{source_key(TOPIC, text, 1)}:1"
            body.append(
                Exchange(text, None, Evidence(key, Tally(), Tally(), (source,)))
            )
    note = f"Example replies in {file}: {len(replies)}. Kept as exchanges: {len(body)}."
    sections = (Section(TOPIC, tuple(body)),) if body else ()
    return Learned(sections, (note,) if profile.chats else ())


def _replies(profile: Profile, name: str) -> Iterator[tuple[str, Action]]:
    for chat in profile.chats:
        cue: list[str] = []
        for action in chat:
            if action.performers == (profile.name,):
                reply = replace(action, performers=(name,))
                yield "\n".join([*cue, _row(reply)]), reply
                cue = []
            elif action.performers:
                cue = [_row(action)]


def _row(action: Action) -> str:
    """A deed keeps its stars, since "nods" alone would not say who does."""
    who = action.performers[0]
    return action.in_scene if action.spoken else f"{who}: *{action.text}*"
