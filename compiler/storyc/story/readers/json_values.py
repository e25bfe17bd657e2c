"""Parsing JSON so that each object knows its line."""

from __future__ import annotations

import json
import re
from dataclasses import dataclass

from storyc.errors import StorycError

# A story needs four levels. The rest is room for a tool's own fields.
MAX_NESTING = 50

# The closing quote is optional so that an unclosed string is scanned only once.
_STRUCTURE = re.compile(r'"(?:[^"\\]++|\\.)*+"?|[\[\]{}]', re.DOTALL)


@dataclass(frozen=True)
class JsonObject:
    """An object with every one of its fields, since a dict would lose repeats."""

    fields: list[tuple[str, object]]
    line: int


def parse_json(text: str, file: str, first_line: int = 1) -> object:
    """Return the value in the text. Numbers stay as they were written, as text."""
    lines = iter(_object_lines(text, file, first_line))
    try:
        return json.loads(
            text,
            object_pairs_hook=lambda fields: JsonObject(fields, next(lines)),
            parse_int=str,
            parse_float=str,
            parse_constant=lambda _: None,
            strict=False,
        )
    except json.JSONDecodeError as error:
        way_out = (
            "Several values belong in a .jsonl file, one a line."
            if error.msg == "Extra data"
            else "Mend it there, or export the file again."
        )
        raise StorycError(
            f"{file}:{first_line + error.lineno - 1}: not valid JSON at column "
            f"{error.colno} ({error.msg.removesuffix(' at')}). {way_out}"
        ) from None


def _object_lines(text: str, file: str, line: int) -> list[int]:
    """Return the line where each object opens, in the order that json builds them."""
    opened: list[int] = []
    closed: list[int] = []
    counted = 0
    for token in _STRUCTURE.finditer(text):
        mark = text[token.start()]
        if mark in "[{":
            line += text.count("\n", counted, token.start())
            counted = token.start()
            opened.append(line)
            if len(opened) > MAX_NESTING:
                raise StorycError(
                    f"{file}:{line}: nested more than {MAX_NESTING} levels deep. "
                    "A story is a flat list of rows, or one list for each chapter."
                )
        elif mark in "]}" and opened:
            start = opened.pop()
            if mark == "}":
                closed.append(start)
    return closed
