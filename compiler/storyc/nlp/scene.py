"""A scene as the local models read it. The runtime splits each line."""

from __future__ import annotations

from functools import lru_cache

from storyc.story.storyline import SCENE_LENGTH
from storyc_runtime import scene as runtime
from storyc_runtime.scene import Line as Line
from storyc_runtime.scene import is_name as is_name
from storyc_runtime.scene import narrated as narrated

# A compile reads each line once for every scene that it stands in.
read_line = lru_cache(maxsize=1 << 15)(runtime.read_line)


def scene_rows(scene: str) -> list[str]:
    """Return the newest rows of a scene, as many as the compiler learned from."""
    return [row for row in scene.splitlines() if row.strip()][-SCENE_LENGTH:]


def read_scene(scene: str) -> tuple[Line, ...]:
    """Return those rows, read."""
    return tuple(map(read_line, scene_rows(scene)))


def model_text(line: Line) -> str:
    """Return what the encoder reads: no names, so that a move is all it can go by."""
    return line.text if line.spoken else f"She {line.text}"
