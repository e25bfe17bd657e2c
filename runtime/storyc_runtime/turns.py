"""What a game knows beyond the scene: its state, chapter, variables and dice."""

from __future__ import annotations

import sys
from collections import namedtuple
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache

from .variables import kind_of

UNACTIVATED = "unactivated"

TYPE_CHECKING = False
if TYPE_CHECKING:
    from random import Random
    from typing import Any


class TurnError(ValueError):
    """A state, chapter or variable does not fit the module. The text says why."""


class Turn(namedtuple("Turn", "state chapter seed variables format", defaults=[{}, 2])):
    """One call of `parse_by_scene`."""

    state: str
    chapter: int | None
    seed: str
    variables: Mapping[str, Any]
    """Each variable that the module declares: the game's value, else its default."""
    format: int
    """The module's `FORMAT`. That of 1 draws as only Python can."""

    def chance(self, probability: float, name: str) -> bool:
        # A draw for each name, so that adding a rule leaves the others' luck alone.
        if self.format >= 2:
            return portable_draw(self.seed, name) < probability
        from random import Random

        draw = Random(ascii((self.seed, float(probability), name))).random()
        return draw < probability

    def in_chapters(self, first: int, last: int | None = None) -> bool:
        if self.chapter is None:
            return False
        return first <= self.chapter and (last is None or self.chapter <= last)


def portable_draw(seed: str, name: str) -> float:
    """Return a number from 0 to under 1: FNV-1a, finished with murmur3's fmix32."""
    h = _fnv1a(_fnv1a(0x811C9DC5, seed), f"\n{name}")
    h = (h ^ h >> 16) * 0x85EBCA6B & 0xFFFFFFFF
    h = (h ^ h >> 13) * 0xC2B2AE35 & 0xFFFFFFFF
    return (h ^ h >> 16) / 2**32


# The seed may be a whole log, and is hashed for every chance of every run.
@lru_cache(maxsize=64)
def _fnv1a(h: int, text: str) -> int:
    for byte in text.encode(errors="surrogatepass"):
        h = (h ^ byte) * 0x01000193 & 0xFFFFFFFF
    return h


_AT_REST = Turn(UNACTIVATED, None, "")
_turn: ContextVar[Turn] = ContextVar("storyc_turn", default=_AT_REST)

resting: ContextVar[bool] = ContextVar("storyc_resting", default=False)
"""While set, no state, chapter or chance holds: what is left is background."""


def chance(probability: float, name: str) -> bool:
    """Whether this chance comes up. Within a turn, one name gives one answer."""
    return not resting.get() and _turn.get().chance(probability, name)


def in_state(state: str) -> bool:
    """Whether the character is in this state."""
    return not resting.get() and _turn.get().state == state


def in_chapters(first: int, last: int | None = None) -> bool:
    """Whether the game is in these chapters. With no chapter given, it is in none."""
    return not resting.get() and _turn.get().in_chapters(first, last)


def variable(name: str) -> Any:
    """Return the game's value for a variable, else the module's default."""
    values = _turn.get().variables
    if name not in values:
        # Outside a turn, as when a game calls `next_state` itself.
        values = sys._getframe(1).f_globals.get("VARIABLES", {})
    if name not in values:
        raise TurnError(
            f"There is no variable {name!r:.80}. Correct the name, or give it a "
            "default in the module's VARIABLES."
        )
    return values[name]


def values_of(
    defaults: Mapping[str, Any], given: Mapping[str, object] | None
) -> dict[str, Any]:
    """Return each declared variable's value. The game's other names are ignored."""
    if given is None:
        return dict(defaults)
    if not isinstance(given, Mapping):
        raise TurnError(f"The variables were {given!r:.80}. Give a dict, by name.")
    values = {name: given.get(name, default) for name, default in defaults.items()}
    for name, value in values.items():
        kind = kind_of(defaults[name])
        if kind and kind_of(value) != kind:
            raise TurnError(
                f"The variable {name!r} was {value!r:.80}. Give a {kind}, or change "
                f"its default of {defaults[name]!r:.80} in the module's VARIABLES."
            )
    return values


@contextmanager
def during(turn: Turn) -> Iterator[None]:
    """Make this the turn that guards read, for a block."""
    token = _turn.set(turn)
    try:
        yield
    finally:
        _turn.reset(token)


def takes_turn(parse: Callable[..., list[str]]) -> Callable[..., list[str]]:
    """Give `parse_by_scene` its optional keywords, which the guards read."""

    def parse_by_scene(
        scene: str,
        *own: object,
        state: str | None = None,
        chapter: int | None = None,
        rng: Random | None = None,
        variables: Mapping[str, object] | None = None,
        seed: str | int | None = None,
        **own_keywords: object,
    ) -> list[str]:
        module = parse.__globals__
        turn = turn_of(
            scene,
            state,
            chapter,
            rng,
            module.get("STATES", ()),
            module.get("CHAPTERS", 0),
            variables=values_of(module.get("VARIABLES", {}), variables),
            seed=seed,
            format=module.get("FORMAT", 2),
        )
        with during(turn):
            return parse(scene, *own, **own_keywords)

    parse_by_scene.__doc__ = parse.__doc__
    # Not `__wrapped__`, by which `inspect.signature` would hide the keywords.
    vars(parse_by_scene)["undecorated"] = parse
    return parse_by_scene


def turn_of(
    scene: str,
    state: str | None,
    chapter: int | None,
    rng: Random | None,
    states: Sequence[str],
    chapters: int,
    *,
    variables: Mapping[str, Any] | None = None,
    seed: str | int | None = None,
    format: int = 2,
) -> Turn:
    """Return the turn, with `variables` as `values_of` gave them.

    `seed` decides each chance, else `rng`, else the scene's own text.
    """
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
    if seed is None:
        seed = scene if rng is None else repr(rng.random())
    elif type(seed) is not int and not isinstance(seed, str):
        raise TurnError(f"The seed was {seed!r:.80}. Give text or a whole number.")
    state = UNACTIVATED if state is None else state
    return Turn(state, chapter, str(seed), variables or {}, format)


def turn_with(variables: Mapping[str, Any]) -> Turn:
    """Return the present turn with these variables, for code that takes no turn."""
    return _turn.get()._replace(variables=variables)
