"""The shapes of a model's replies: as JSON schemas, and as checks."""

from __future__ import annotations

import json
from collections.abc import Iterable
from functools import lru_cache, partial
from typing import Annotated, Any

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    StrictBool,
    StrictInt,
    StrictStr,
    TypeAdapter,
    ValidationError,
    conlist,
    create_model,
)

from storyc.story.readers.tidy import one_line

Shape = dict[str, Any]
_TYPES = {"string": StrictStr, "integer": StrictInt, "boolean": StrictBool}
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


def checked(shape: Shape, reply: Any) -> Any:
    """Return the reply with its texts tidied and cut to size, or raise ValueError."""
    adapter = _adapter(json.dumps(shape))
    try:
        return adapter.dump_python(adapter.validate_python(reply), by_alias=True)
    except ValidationError as error:
        raise ValueError(_complaint(shape, error)) from None


@lru_cache
def _adapter(shape: str) -> TypeAdapter[Any]:
    return TypeAdapter(_type_of(json.loads(shape)))


def _type_of(shape: Shape) -> Any:
    if shape["type"] == "object":
        # By alias, since a key may be any text.
        parts: dict[str, Any] = {
            f"field_{number}": (_type_of(part), Field(alias=key))
            for number, (key, part) in enumerate(shape["properties"].items())
        }
        return create_model("Fields", **parts)
    if shape["type"] == "array":
        cut = BeforeValidator(
            lambda x: x[: shape["maxItems"]] if type(x) is list else x
        )
        return Annotated[conlist(_type_of(shape["items"])), cut]
    return Annotated[_TYPES[shape["type"]], AfterValidator(partial(_tidied, shape))]


def _tidied(shape: Shape, value: Any) -> Any:
    if "enum" not in shape:
        return one_line(value)[: shape["maxLength"]] if type(value) is str else value
    if value not in shape["enum"]:
        raise ValueError("not offered")
    return value


def _complaint(shape: Shape, error: ValidationError) -> str:
    """Word the first fault. A request quotes it, so the words are our own."""
    fault, name = error.errors()[0], "the reply"
    for step in fault["loc"]:
        if isinstance(step, int):
            shape, name = shape["items"], f"each of {name}"
        else:
            shape, name = shape["properties"][step], f'"{step}"'
    if fault["type"] == "value_error":
        return f"{name} cannot be {fault['input']!r:.60}: it was not offered"
    return f"{name} must be a JSON {shape['type']}"
