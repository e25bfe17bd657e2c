"""Prose as paragraphs of sentences, in passages that fit one request."""

from __future__ import annotations

import re
import textwrap
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate

from storyc.story.readers.gutenberg import book_in
from storyc.story.readers.headings import heading_in, is_rule
from storyc.story.readers.tidy import one_line

# As in the published method.
PARAGRAPHS_A_PASSAGE = 3
# What follows `Chapter 3:` in a plot summary is longer than any title.
_LONGEST_TITLE_WORDS = 12
# Nobody wraps prose at a narrower margin, so a shorter line stands alone.
_LEAST_WRAPPED_WIDTH = 55

_SENTENCE = re.compile(r"\S.*?(?:[.!?…][\"'”’)\]_*]*(?= )|[。！？][」』”]*|$)")
_LEAD = re.compile(r"(.{1,40}?)(?:[:.]| [-–—])\** (.+)")
_NUMERAL = re.compile(r"(?:\d{1,3}|[IVXL]{1,7})\.?")


@dataclass(frozen=True)
class ProseSentence:
    """A sentence, or a piece of a very long one, and the line where it starts."""

    text: str
    line: int


@dataclass(frozen=True)
class Passage:
    """A few paragraphs of one chapter."""

    chapter: str
    paragraphs: tuple[tuple[ProseSentence, ...], ...]

    @property
    def sentences(self) -> list[ProseSentence]:
        return [sentence for paragraph in self.paragraphs for sentence in paragraph]

    @property
    def texts(self) -> list[str]:
        return [" ".join(each.text for each in lines) for lines in self.paragraphs]


def size_of(text: str) -> int:
    """Return the text's UTF-8 bytes, which follow its tokens in any script."""
    return len(text.encode())


def passages_of(text: str, room: int) -> list[Passage]:
    """Return the whole story in order, each passage of `room` bytes at most."""
    passages: list[Passage] = []
    for chapter, lines in _paragraphs(text):
        for piece in _pieces(_sentences(lines, room), room):
            last = passages[-1] if passages else None
            if (
                last
                and last.chapter == chapter
                and len(last.paragraphs) < PARAGRAPHS_A_PASSAGE
                and sum(size_of(s.text) + 1 for s in (*last.sentences, *piece)) <= room
            ):
                passages[-1] = Passage(chapter, (*last.paragraphs, piece))
            else:
                passages.append(Passage(chapter, (piece,)))
    return passages


def _paragraphs(text: str) -> Iterator[tuple[str, list[tuple[int, str]]]]:
    """Yield each paragraph's chapter, and its lines with their numbers."""
    lines = [one_line(line) for line in text.split("\n")]
    # Project Gutenberg's licence would be paid for as story.
    book = book_in(lines)
    lines = ["" if is_rule(line) else line for line in lines[: book.stop]] + [""]
    chapter = ""
    paragraph: list[tuple[int, str]] = []
    for index in range(book.start, len(lines)):
        line, title = lines[index], None
        # In mid-sentence, a wrapped line may well begin with "Part one".
        if line and not (paragraph and _runs_on(paragraph[-1][1])):
            title, line = _heading(line, followed=bool(lines[index + 1]))
        if paragraph and (title is not None or not line):
            yield chapter, paragraph
            paragraph = []
        chapter = title or chapter
        if line:
            paragraph.append((index + 1, line))


def _runs_on(line: str) -> bool:
    return len(line) >= _LEAST_WRAPPED_WIDTH and (line[-1].isalnum() or line[-1] == ",")


def _heading(line: str, followed: bool) -> tuple[str | None, str]:
    """Return the chapter that the line opens, if any, and the story left on it."""
    if _NUMERAL.fullmatch(line):
        return line, ""
    title, lead = heading_in(line), _LEAD.fullmatch(line)
    tells = line.endswith(".") and not line.istitle()
    long = len(line.split()) > _LONGEST_TITLE_WORDS
    wraps = followed and len(line) >= _LEAST_WRAPPED_WIDTH
    if title is not None and (
        line[0] == "#" or line.isupper() or not (tells or long or wraps)
    ):
        return title, ""
    if lead and (opening := heading_in(lead[1])):
        return opening, lead[2]
    return (title, "") if title and not (long or wraps) else (None, line)


def _sentences(lines: Sequence[tuple[int, str]], room: int) -> Iterator[ProseSentence]:
    starts = list(accumulate((len(text) + 1 for _, text in lines), initial=0))
    whole = " ".join(text for _, text in lines)
    for found in _SENTENCE.finditer(whole):
        at, pieces = found.start(), [found[0]]
        if size_of(found[0]) > room:
            pieces = textwrap.wrap(found[0], room // size_of(max(found[0])))
        for piece in pieces:
            at = whole.index(piece, at)
            yield ProseSentence(piece, lines[bisect_right(starts, at) - 1][0])
            at += len(piece)


def _pieces(
    sentences: Iterator[ProseSentence], room: int
) -> Iterator[tuple[ProseSentence, ...]]:
    piece: list[ProseSentence] = []
    used = 0
    for sentence in sentences:
        if piece and used + size_of(sentence.text) > room:
            yield tuple(piece)
            piece, used = [], 0
        piece.append(sentence)
        used += size_of(sentence.text) + 1
    yield tuple(piece)
