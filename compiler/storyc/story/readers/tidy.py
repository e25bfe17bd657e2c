"""Making a story's text safe to print and to put on one line."""

import re

# JSON escapes and file names can hold half a surrogate pair, which UTF-8 cannot.
_SURROGATE = re.compile("[\ud800-\udfff]")
# A byte-order mark is left in the middle when two files are joined.
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\ufeff]")
# Left by copying from a terminal.
_COLOUR = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")


def encodable(text: str) -> str:
    """Replace what could not be written out as UTF-8."""
    return _SURROGATE.sub("\ufffd", text)


def one_line(text: str) -> str:
    """Return the text with single spaces, and no line breaks or control codes."""
    plain = _COLOUR.sub("", encodable(text))
    return " ".join(_CONTROL.sub(" ", plain).split())
