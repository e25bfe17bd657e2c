"""English words, and whether some text is made of them."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import cache

from storyc.nlp.lexicon import BUILT_IN

# Common in English and, unlike "a", "in" or "no", not in its neighbours. They make up
# about a fifth of an English story.
_ENGLISH = re.compile(
    r"(?i)the|and|you|your|it|that|this|with|what|his|him|she|they|are|have|not|from"
    r"|\w+['’](?:s|t|ll|re|ve|m)"
)
_LEAST_ENGLISH = 0.04
# A line or two of anything may be all names and cries.
_FEWEST_WORDS = 50
# Scripts without spaces are counted by the letter.
_WORD = re.compile(r"[\u0e00-\u0e7f\u3040-\u9fff]|[^\W\d_]+(?:['’]\w+)?")


@cache
def word_list(name: str) -> frozenset[str]:
    """Return one of the lexicon's lists of words."""
    rows = (BUILT_IN / "words" / f"{name}.txt").read_text(encoding="utf-8").splitlines()
    return frozenset(w for row in rows if not row.startswith("#") for w in row.split())


def is_function_word(word: str) -> bool:
    """Whether the word is grammar or filler, and so says nothing of a character."""
    stem = word.lower().replace("’", "'")
    return stem.removesuffix("'s") in word_list("function") or stem.endswith(
        ("n't", "'ll", "'re", "'ve", "'d", "'m")
    )


def is_foreign(texts: Iterable[str]) -> bool:
    """Whether these lines are enough to tell, and are not English."""
    words = [word for text in texts for word in _WORD.findall(text)]
    english = sum(bool(_ENGLISH.fullmatch(word)) for word in words)
    return len(words) >= _FEWEST_WORDS and english < _LEAST_ENGLISH * len(words)
