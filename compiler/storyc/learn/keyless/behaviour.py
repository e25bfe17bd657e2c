"""The things that a character can be counted as doing."""

from __future__ import annotations

import re
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

from storyc.learn.keyless.phrases import plain_words, sayings, verb
from storyc.nlp.lexicon import Lexicon
from storyc.nlp.tags import Tagged

DEEDS = "deeds"
WORDING = "wording"
"""Format 1's two lists of words: the verbs of narration, and any others."""


class Sort(StrEnum):
    """How a behaviour shows in a line."""

    MOVE = "move"
    MANNER = "manner"
    ATTENTION = "attention"
    SUBJECT = "subject"
    SAYING = "saying"
    WORDS = "words"
    LINE = "line"


@dataclass(frozen=True)
class Behaviour:
    """Something that an action can show."""

    sort: Sort
    entry: str = ""
    """A move or a manner of the lexicon, or which list of words."""
    about: str = ""
    """Whom a move or attention goes to, or the words of anything else."""

    @property
    def key(self) -> str:
        """Its name in a sidecar."""
        return f"{self.sort}:{self.entry}:{self.about}"

    @cached_property
    def _words(self) -> frozenset[str]:
        return frozenset(self.about.split())

    @classmethod
    def from_key(cls, key: str, lexicon: Lexicon | None = None) -> Behaviour | None:
        """Undo `key`. Return None for another learner's, or a lost lexicon entry's."""
        sort, entry, about = (*key.split(":", 2), "", "")[:3]
        if sort not in set(Sort):
            return None
        if lexicon and sort in (Sort.MOVE, Sort.MANNER):
            known = lexicon.moves if sort == Sort.MOVE else lexicon.manners
            return cls(Sort(sort), entry, about) if entry in known else None
        return cls(Sort(sort), entry, about)

    def strength(self, action: Tagged, lexicon: Lexicon) -> float:
        """Return how surely the action shows it, from 0 to 1."""
        line = action.line
        if self.sort is Sort.SUBJECT:
            return float(line.has_word(self.about))
        if self.sort is Sort.SAYING:
            return float(self.about in sayings(line))
        if self.sort is Sort.WORDS:
            words = verb(line) if self.entry == DEEDS else plain_words(line)
            return float(not self._words.isdisjoint(words))
        if self.sort is Sort.LINE:
            return float(line.text == self.about)
        if self.sort is Sort.MANNER:
            pattern = lexicon.manners[self.entry].pattern
            return float(line.spoken and bool(re.search(pattern, line.text)))
        if self.about and (line.by(self.about) or not line.names(self.about)):
            return 0.0
        return action.chances[self.entry] if self.sort is Sort.MOVE else 1.0

    def overlaps(self, other: Behaviour, lexicon: Lexicon) -> bool:
        """Whether the two are largely the same thing, said more or less narrowly."""
        if self.sort is other.sort is Sort.MOVE:
            moves = lexicon.moves
            return bool(moves[self.entry].covers & moves[other.entry].covers)
        return self == other
