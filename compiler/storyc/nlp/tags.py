"""A line with the tagger's view of it."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from storyc.nlp.scene import Line
from storyc.tree import Answer

# A wrong tag becomes a wrong sentence about a character, so the tagger abstains
# unless one move has about half of all the probability.
SURE = 0.48
# Between this and SURE the answer is None, and the playing model decides.
DOUBT = 0.3


@dataclass(frozen=True, eq=False)
class Tagged:
    """A line, and the chance that it makes each move of the lexicon."""

    line: Line
    chances: Mapping[str, float]

    def shows(self, move: str) -> Answer:
        """Whether the line makes this move."""
        return _verdict(self.chances[move])

    def shows_any(self, moves: Iterable[str]) -> Answer:
        """Whether the line makes one of these moves."""
        return _verdict(sum(self.chances[move] for move in moves))


def _verdict(chance: float) -> Answer:
    return True if chance >= SURE else None if chance >= DOUBT else False
