"""Times in the story, as writers word them: "until chapter 9"."""

from __future__ import annotations

import re

from storyc.learn.profile.odds import NUMBER, number_in
from storyc.tree import InChapters, Path

_N = rf"(?:{NUMBER})(?!\w|\.\d)"
CHAPTERS = re.compile(
    r"(?i)\b(?:only )?(?P<word>up (?:to|until)|until|till|before|prior to|through|from"
    r"|since|after|starting (?:in|from|with|at)|as of|by|in|during|between)"
    r"(?: the (?:(?P<end>end)|start|beginning) of)? (?:chapters?|ch\.) "
    rf"(?P<first>{_N})(?:(?P<joint> ?[-–—] ?| (?:to|through|until|and) )"
    rf"(?:chapter )?(?P<last>{_N}))?(?P<on>,? (?:and |or )?(?:onwards?|later|after"
    r"|on)(?=[,:;.]|$| s?he\b))?"
)
_ENDS = ("up until", "until", "till", "before", "prior to")
_BOUND = r"(?i:after|until|till|once|before)"
_LANDMARK = re.compile(
    rf"(?i)\b(?:{_BOUND}|from|since|by|in|during|at) (?:the )?(?:\w+ )?"
    rf"(?:finale|epilogue|prologue|endgame|climax|ending|chapters?(?! of)"
    rf"|(?:act|episode|part|season) (?:{_N}|[IVX]+\b)|(?:final|last|first|second|third)"
    r" act|end of the (?:story|game))\b"
    r"|\b(?:early|late|later) in the (?:story|game)\b"
)
# "After a fight" and "before meals" come round again. "After the bet" is one moment.
_ONE_EVENT = (
    r"(?:the|[A-Z]\w*|her|his|s?he (?:has|learns|finds out|discovers|meets))\b[^,:;.]*"
)
_LEADING = re.compile(
    rf"(?:^|[,;] |^(?:But|And|Only) )(?P<time>(?:{_BOUND}|(?i:from)(?= the))"
    rf" {_ONE_EVENT}|(?i:until|till) [^,:;.]+)(?=[,:]| s?he )"
)
_TRAILING = re.compile(
    r"\b(?!(?:look|take|run|go|goe|chase|ask|name|at|than|is|are|day|long)[sd]? "
    r"|(?:look|runn|chas)ing )[\w'’]+,? "
    rf"(?P<time>(?:after|until|till|once) {_ONE_EVENT})"
)


def chapters_in(found: re.Match[str], past: bool) -> Path:
    """Return the guard for a match of CHAPTERS, or raise ValueError."""
    word, first = found["word"].lower(), int(number_in(found["first"]))
    joint = (found["joint"] or "").strip()
    last = int(number_in(found["last"])) - (joint == "until") if joint else None
    if last is not None:
        if joint == "and" and word != "between" and last != first + 1:
            raise ValueError("lists chapters. Give a range, or a sentence for each")
    elif word in (*_ENDS, "up to", "through"):
        first, last = 1, first - (word in _ENDS and not found["end"])
    elif word == "after" or found["end"]:
        first += 1
    elif word in ("in", "during") and not (past or found["on"]):
        last = first
    if first < 1 or (last is not None and last < first):
        raise ValueError("leaves no chapter. Chapters count from 1")
    if last is not None:
        return ((InChapters(first, last), True),)
    # As with a learned rule, a game that names no chapter has the whole story.
    return ((InChapters(1, first - 1), False),) if first > 1 else ()


def refuse_unplaced_time(plain: str, past: bool) -> None:
    """Raise ValueError if the sentence holds only for part of the story."""
    landmark = _LANDMARK.search(plain)
    # "She came aboard after the war" is over before the story starts.
    event = None if past else _LEADING.search(plain) or _TRAILING.search(plain)
    if time := (event["time"] if event else landmark[0] if landmark else ""):
        raise ValueError(
            f"names a time that storyc cannot place, “{time:.60}”. Write “from chapter "
            "4” or “until chapter 9”, test a game variable, as in “when bet_made is "
            "true”, or say “whenever” of a habit"
        )
