"""Comparing what a writer typed with what a module says."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterable
from difflib import SequenceMatcher

_STRAIGHT = str.maketrans("‘’‚‛ʼ“”„‟", "'''''\"\"\"\"")
# Longer than a sentence of guidance. Comparing costs the product of two lengths.
_COMPARED = 300
# Any two sentences share shorter runs of letters by chance.
_SHORTEST_RUN = 3


def folded(text: str) -> str:
    """Return the text without its letter case, spacing or style of quotes."""
    plain = unicodedata.normalize("NFKC", text).casefold().translate(_STRAIGHT)
    return " ".join(plain.split())


def sentence(text: str) -> str:
    """Return the text folded, and without its closing punctuation."""
    return folded(text).rstrip(".?!。 ")


def holds(text: str, fragment: str) -> bool:
    """Whether the fragment is part of the text."""
    return folded(fragment) in folded(text)


def nearest(fragment: str, texts: Iterable[str]) -> str | None:
    """Return the text that has most of the fragment in it; of equals, the shortest."""
    matcher = SequenceMatcher(b=folded(fragment)[:_COMPARED], autojunk=False)

    def likeness(text: str) -> tuple[int, int]:
        matcher.set_seq1(folded(text)[:_COMPARED])
        runs = (block.size for block in matcher.get_matching_blocks())
        return sum(run for run in runs if run >= _SHORTEST_RUN), -len(text)

    return max(texts, key=likeness, default=None)
