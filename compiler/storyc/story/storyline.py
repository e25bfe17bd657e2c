"""A story as an ordered list of actions, and the scene-action pairs in it."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass

# The window of the published method, and of the runtime's local checker.
SCENE_LENGTH = 10


@dataclass(frozen=True)
class Action:
    """One line of a story: a speech, or something narrated."""

    text: str
    """On one line, and without the speaker's name."""
    performers: tuple[str, ...] = ()
    """Who speaks or acts. Empty for scenery and for nobody in particular."""
    spoken: bool = False
    chapter: str = ""
    file: str = ""
    line: int = 0

    @property
    def in_scene(self) -> str:
        """The action as a line of scene text."""
        if self.spoken and self.performers:
            return f"{' & '.join(self.performers)}: {self.text}"
        return self.text


@dataclass(frozen=True)
class Pair:
    """One action of a character, with the scene that led to it."""

    scene: tuple[Action, ...]
    action: Action
    index: int
    """The action's place in the storyline."""

    @property
    def scene_text(self) -> str:
        """The scene as a module receives it: one action a line, newest last."""
        return "\n".join(action.in_scene for action in self.scene)


@dataclass(frozen=True)
class Storyline:
    """All the actions of a story, in order."""

    actions: tuple[Action, ...]

    def cast(self) -> dict[str, int]:
        """Return how often each character acts, the busiest first."""
        counts = Counter(name for action in self.actions for name in action.performers)
        return dict(counts.most_common())

    def pairs_for(self, name: str) -> tuple[Pair, ...]:
        """Return each action of this character with its scene, in story order."""
        return tuple(
            Pair(self._scene_before(index), action, index)
            for index, action in enumerate(self.actions)
            if name in action.performers
        )

    def _scene_before(self, index: int) -> tuple[Action, ...]:
        # A shared action may be listed once for each performer. Its own copies would
        # give it away, so its scene ends before the first of them.
        action, end = self.actions[index], index
        while (
            not action.spoken
            and end > max(0, index - SCENE_LENGTH)
            and self.actions[end - 1].in_scene == action.in_scene
        ):
            end -= 1
        return self.actions[max(0, end - SCENE_LENGTH) : end]
