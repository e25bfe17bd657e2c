"""Which chances, states and chapters hold in a turn, without running the module."""

from __future__ import annotations

from collections.abc import Callable
from random import Random

from storyc.errors import StorycError
from storyc.guards import Certain
from storyc.tree import Character, states_of
from storyc_runtime.turns import TurnError, turn_of


def holding(
    character: Character,
    scene: str,
    state: str | None = None,
    chapter: int | None = None,
    seed: int | None = None,
) -> Callable[[Certain], bool]:
    """Return the `holds` for `reach` that agrees with `parse_by_scene`."""
    rng = None if seed is None else Random(seed)
    try:
        turn = turn_of(
            scene, state, chapter, rng, states_of(character), character.chapters
        )
    except TurnError as error:
        raise StorycError(f"{character.name}: {error}") from error

    return lambda guard: guard.holds(turn)
