"""Holding a model's account to the text: who is really there, and on which line."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from functools import cache

from storyc.errors import StorycError
from storyc.learn.prose.passages import Passage, ProseSentence
from storyc.story.names import name_key

OTHER, ENVIRONMENT = "other", "environment"
# Whoever says "I" may never be named.
NARRATOR = "Narrator"
# A faithful retelling reuses most of the passage's words. An unrelated English sentence
# shares about a fifth of its runs of four letters with a passage.
_LEAST_SHARED = 0.5
_RUN = 4
_LETTERS = r"[^\W_]+"
# Capitalised at the start of a sentence, these would pass for names.
_NO_NAME = re.compile(
    r"(?i)i|me|you|s?he|him|her|it|we|they|them|the|all|both"
    r"|(?:some|every|no) ?(?:one|body)"
)
_ARTICLE = re.compile(r"(?i)^(?:the|an?) ")


def performer_finder(
    text: str, cast: Sequence[str], file: str
) -> Callable[[str], str | None]:
    """Return a function from a model's name for someone to the story's, or None."""
    for member in cast:
        words = [word for word in member.split() if not _NO_NAME.fullmatch(word)]
        if member != NARRATOR and not any(_mentions(word, text) for word in words):
            raise StorycError(
                f'{file}: "{member}" is never mentioned. Spell --character as the text '
                f'does, or as "{NARRATOR}" for whoever says "I".'
            )

    @cache
    def in_cast(name: str) -> str | None:
        words = _words(name)
        same = [member for member in cast if _words(member) == words]
        fuller = [member for member in cast if words and words <= _words(member)]
        return (same or fuller)[0] if same or len(fuller) == 1 else None

    @cache
    def in_text(name: str) -> str | None:
        bare = _ARTICLE.sub("", name)
        if not bare or _NO_NAME.fullmatch(bare):
            return None
        # "her sister" is in the text, but is no name.
        named = [each for each in _mentions(bare, text) if not each.islower()]
        return min(named, key=str.isupper, default=None)

    return in_cast if cast else in_text


def source_line(
    action: str, names: Sequence[str], passage: Passage, after: int
) -> tuple[int, bool]:
    """Return the line that an action is most like, and whether it is like at all."""
    # A model puts these names where the text has pronouns.
    unnamed = action
    for name in sorted(filter(None, names), key=len, reverse=True):
        unnamed = re.sub(rf"(?i)\b{re.escape(name)}(?:['’]s)?\b", " ", unnamed)
    forms = [runs for runs in (_runs(unnamed), _runs(action)) if runs]

    def likeness(sentence: ProseSentence) -> tuple[list[int], bool]:
        own = _runs(sentence.text)
        return [len(runs & own) for runs in forms], sentence.line > after

    # A short speech, such as "Sh! sh!", lies mostly across its sentences.
    whole = _runs(" ".join(passage.texts))
    shares = (len(runs & whole) / len(runs) for runs in forms)
    line = max(passage.sentences, key=likeness).line
    return line, max(shares, default=1) >= _LEAST_SHARED


def _words(name: str) -> frozenset[str]:
    return frozenset(name_key(_ARTICLE.sub("", name)).split())


def _mentions(name: str, text: str) -> list[str]:
    # Only Latin letters end a name: Japanese has no spaces, and Russian inflects.
    pattern = re.sub("['’]", "['’]", re.escape(name))
    return re.findall(rf"(?i)(?<![a-zà-ÿ]){pattern}(?![a-zà-ÿ])", text)


def _runs(text: str) -> set[str]:
    plain = f" {' '.join(re.findall(_LETTERS, name_key(text)))} "
    return {plain[start : start + _RUN] for start in range(len(plain) - _RUN + 1)}
