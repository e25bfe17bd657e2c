"""Which statements to keep when there is room for only a few."""

from __future__ import annotations

import os
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import lru_cache

from .inquiry import Asked
from .transport import field

_ARMS = {"when_true": True, "when_false": False, "when_none": None}


def as_text(statements: Sequence[str]) -> str:
    """Return the statements as a prompt holds them."""
    return "\n".join(statements)


def within_budget(
    module: object,
    statements: Sequence[str],
    conditional: Collection[str],
    trace: Sequence[Asked],
    top_k: int | None,
    max_chars: int | None,
) -> list[str]:
    """Return the best that fit, as the compiler ranks them; with no budget, all."""
    rates: dict[str, float] = {}
    if top_k or max_chars:
        answers = {asked.question: asked.answer for asked in trace}
        for text, rate in _rates(_sidecar(module), answers):
            rates[text] = max(rate, rates.get(text, 0.0))

    # A writer's rule has no counts, yet it is the one that they surely want.
    def worst_last(text: str) -> tuple[bool, bool, float]:
        return text in conditional, text in rates, -rates.get(text, 0.0)

    kept: list[str] = []
    for text in sorted(statements, key=worst_last):
        if not max_chars or len(as_text([*kept, text])) <= max_chars:
            kept.append(text)
    return kept[:top_k]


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
