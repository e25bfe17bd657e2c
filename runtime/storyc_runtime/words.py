"""The words of a line that say what it is about."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import lru_cache

# Scripts without spaces are read in overlapping pairs of letters.
_UNSPACED = "\u0e00-\u0e7f\u3040-\u9fff"
_WORD = rf"(?=([{_UNSPACED}]{{2}}))|([^\W_{_UNSPACED}]+(?:'[a-z]+)?)"
_ENDING = r"(?<=...)(?:i?es|i?ed|ings?|ers?|ly|(?<![su])s)$"
_FILLER_WORDS = """
    a about actually after again ago ah all almost already alright also always am an
    and another any anyone anything anyway are around as at away back bad be because
    been before being best better bit both but by came can cannot come could course
    did do does doing done down each eh either else enough er even ever every
    everyone everything exactly feel few fine for from get gets getting give go goes
    going gone gonna good got gotta great guess ha had has have having he hello her
    here hey hi him his hm hmm honestly how huh i if in into is it its just keep
    kind kinda knew know let like little look lot made make many may maybe me mean
    might mine mm more most much must my myself need never nice no not nothing now
    of off oh ok okay on once one only or other our out over own please pretty
    probably put quite rather real really right said same say see seem seems she
    should since so some someone something sorry sort still stuff such sure take
    tell than thank thanks that the their them then there these they thing things
    think this those though thought through time to told too true try uh um up us
    very wait wanna want was way we well went were what whatever when where which
    while who why will with would wow yeah yes yet you your yours yourself
"""
_FILLER = frozenset(_FILLER_WORDS.split())


def speech_in(row: str) -> tuple[str, str]:
    """Return a scene line's speaker and words. Narration has no speaker."""
    row = " ".join(row.split())
    found = re.fullmatch(r"([^\W_][\w .'’&-]{0,39}|\?+)(?:: |： ?)(.*)", row)
    if found and len(found[1].split()) <= 4:
        return found[1], found[2]
    return "", row


def subjects_in(text: str) -> list[str]:
    """Return the stems of the words that carry meaning, each once, in order."""
    found = re.findall(_WORD, text.casefold().replace("’", "'"))
    return [*dict.fromkeys(filter(None, (_stem(a or b) for a, b in found)))]


@lru_cache(maxsize=1 << 14)
def _stem(word: str) -> str:
    word, _, clipped = word.partition("'")
    if clipped == "t" or word in _FILLER or (len(word) < 2 and word.isalpha()):
        return ""
    # "hated", "hates" and "hate" meet, and so do "running" and "run".
    return re.sub(r"(?<=...)[eiy]$|(?<=..(.))\1$", "", re.sub(_ENDING, "", word))


def usual_words(lines: Iterable[str]) -> int:
    """Return the median length of some lines, or 0 if words cannot be counted."""
    counts = sorted(len(line.split()) for line in lines)
    middle = counts[len(counts) // 2] if counts else 0
    # A script without spaces has one word a line.
    return middle if middle > 2 else 0
