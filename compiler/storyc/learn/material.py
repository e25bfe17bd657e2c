"""What a front end is given for one character, and what it gives back."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from storyc.progress import Progress, silent
from storyc.settings import Settings
from storyc.story.profile import Profile
from storyc.story.storyline import Pair, Storyline
from storyc.tree import Section

if TYPE_CHECKING:
    from storyc.learn.keyless.learner import KeylessLearner
    from storyc.models.chat import Chat


@dataclass(frozen=True)
class Material:
    """All that there is to learn a character from."""

    name: str
    story: Storyline = Storyline(())
    pairs: Sequence[Pair] = ()
    """Those of the character's pairs that may be learned from."""
    keyless: KeylessLearner | None = None
    """It has the story's tags. None if there is no story."""
    profile: Profile | None = None
    chat: Chat | None = None
    settings: Settings = Settings()
    progress: Progress = silent
    standing: tuple[Section, ...] = ()
    """What the same front end learned in the last compile."""

    @property
    def until(self) -> int:
        """How many of the story's actions may be learned from."""
        if self.settings.learn_fraction == 1:
            return len(self.story.actions)
        return self.pairs[-1].index + 1 if self.pairs else 0

    @property
    def narrates(self) -> bool:
        return self.name == self.settings.narrator


@dataclass(frozen=True)
class Lesson:
    """What one front end learned."""

    sections: tuple[Section, ...] = ()
    notes: tuple[str, ...] = ()
    """Sentences for the compile's summary."""
    chapters: int = 0
    """How many chapters the story has, if a rule depends on the chapter."""
