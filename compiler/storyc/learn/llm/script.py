"""One character's part of a story, in windows that a model can read."""

from __future__ import annotations

import hashlib
import math
from collections import Counter
from collections.abc import Iterable, Sequence

from storyc.learn.frontend import Inputs
from storyc.learn.reach import Reaches
from storyc.story.excerpts import LINE_CHARACTERS, places_near

# A reader misses details, and a tester lines, in much more than 14,000 tokens.
WINDOW_BYTES = 56_000
# The rest of a context is for the instructions, the statements and the reply.
_BYTES_A_CONTEXT_TOKEN = 1.3
_NUMBER_BYTES = 8
_CUE = 130

Window = Sequence[int]
"""Places in the storyline, in order."""


def evenly(windows: Sequence[Window], most: int) -> list[Window]:
    """Return so many of the windows, spread over the story."""
    count = min(most, len(windows))
    return [windows[at * len(windows) // count] for at in range(count)]


class CharacterScript:
    """The lines that bear on a character, each known again wherever it moves."""

    def __init__(self, inputs: Inputs) -> None:
        story = inputs.story
        self.name, self.narrates = inputs.name, inputs.narrates
        self.actions, self.cast = story.actions, list(story.cast())
        self.reaches = Reaches(story)
        self.pairs = {pair.index: pair for pair in story.pairs_for(self.name)}
        self.keys: dict[int, str] = {}
        seen: Counter[str] = Counter()
        for at in places_near(story, self.name, self.narrates):
            lines = (*story.places_before(at, 1), at)
            text = "\n".join(self.actions[each].in_scene for each in lines)
            seen[text] += 1
            counted = f"{seen[text]}\n{text}".encode(errors="replace")
            self.keys[at] = hashlib.sha256(counted).hexdigest()[:8]
        self.learning = [at for at in self.keys if at < inputs.until]
        self.unseen = [at for at in self.keys if at >= inputs.until]
        context = inputs.chat.server.context if inputs.chat else None
        self.room = min(WINDOW_BYTES, int((context or 1e9) * _BYTES_A_CONTEXT_TOKEN))
        """How many bytes of story one request may hold."""

    def line(self, at: int) -> str:
        """Return an action as a prompt shows it."""
        return self.actions[at].in_scene[:LINE_CHARACTERS]

    def exchange(self, at: int) -> list[str]:
        """Return one of the character's lines, after the end of the line before it."""
        before = [each.in_scene for each in self.pairs[at].scene[-1:]]
        cues = (x if len(x) <= _CUE else f"{x[:20]}… {x[20 - _CUE:]}" for x in before)
        return [*cues, self.line(at)[: 2 * _CUE]]

    def own(self, places: Iterable[int]) -> list[int]:
        """Return the places at which the character acts."""
        return [at for at in places if at in self.pairs]

    def keys_of(self, places: Iterable[int]) -> set[str]:
        """Return the digests of these lines."""
        return {self.keys[at] for at in places}

    def size(self, places: Iterable[int]) -> int:
        """Return how many bytes of a prompt these lines take."""
        return sum(len(self.line(at).encode()) + _NUMBER_BYTES for at in places)

    def windows(self, places: Window, room: int = 0) -> list[Window]:
        """Part the places into the fewest equal windows that fit."""
        total = self.size(places)
        count = math.ceil(total / (room or self.room))
        windows: list[list[int]] = [[] for _ in range(count)]
        used = 0
        for at in places:
            windows[used * count // total].append(at)
            used += self.size([at])
        return [window for window in windows if window]
