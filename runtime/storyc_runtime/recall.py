"""Recall: the character's own lines that bear on the newest lines of a scene."""

from __future__ import annotations

import math
import os
from collections import namedtuple
from collections.abc import Iterable
from functools import lru_cache

from .words import speech_in, subjects_in, usual_words

SUFFIX = ".lines.jsonl"
KINDS = ("says", "thinks", "does")
MAX_FILE_BYTES = 32_000_000
# About 300 tokens: room for an answer and its near misses.
_MOST_LINES = 7
_MOST_CHARACTERS = 1200
# What the newest line, and the two before it, count for.
_RECENCY = (1.0, 0.35, 0.2)
_LONGEST_QUERY = 600
# A word of the line that was answered, and of the character's neighbouring lines.
_CUE_WEIGHT = 0.6
_NEIGHBOUR_WEIGHT = 0.25
# A word in one line alone scores about 1. Less than this is no bearing at all.
_LEAST_SCORE = 0.4
_SHARE_OF_BEST = 0.4
# A word in more lines than this tells few of them apart, and costs the most time.
_COMMONEST = 600


class Recalled(namedtuple("Recalled", "kind text after chapter")):
    """Something that the character said, thought or did."""

    kind: str
    text: str
    after: str
    """The line of someone else's that it answered, or nothing."""
    chapter: int


def read_row(row: str) -> Recalled:
    """Read one row of a lines file, or raise ValueError."""
    import json

    try:
        fields = json.loads(row)
        (kind,) = (each for each in KINDS if each in fields)
        line = Recalled(kind, fields[kind], fields.get("after", ""), fields["chapter"])
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        line = None
    if line is None or [*map(type, line)] != [str, str, str, int]:
        raise ValueError('it is not a row like {"chapter": 1, "says": "Hello."}')
    return line


class Memory:
    """A character's lines, indexed by their words."""

    def __init__(self, lines: Iterable[Recalled] = ()) -> None:
        self.lines = list(lines)
        spoken = (line.text for line in self.lines if line.kind != "thinks")
        self.usual_words = usual_words(spoken)
        own = [subjects_in(line.text) for line in self.lines]
        usual = sum(map(len, own)) / len(own) + 1 if own else 1
        self._rows: dict[str, dict[int, float]] = {}
        self._uses: dict[str, int] = {}
        for row, line in enumerate(self.lines):
            near = [w for each in own[max(row - 1, 0) : row + 2] for w in each]
            cue = subjects_in(speech_in(line.after)[1])
            weights = dict.fromkeys(near, _NEIGHBOUR_WEIGHT)
            weights.update(dict.fromkeys(cue, _CUE_WEIGHT))
            weights.update(dict.fromkeys(own[row], 1.0))
            # A long line holds more words by chance.
            length = 0.85 + 0.15 * len(own[row]) / usual
            for word, weight in weights.items():
                self._rows.setdefault(word, {})[row] = weight / length
            for word in {*own[row], *cue}:
                self._uses[word] = self._uses.get(word, 0) + 1

    def recall(self, scene: str, name: str, chapter: object = None) -> list[Recalled]:
        """Return the few lines that bear on the scene, the best first."""
        rows = [row for row in scene.splitlines() if row.strip()][-len(_RECENCY) :]
        said = [speech_in(row[:_LONGEST_QUERY])[1] for row in reversed(rows)]
        wanted: dict[str, float] = dict.fromkeys(subjects_in(name), 0.0)
        for text, weight in zip(said, _RECENCY):
            for word in subjects_in(text):
                wanted.setdefault(word, weight)
        scores: dict[int, float] = {}
        # So that a small script's rare words count as a large one's do.
        most = math.log(len(self.lines) + 20)
        for word, weight in wanted.items():
            if 0 < self._uses.get(word, 0) <= _COMMONEST:
                weight *= 1 - math.log(self._uses[word]) / most
                for row, share in self._rows[word].items():
                    scores[row] = scores.get(row, 0.0) + weight * share

        found: list[Recalled] = []
        least, room = _LEAST_SCORE, _MOST_CHARACTERS
        for row in sorted(scores, key=scores.__getitem__, reverse=True):
            line = self.lines[row]
            if scores[row] < least or len(found) == _MOST_LINES:
                break
            later = isinstance(chapter, int) and line.chapter > chapter
            size = len(line.text) + len(line.after)
            if not later and size <= room and line.text not in said:
                found.append(line)
                least, room = max(least, scores[row] * _SHARE_OF_BEST), room - size
        return found


def memory_beside(module_file: str, expected: bool) -> Memory:
    """Return the lines beside a module. Whatever is wrong there, the game goes on."""
    if not module_file:
        return Memory()
    path = os.path.splitext(module_file)[0] + SUFFIX
    try:
        return _load(path, os.stat(path).st_mtime_ns, expected)
    except (OSError, ValueError):
        return _load(path, None, expected)


@lru_cache(maxsize=64)
def _load(path: str, changed: int | None, expected: bool) -> Memory:
    lines, faults = [], []
    try:
        if os.path.getsize(path) > MAX_FILE_BYTES:
            raise ValueError(f"over {MAX_FILE_BYTES:,} bytes")
        with open(path, encoding="utf-8-sig") as file:
            for number, row in enumerate(file, start=1):
                try:
                    if row.strip() and not row.lstrip().startswith("#"):
                        lines.append(read_row(row))
                except ValueError as error:
                    faults.append(f"{path}:{number}: not recalled, since {error}.")
    except (OSError, ValueError) as error:
        if expected or changed is not None:
            why = getattr(error, "strerror", None) or error
            faults.append(f"{path}: cannot be read ({why}), so nothing is recalled.")
    if faults:
        import logging

        logging.getLogger("storyc_runtime").warning(
            "%s Restore the file, or mend it, and ship it beside the module.", faults[0]
        )
    return Memory(lines)
