"""Which guards hold in a turn, without running the module."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from random import Random
from typing import Any

from storyc.errors import StorycError
from storyc.guards import Certain
from storyc.module.limits import FORMAT
from storyc.story.readers.expressions import read_value
from storyc.tree import Character, states_of
from storyc.variables import Value
from storyc_runtime.turns import TurnError, turn_of, values_of


def holding(
    character: Character,
    scene: str,
    state: str | None = None,
    chapter: int | None = None,
    seed: int | None = None,
    variables: Mapping[str, Value] | None = None,
    format: int = FORMAT,
) -> Callable[[Certain], bool]:
    """Return the `holds` for `reach` that agrees with `parse_by_scene`."""
    luck = dice(seed, format)
    try:
        turn = turn_of(
            scene,
            state,
            chapter,
            luck.get("rng"),
            states_of(character),
            character.chapters,
            variables=values_of(dict(character.variables), variables),
            seed=luck.get("seed"),
            format=format,
        )
    except TurnError as error:
        raise StorycError(f"{character.name}: {error}") from error

    return lambda guard: guard.holds(turn)


def dice(seed: int | None, format: int) -> dict[str, Any]:
    """Return the keyword for a seed. Format 1 keeps the luck that it had."""
    if seed is None:
        return {}
    return {"rng": Random(seed)} if format < 2 else {"seed": seed}


def read_setting(text: str) -> tuple[str, Value]:
    """Read `trust=3`, `met=true` or `route=north`, or raise ValueError."""
    name, sign, written = (part.strip() for part in text.partition("="))
    if not (sign and all(map(str.isidentifier, name.split(".")))) or written[:1] == "=":
        raise ValueError("give a name and a value, as in trust=3 or route=north.")
    value = read_value(written)
    return name, written if value is None else value


def unused(given: Mapping[str, Value], declared: Mapping[str, Value]) -> Iterator[str]:
    """Yield a sentence for each variable that the module would ignore."""
    way_out = f"It has {', '.join(declared):.200}." if declared else "It has none."
    for name in given:
        if name not in declared:
            yield f"the module has no variable “{name}”, so it does nothing. {way_out}"
