"""What a front end is given for one character, and what it gives back."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from storyc.progress import Progress, silent
from storyc.settings import Settings
from storyc.story.profile import Profile
from storyc.story.storyline import Pair, Storyline
from storyc.tree import Node, Path, Section

if TYPE_CHECKING:
    from storyc.learn.keyless.learner import KeylessLearner
    from storyc.llm import Chat


@dataclass(frozen=True)
class Inputs:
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
    memory: Mapping[str, Any] = field(default_factory=dict)
    """What it asked to have kept in the sidecar."""
    budget: int | None = None
    """This character's share of --max-tokens."""
    edited: Sequence[tuple[str, Path, Node]] = ()
    """The last compile's nodes that the writer changed, each with topic and path."""
    keeps_machine: bool = False
    """Whether the last compile's states stand, even if they are not learned again."""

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
class Holdout:
    """Firings of some rules, pooled."""

    fired: int = 0
    shown: int = 0
    """Firings after which the character did what the rule says."""
    expected: float = 0.0
    """How many of those the character's base rates alone would give."""

    def __add__(self, other: Holdout) -> Holdout:
        return Holdout(
            self.fired + other.fired,
            self.shown + other.shown,
            self.expected + other.expected,
        )

    @property
    def lift(self) -> float:
        """How many times likelier a behaviour is when its rule fires."""
        return self.shown / self.expected if self.expected else 0.0

    @property
    def in_words(self) -> str:
        """The figures, for a sentence about some rules that did fire."""
        return (
            f"fired {self.fired} times and were right {self.shown / self.fired:.0%} of "
            f"the time (by chance: {self.expected / self.fired:.0%})"
        )


@dataclass(frozen=True)
class Learned:
    """What one front end learned."""

    sections: tuple[Section, ...] = ()
    notes: tuple[str, ...] = ()
    """Sentences for the compile's summary."""
    chapters: int = 0
    """How many chapters the story has, if a rule depends on the chapter."""
    memory: Mapping[str, Any] = field(default_factory=dict)
    """JSON for the sidecar, which the front end gets back next time."""
    holdout: Holdout = Holdout()
    warnings: tuple[str, ...] = ()
