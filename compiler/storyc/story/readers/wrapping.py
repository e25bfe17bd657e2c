"""Telling the rest of a wrapped speech from a line of narration below it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

# Editors wrap between these columns. Other widths are just a file's longest line.
_MARGINS = range(30, 133)
# The margin is read below the very longest lines, which may be URLs.
_MARGIN_QUANTILE = 0.98

# Chinese and Japanese are wrapped between any two letters, and "cloak-room" after its
# hyphen, with no space to restore.
_UNSPACED_BREAK = re.compile(
    r"(?<=[、-ヿ一-鿿！-？])\n(?=[、-ヿ一-鿿！-？])|(?<=[^\W\d]-)\n(?=[a-zß-ÿа-яё])"
)

_BRACKETS = {"[": "]", "(": ")", "（": "）", "【": "】", "*": "*", "_": "_"}


@dataclass(frozen=True)
class PlainLine:
    """One line of a plain script."""

    number: int
    text: str
    indent: int
    width: int
    speakers: tuple[str, ...] | None = None
    """Who speaks, if the line opens a speech."""
    speech: str = ""
    one_off: bool = False
    """Whether no other line has its label."""

    @property
    def finished(self) -> bool:
        """Whether it ends as a sentence can, and not on a word or a comma."""
        last = self.text[-1]
        return not last.isalnum() and last not in ",;:、，&"


@dataclass(frozen=True)
class WrappingHabits:
    """A file's own habits."""

    margin: int | None
    """Where its lines are wrapped, if they are."""
    punctuated: bool
    """Whether its speeches end in punctuation, so that one without is cut short."""


def layout_of(lines: Sequence[PlainLine]) -> WrappingHabits:
    """Learn the habits of a file from the places where they are plain to see."""
    written = [line for line in lines if line.text]
    widths = sorted(line.width for line in written)
    margin = widths[int(len(widths) * _MARGIN_QUANTILE)] if widths else 0
    cuts = [
        _fills(above, below, margin)
        for above, below in pairwise(lines)
        if above.text and below.speakers is None and below.text[:1].islower()
    ]
    ends = [
        above.finished
        for above, below in pairwise([*lines, PlainLine(0, "", 0, 0)])
        if above.speech and (below.speakers is not None or not below.text)
    ]
    wrapped = margin in _MARGINS and sum(cuts) * 2 > len(cuts)
    return WrappingHabits(margin if wrapped else None, sum(ends) * 2 >= len(ends))


def continues(
    passage: Sequence[PlainLine], line: PlainLine, layout: WrappingHabits
) -> bool:
    """Whether the line is more of the passage above it."""
    first, last = passage[0], passage[-1]
    touching = line.number == last.number + 1
    indented = first.speakers is not None and line.indent > first.indent
    full = layout.margin is not None and _fills(last, line, layout.margin)
    if line.speakers is not None:
        # A wrap can put `Listen: ...` at the start of a line.
        return touching and line.one_off and not last.finished and (indented or full)
    if first.speakers is not None and not first.speech:
        # `Mara:` alone takes the next line, and one more after `(quietly)`.
        if last is first:
            return touching or not is_bracketed(line.text)
        if len(passage) == 2 and is_bracketed(last.text):
            return touching
    if not touching:
        return False
    if first.text[0] in "[(（【" and first.speakers is None:
        closer = _BRACKETS[first.text[0]]
        if last.text.endswith(closer):
            return False
        if closer not in first.text:
            return closer not in last.text or not last.finished
    if is_bracketed(line.text) or line.text[0] in "[【":
        return full and not last.finished
    if indented or full:
        return True
    return not last.finished and (layout.punctuated or line.text[0].islower())


def rejoined(lines: Iterable[str]) -> str:
    """Return wrapped lines as the one line that they were."""
    return _UNSPACED_BREAK.sub("", "\n".join(lines)).replace("\n", " ").strip()


def is_bracketed(text: str) -> bool:
    """Whether one pair of brackets, or of emphasis marks, holds all of the text."""
    opener, inside = text[:1], text[1:-1]
    closer = _BRACKETS.get(opener)
    if closer is None or not inside or text[-1] != closer:
        return False
    if opener == closer:
        return opener not in inside
    depth = 0
    for letter in inside:
        depth += (letter == opener) - (letter == closer)
        if depth < 0:
            return False
    return True


def _fills(above: PlainLine, below: PlainLine, margin: int) -> bool:
    """Whether the next word would not have fitted on the line above."""
    return above.width + 1 + len(below.text.partition(" ")[0]) > margin
