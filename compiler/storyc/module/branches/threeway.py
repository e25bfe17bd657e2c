"""Three-way merges of plain values. Where both sides changed one, ours stands."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from typing import Any, TypeVar

_T = TypeVar("_T")
_K = TypeVar("_K", bound=Hashable)


def changed(base: _T, ours: _T, theirs: _T) -> _T:
    """Return the side that changed."""
    return theirs if ours == base else ours


def interleaved(
    base: Iterable[_K], ours: Iterable[_K], theirs: Iterable[_K]
) -> list[_K]:
    """Return both sides' keys, each after the one that it followed."""
    old, order, other = list(base), list(ours), list(theirs)
    if order == old:
        order, other = other, order
    known = set(order)
    after: dict[_K | None, list[_K]] = {}
    place = None
    for key in other:
        if key in known:
            place = key
        else:
            after.setdefault(place, []).append(key)
    return [*after.get(None, ()), *(x for k in order for x in (k, *after.get(k, ())))]


def keyed(items: Iterable[_T], key: Callable[[_T], _K]) -> dict[tuple[_K, int], _T]:
    """Return items by key, and by how often that key has come."""
    seen: Counter[_K] = Counter()
    found = {}
    for item in items:
        seen[name := key(item)] += 1
        found[name, seen[name]] = item
    return found


def members(base: Sequence[_T], ours: Sequence[_T], theirs: Sequence[_T]) -> list[_T]:
    """Return what either side added, and what neither removed."""
    old, mine, other = (keyed(side, repr) for side in (base, ours, theirs))
    both = other | mine
    return [
        both[key]
        for key in interleaved(old, mine, other)
        if key not in old or (key in mine and key in other)
    ]


def merged_json(base: Any, ours: Any, theirs: Any) -> Any:
    """Merge objects by key, and lists by member."""
    if base in (ours, theirs) or ours == theirs:
        return changed(base, ours, theirs)
    if isinstance(ours, Mapping) and isinstance(theirs, Mapping):
        old = base if isinstance(base, Mapping) else {}
        return {
            key: merged_json(old.get(key), ours.get(key), theirs.get(key))
            for key in {**ours, **theirs}
            if key not in old or (key in ours and key in theirs)
        }
    if isinstance(ours, list) and isinstance(theirs, list):
        return members(base if isinstance(base, list) else [], ours, theirs)
    return theirs if ours is None else ours
