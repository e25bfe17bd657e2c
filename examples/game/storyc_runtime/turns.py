"""What a game knows beyond the scene: the state, the chapter and the dice."""

from __future__ import annotations

from collections import namedtuple
from collections.abc import Callable, Sequence
from contextvars import ContextVar

UNACTIVATED = "unactivated"

TYPE_CHECKING = False
if TYPE_CHECKING:
    from random import Random


class TurnError(ValueError):
    """The module has no such state or chapter. The text says what it has."""


class Turn(namedtuple("Turn", "state chapter seed")):
    """One call of `parse_by_scene`."""

    state: str
    chapter: int | None
    seed: str

    def chance(self, probability: float, name: str) -> bool:
        from random import Random

        # A draw for each name, so that adding a rule leaves the others' luck alone.
        draw = Random(ascii((self.seed, float(probability), name))).random()
        return draw < probability

    def in_chapters(self, first: int, last: int | None = None) -> bool:
        if self.chapter is None:
            return False
        return first <= self.chapter and (last is None or self.chapter <= last)


_AT_REST = Turn(UNACTIVATED, None, "")
_turn: ContextVar[Turn] = ContextVar("storyc_turn", default=_AT_REST)

resting: ContextVar[bool] = ContextVar("storyc_resting", default=False)
"""While set, no guard holds, which shows what a module says whatever the turn."""


def chance(probability: float, name: str) -> bool:
    """Whether this chance comes up. Within a turn, one name gives one answer."""
    return not resting.get() and _turn.get().chance(probability, name)


def in_state(state: str) -> bool:
    """Whether the character is in this state."""
    return not resting.get() and _turn.get().state == state


def in_chapters(first: int, last: int | None = None) -> bool:
    """Whether the game is in these chapters. With no chapter given, it is in none."""
    return not resting.get() and _turn.get().in_chapters(first, last)


def takes_turn(parse: Callable[[str], list[str]]) -> Callable[..., list[str]]:
    """Give `parse_by_scene` the optional keywords `state`, `chapter` and `rng`."""

    def parse_by_scene(
        scene: str,
        *,
        state: str | None = None,
        chapter: int | None = None,
        rng: Random | None = None,
    ) -> list[str]:
        module = parse.__globals__
        states, chapters = module.get("STATES", ()), module.get("CHAPTERS", 0)
        token = _turn.set(turn_of(scene, state, chapter, rng, states, chapters))
        try:
            return parse(scene)
        finally:
            _turn.reset(token)

    parse_by_scene.__doc__ = parse.__doc__
    return parse_by_scene


def turn_of(
    scene: str,
    state: str | None,
    chapter: int | None,
    rng: Random | None,
    states: Sequence[str],
    chapters: int,
) -> Turn:
    """Return the turn. With no `rng`, the scene's own text decides each chance."""
    if state is not None and states and state not in states:
        raise TurnError(
            f"There is no state {state!r:.80}. Use {', '.join(map(repr, states))}."
        )
    if chapter is not None and (type(chapter) is not int or chapter < 1):
        raise TurnError(f"The chapter was {chapter!r:.80}. Give a number, from 1.")
    if chapter and chapters and chapter > chapters:
        raise TurnError(
            f"There is no chapter {chapter}. Give 1 to {chapters}, or raise CHAPTERS "
            "in the module."
        )
    seed = scene if rng is None else repr(rng.random())
    return Turn(UNACTIVATED if state is None else state, chapter, seed)
