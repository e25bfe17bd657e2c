"""One note for many rows that were treated alike."""

from collections.abc import Sequence

from storyc.story.source import Source

# Enough to show the pattern, on one line.
_LINES_SHOWN = 5


def note_lines(source: Source, lines: Sequence[int], message: str) -> None:
    """Put the note on the first of these lines, and mention the rest."""
    if not lines:
        return
    first, *rest = dict.fromkeys(lines)
    if rest:
        shown = ", ".join(map(str, rest[:_LINES_SHOWN]))
        more = len(rest) - _LINES_SHOWN
        message += f" Likewise at {shown}{f' and {more:,} more' if more > 0 else ''}."
    source.note(first, message)
