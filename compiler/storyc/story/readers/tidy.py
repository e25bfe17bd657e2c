"""Making a story's text safe to print and to put on one line."""

import json
import re
from typing import Any

# What breaks a line, cannot be encoded, is invisible, or reorders the code around it.
# It is a fixed list because `repr` follows the running Python's Unicode tables, and
# would break up joined emoji and Persian words.
HIDDEN = (
    r"[\x00-\x1f\x7f-\x9f\xad\u061c\u180e\u200b\u200e\u200f\u2028-\u202e\u2060-\u206f"
    r"\ud800-\udfff\ufeff\ufff9-\ufffb\ufffe\uffff\U000e0000-\U000e007f]"
)
# JSON escapes and file names can hold half a surrogate pair, which UTF-8 cannot.
_SURROGATE = re.compile("[\ud800-\udfff]")
# A byte-order mark is left in the middle when two files are joined.
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\ufeff]")
# Left by copying from a terminal.
_COLOUR = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")


def encodable(text: str) -> str:
    """Replace what could not be written out as UTF-8."""
    return _SURROGATE.sub("\ufffd", text)


def as_json(value: object, **options: Any) -> str:
    """Return JSON that people can read: only what is hidden is escaped."""
    text = json.dumps(value, ensure_ascii=False, **options)
    return re.sub(rf"(?!\n){HIDDEN}", lambda found: json.dumps(found[0])[1:-1], text)


def uncoloured(text: str) -> str:
    """Remove a terminal's colour codes."""
    return _COLOUR.sub("", text)


def one_line(text: str) -> str:
    """Return the text with single spaces, and no line breaks or control codes."""
    if not text.isprintable():
        text = _CONTROL.sub(" ", uncoloured(encodable(text)))
    return " ".join(text.split())
