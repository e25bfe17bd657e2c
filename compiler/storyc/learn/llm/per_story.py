"""Local models and vectors that a story's whole cast shares."""

from __future__ import annotations

import threading
import weakref
from collections.abc import Callable, Hashable
from typing import Any, TypeVar, cast

from storyc.story.storyline import Storyline

_T = TypeVar("_T")

_built: dict[tuple[int, Hashable], Any] = {}
# Characters are learned in threads, and the second must wait for the first's.
_lock = threading.Lock()


def once_a_story(story: Storyline, what: Hashable, build: Callable[[], _T]) -> _T:
    """Return what `build` gave for this story, keeping it as long as the story."""
    key = id(story), what
    with _lock:
        if key not in _built:
            _built[key] = build()
            weakref.finalize(story, _built.pop, key)
        return cast(_T, _built[key])
