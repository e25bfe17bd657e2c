"""The book inside a Project Gutenberg file."""

from __future__ import annotations

import re
from collections.abc import Sequence

_START = re.compile(
    r"\*{3} ?START OF TH(?:E|IS) PROJECT GUTENBERG|\*END\* ?THE SMALL PRINT"
)
_END = re.compile(
    r"\*{3} ?END OF TH(?:E|IS) PROJECT GUTENBERG|End of (?:[Tt]he |this )?Project Gut"
)


def book_in(lines: Sequence[str]) -> range:
    """Return the indexes of the lines between the header and the licence, or of all."""
    start = next((at + 1 for at, line in enumerate(lines) if _START.match(line)), 0)
    ends = (at for at in range(start, len(lines)) if _END.match(lines[at]))
    return range(start, next(ends, len(lines)))
