"""A story as an ordered list of actions, and the scene-action pairs in it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from storyc.tree import SourceLine
from storyc.variables import Comparison, Value

# The window of the published method, and of the runtime's local checker.
SCENE_LENGTH = 10
# A shorter line may be a catchphrase, so it is a copy only if a neighbour is one too.
_SURELY_COPIED = 8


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
    back: int = 1
    """How many places earlier stands the action played just before it. 0 for none.

    It is more than 1 where other branches of a choice lie between the two.
    """
    conditions: tuple[Comparison, ...] = ()
    """What the game's variables must all meet for it to be played."""
    place: str = ""
    """The label, node, knot or passage that it is written in."""
    heading: str | None = field(default=None, compare=False)
    """The chapter that it is written under, where `chapter` may be another."""

    @property
    def source(self) -> SourceLine:
        """The line, as evidence cites it."""
        return SourceLine(self.text, self.chapter, self.file, self.line)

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


def common_to(conditions: Sequence[Sequence[Comparison]]) -> tuple[Comparison, ...]:
    """Return the comparisons that all of these hold, in the order of the first."""
    first = conditions[0] if conditions else ()
    return tuple(x for x in first if all(x in each for each in conditions))


def is_narrated(pairs: Sequence[Pair]) -> bool:
    """Whether a character is told of at least as often as they speak."""
    return 0 < len(pairs) >= 2 * sum(pair.action.spoken for pair in pairs)


@dataclass(frozen=True)
class Storyline:
    """All the actions of a story, in order."""

    actions: tuple[Action, ...]
    notes: tuple[str, ...] = ()
    """What the writer should know of how the files were read."""
    variables: Mapping[str, Value] = field(default_factory=dict, hash=False)
    """Each game variable's declared default."""
    numbers: Mapping[str, int] = field(default_factory=dict, hash=False)
    """Every chapter's number, if the project names them or a module keeps them."""
    files: tuple[str, ...] = field(default=(), compare=False)
    """All that must be read to have it again, if the actions' own files are too few."""

    def cast(self) -> dict[str, int]:
        """Return how often each character acts, the busiest first."""
        counts = Counter(name for action in self.actions for name in action.performers)
        return dict(counts.most_common())

    def chapters(self) -> dict[str, int]:
        """Return each chapter's number by its name, the lowest first.

        Unless `numbers` says otherwise, they count from 1 as they first appear.
        """
        names = dict.fromkeys(action.chapter for action in self.actions)
        found = {x: self.numbers.get(x, n) for n, x in enumerate(names, start=1)}
        return dict(sorted(found.items(), key=lambda each: each[1]))

    @property
    def last_chapter(self) -> int:
        """The highest number. Numbers may have gaps, and chapters may share one."""
        return max(self.chapters().values(), default=0)

    @cached_property
    def repeats(self) -> frozenset[int]:
        """The places of the actions that an earlier route has too."""
        return frozenset(at for at, same in self._copies.items() if at != same[0])

    def copies_of(self, index: int) -> Sequence[int]:
        """Return an action's places on all the routes that share it."""
        return self._copies.get(index, (index,))

    @cached_property
    def _copies(self) -> dict[int, list[int]]:
        lines = ["", *(action.in_scene for action in self.actions), ""]
        firsts: dict[object, tuple[int, int]] = {}
        found: dict[int, list[int]] = {}
        route = 0
        for index, action in enumerate(self.actions):
            route += action.back != 1 or action.file != self.actions[index - 1].file
            before, line, after = lines[index : index + 3]
            keys: list[object] = [(before, line), (line, after, None)]
            keys += [line] if len(action.text.split()) >= _SURELY_COPIED else []
            earliest, first = min(firsts.setdefault(x, (route, index)) for x in keys)
            if earliest < route:
                found[index] = found.setdefault(first, [first])
                found[index].append(index)
        return found

    def pairs_for(self, name: str) -> tuple[Pair, ...]:
        """Return each action of this character with its scene, in story order.

        One that several routes share is given once.
        """
        return tuple(
            Pair(self.scene_before(index), action, index)
            for index, action in enumerate(self.actions)
            if name in action.performers and index not in self.repeats
        )

    def scene_before(self, index: int) -> tuple[Action, ...]:
        """Return the actions played just before this one, along its own branch."""
        action = self.actions[index]
        earlier = [
            self.actions[at] for at in self.places_before(index, 2 * SCENE_LENGTH)
        ]
        # A shared action may be listed once for each performer. Its own copies would
        # give it away, so its scene ends before the first of them.
        copies = 0
        while (
            not action.spoken
            and copies < min(SCENE_LENGTH, len(earlier))
            and earlier[copies].in_scene == action.in_scene
        ):
            copies += 1
        return tuple(reversed(earlier[copies : copies + SCENE_LENGTH]))

    def places_before(self, index: int, most: int) -> list[int]:
        """Return where the actions played before this one stand, nearest first."""
        places: list[int] = []
        while len(places) < most and 0 < (back := self.actions[index].back) <= index:
            index -= back
            places.append(index)
        return places
