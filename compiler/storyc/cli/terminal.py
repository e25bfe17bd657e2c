"""Keeping a story's text inert on a terminal."""

import re
import sys

# Control codes but for tab and newline, marks that reorder the rest of a line, and
# halves of surrogate pairs.
_ACTIVE = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"
)


def printable(text: str) -> str:
    """Spell out whatever a terminal would obey instead of showing."""
    return _ACTIVE.sub(lambda found: ascii(found[0])[1:-1], text)


def warn(note: str) -> None:
    """Say something beside a command's result, on standard error."""
    print(printable(note), file=sys.stderr)
