"""The shapes of a model's replies: as JSON schemas, and as checks."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from storyc.story.readers.tidy import one_line

Shape = dict[str, Any]
_TYPES = {"object": dict, "array": list, "string": str, "integer": int, "boolean": bool}
FLAG: Shape = {"type": "boolean"}
NUMBER: Shape = {"type": "integer"}


def fields(**shapes: Shape) -> Shape:
    """An object with all of these fields."""
    return {
        "type": "object",
        "properties": shapes,
        "required": list(shapes),
        "additionalProperties": False,
    }


def listed(shape: Shape, most: int) -> Shape:
    """A list of at most so many."""
    return {"type": "array", "items": shape, "maxItems": most}


def words(longest: int) -> Shape:
    """A text of at most so many characters."""
    return {"type": "string", "maxLength": longest}


def one_of(choices: Iterable[str] | Iterable[int]) -> Shape:
    """One of these names, or of these numbers."""
    values = list(choices)
    return {"type": "string" if str in map(type, values) else "integer", "enum": values}


def checked(shape: Shape, value: Any, name: str = "the reply") -> Any:
    """Return the value with its texts tidied and cut to size, or raise ValueError."""
    if type(value) is not _TYPES[shape["type"]]:
        raise ValueError(f"{name} must be a JSON {shape['type']}")
    if "enum" in shape:
        if value not in shape["enum"]:
            raise ValueError(f"{name} cannot be {value!r:.60}: it was not offered")
        return value
    if isinstance(value, dict):
        return {
            key: checked(part, value.get(key), f'"{key}"')
            for key, part in shape["properties"].items()
        }
    if isinstance(value, list):
        kept = value[: shape["maxItems"]]
        return [checked(shape["items"], each, f"each of {name}") for each in kept]
    return one_line(value)[: shape["maxLength"]] if isinstance(value, str) else value
