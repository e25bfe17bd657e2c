"""The state, chapter and variables in each of a character's scenes."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial

from storyc.guards import Answer, Certain, outcome
from storyc.progress import Progress
from storyc.review.scene_values import values_under
from storyc.review.turns import holding
from storyc.story.storyline import Pair, Storyline
from storyc.tree import (
    UNACTIVATED,
    Block,
    Branch,
    Character,
    Transition,
    comparisons_of,
)
from storyc.variables import Comparison, Value, defaults_for
from storyc_runtime import check_scene


@dataclass(frozen=True)
class Moment:
    """Where a character stands just before one of their actions."""

    scene: str
    state: str
    chapter: int | None
    variables: Mapping[str, Value]

    @property
    def holds(self) -> Callable[[Certain], bool]:
        """The `holds` for `reach`. The scene's text decides each chance."""
        # Of nobody, since the story may have gained chapters since the compile.
        nobody = Character("", variables=tuple(self.variables.items()))
        return holding(nobody, self.scene, self.state, self.chapter)


def valuing(
    character: Character, story: Storyline
) -> Callable[[tuple[Comparison, ...]], dict[str, Value]]:
    """Return what gives the variables for an action's conditions."""
    declared = {**story.variables, **dict(character.variables)}
    tested = dict.fromkeys(x for action in story.actions for x in action.conditions)
    defaults = defaults_for([*comparisons_of(character), *tested], declared)
    return cache(partial(values_under, defaults={**declared, **dict(defaults)}))


def moments_of(
    character: Character, story: Storyline, pairs: Sequence[Pair], progress: Progress
) -> list[Moment]:
    """Run the machine over the story with the current checker, skipping its code."""
    machine, chapters = character.machine, story.chapters()
    count = max((pair.index + 1 for pair in pairs), default=0)
    before = [UNACTIVATED] * count
    after: list[str] = []
    values = valuing(character, story)
    for place, action in enumerate(story.actions[:count] if machine else ()):
        if 0 < action.back <= place:
            before[place] = after[place - action.back]
        ask = cache(partial(check_scene, action.in_scene))
        holds = Moment("", before[place], None, values(action.conditions)).holds
        moved = _moved(machine.body, ask, holds) if machine else None
        after.append(before[place] if moved is None else moved)
        progress(f"Following the state of {character.name!a}", place + 1, count)
    return [
        Moment(
            pair.scene_text,
            before[pair.index],
            chapters[pair.action.chapter],
            values(pair.action.conditions),
        )
        for pair in pairs
    ]


def _moved(
    block: Block, ask: Callable[[str], Answer], holds: Callable[[Certain], bool]
) -> str | None:
    for node in block:
        if isinstance(node, Transition):
            return node.text
        if isinstance(node, Branch):
            yes = outcome(node.guard, ask, holds)
            if (moved := _moved(node.arm(bool(yes)), ask, holds)) is not None:
                return moved
    return None
