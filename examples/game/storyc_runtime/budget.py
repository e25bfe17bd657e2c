"""Which statements to keep when there is room for only a few."""

from __future__ import annotations

import os
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import lru_cache

from .inquiry import Asked
from .transport import field

_ARMS = {"when_true": True, "when_false": False, "when_none": None}


def worst_last(*, learned: bool, gated: bool, conditional: bool) -> tuple[bool, ...]:
    """Order statements: this moment's, the writer's own, and then what was learned."""
    return learned and (conditional or not gated), conditional, not gated


def ranked(
    module: object,
    statements: Sequence[str],
    background: Collection[str],
    conditional: Collection[str],
    trace: Sequence[Asked],
) -> tuple[list[str], list[str]]:
    """Return what must be said, and what is only good to know, each the best first."""
    rates: dict[str, float] = {}
    answers = {asked.question: asked.answer for asked in trace}
    for text, rate in _rates(_sidecar(module), answers):
        rates[text] = max(rate, rates.get(text, 0.0))

    def place(text: str) -> tuple[float, ...]:
        order = worst_last(
            learned=text in rates,
            gated=text not in background,
            conditional=text in conditional,
        )
        # A writer's rule has no counts, yet it is the one that they surely want.
        return (*order, -rates.get(text, 2.0))

    best = sorted(statements, key=place)
    needed = sum(not place(text)[0] for text in best)
    return best[:needed], best[needed:]


def _rates(
    node: object, answers: Mapping[str, bool | None]
) -> Iterator[tuple[str, float]]:
    """Yield the learned statements in the arms taken, with how often each held."""
    if isinstance(node, list):
        for child in node:
            yield from _rates(child, answers)
    elif isinstance(node, dict):
        shown = field(node, "evidence", "support", "shown")
        scenes = field(node, "evidence", "support", "scenes")
        if isinstance(shown, int) and isinstance(scenes, int):
            if scenes:
                yield str(node.get("statement")), shown / scenes
            return
        question = str(node.get("question"))
        for key, child in node.items():
            if question in answers and key in _ARMS and _ARMS[key] != answers[question]:
                continue
            yield from _rates(child, answers)


def _sidecar(module: object) -> object:
    """Return the module's sidecar, or None: a game need not ship it."""
    path = os.path.splitext(getattr(module, "__file__", None) or "")[0] + ".lock.json"
    try:
        return _read(path, os.stat(path).st_mtime_ns)
    except (OSError, ValueError, RecursionError):
        return None


@lru_cache(maxsize=64)
def _read(path: str, changed: int) -> object:
    import json

    with open(path, "rb") as file:
        return json.load(file)
