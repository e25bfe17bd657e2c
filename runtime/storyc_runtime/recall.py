"""Recall: the lines that a character knows, and that bear on a scene."""

from __future__ import annotations

import math
import os
from collections import namedtuple
from collections.abc import Iterable, Mapping
from functools import lru_cache

from .checkers import newest_lines
from .variables import Requirement
from .words import is_question, kin_of, speech_in, subjects_in

SUFFIX = ".lines.jsonl"
KINDS = ("says", "thinks", "does", "hears")
MAX_FILE_BYTES = 32_000_000
# A question needs its answer found. Any other line needs only a reminder.
_CHARACTERS_FOR_A_QUESTION = 2100
_CHARACTERS = 450
# What the newest line, and the two before it, count for.
_RECENCY = (1.0, 0.3, 0.15)
_LONGEST_QUERY = 600
# What a word counts for in its own row, and one, two and three rows away: an answer
# seldom repeats the words of its question.
_NEARBY = (1.0, 0.6, 0.45, 0.35)
_KIN_WEIGHT = 0.85
_HEARD_WEIGHT = 0.7
# A word in one row alone scores about 1. Less than this is no bearing at all.
_LEAST_FOR_A_QUESTION = 0.12
_LEAST = 0.75
# A word in more rows than this tells few of them apart, and costs the most time.
_COMMONEST = 150


class Recalled(namedtuple("Recalled", "kind text chapter when", defaults=[()])):
    """Something that the character said, thought, did or heard."""

    kind: str
    text: str
    """What they heard has its speaker, as in a scene."""
    chapter: int
    when: tuple[Requirement, ...]
    """What must all hold of the game's variables for it to have happened."""


def read_row(row: str) -> Recalled:
    """Read one row of a lines file, or raise ValueError."""
    import json

    try:
        fields = json.loads(row)
        (kind,) = (each for each in KINDS if each in fields)
        line = Recalled(kind, fields[kind], fields["chapter"])
    except (ValueError, LookupError, TypeError, RecursionError):
        line = None
    if line is None or [*map(type, line[:3])] != [str, str, int]:
        raise ValueError('it is not a row like {"chapter": 1, "says": "Hello."}')
    try:
        when = tuple(map(Requirement.from_json, fields.get("when", [])))
    except (ValueError, LookupError, TypeError):
        raise ValueError('its "when" is not a list like [["trust", ">=", 3]]') from None
    return line._replace(when=when)


class Memory:
    """A character's lines, indexed by their words."""

    def __init__(self, lines: Iterable[Recalled] = ()) -> None:
        self.lines = list(lines)
        self._texts = [
            speech_in(line.text)[1] if line.kind == "hears" else line.text
            for line in self.lines
        ]
        self._rows: dict[str, list[int]] = {}
        self._weights = []
        for row, (line, text) in enumerate(zip(self.lines, self._texts)):
            words = subjects_in(text)
            for word in words:
                self._rows.setdefault(word, []).append(row)
            # Of two rows with the word, the one that says more is likelier to answer.
            weight = (1 + len(words)) ** 0.1 / 1.2
            self._weights.append(
                weight * (_HEARD_WEIGHT if line.kind == "hears" else 1)
            )

    def recall(
        self,
        scene: str,
        name: str,
        chapter: object = None,
        variables: Mapping[str, object] | None = None,
    ) -> list[Recalled]:
        """Return the few lines that bear on the scene, in the story's order."""
        said = [speech_in(row)[1] for row in reversed(newest_lines(scene).splitlines())]
        asks = bool(said) and is_question(said[0])
        wanted: dict[str, float] = dict.fromkeys(subjects_in(name), 0.0)
        for text, weight in zip(said, _RECENCY):
            for word in subjects_in(text[:_LONGEST_QUERY]):
                wanted.setdefault(word, weight)
        scores: dict[int, float] = {}
        for word, weight in wanted.items():
            kin = kin_of(word) if asks and weight == 1 else []
            for row, share in self._around(word, kin).items() if weight else ():
                scores[row] = scores.get(row, 0.0) + weight * share * self._weights[row]

        found: list[int] = []
        least = _LEAST_FOR_A_QUESTION if asks else _LEAST
        room = _CHARACTERS_FOR_A_QUESTION if asks else _CHARACTERS
        # What a scene has already said leaves less to be guessed, and less room.
        room = max(_CHARACTERS, room - 6 * sum(map(len, said[1:])))
        for row in sorted(scores, key=scores.__getitem__, reverse=True):
            if scores[row] < least:
                break
            line = self.lines[row]
            later = isinstance(chapter, int) and line.chapter > chapter
            lived = all(each.holds_for(variables or {}) for each in line.when)
            size = len(line.text) + len(name)
            if lived and not later and size <= room and self._texts[row] not in said:
                found.append(row)
                room -= size
        return [self.lines[row] for row in sorted(found)]

    def _around(self, word: str, kin: list[str]) -> dict[int, float]:
        """Return how far each row bears on a word, by its rarity and its nearness."""
        found: dict[int, float] = {}
        # With the 20, a small script's rare words count as a large one's do.
        most = math.log(len(self.lines) + 20)
        for each in (word, *kin):
            rows = self._rows.get(each, ())
            if not 0 < len(rows) <= _COMMONEST:
                continue
            weight = (1 - math.log(len(rows)) / most) * (
                1 if each == word else _KIN_WEIGHT
            )
            reach = len(_NEARBY) if each == word else 1
            for step in range(1 - reach, reach):
                share = weight * _NEARBY[abs(step)]
                for row in rows:
                    if share > found.get(row + step, 0.0):
                        found[row + step] = share
        return {row: x for row, x in found.items() if 0 <= row < len(self.lines)}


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
