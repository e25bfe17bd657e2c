"""Chances, as writers state them: "one time in ten", "10% of the time"."""

from __future__ import annotations

import re

_SMALL = (
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_PARTS = "half third quarter fifth sixth seventh eighth ninth tenth"
_VALUES = {
    **{word: n for n, word in enumerate(_SMALL.split(), start=1)},
    **{word: n * 10 for n, word in enumerate(_TENS.split(), start=2)},
    **{word: n for n, word in enumerate(_PARTS.split(), start=2)},
    **{"a": 1, "once": 1, "twice": 2, "hundred": 100, "thousand": 1000},
}
NUMBER = (
    rf"(?:\d{{1,6}}(?:\.\d{{1,6}})?|(?:a |one )?(?:hundred|thousand)"
    rf"|(?:{_TENS.replace(' ', '|')})(?:-\w+)?|{_SMALL.replace(' ', '|')})"
)
_OF = "(?:in|out of)(?: every)?"
_SHARE = (
    rf"(?P<percent>{NUMBER}) ?(?:%|per ?cent)"
    rf"|(?:(?P<parts>a|{NUMBER})[ -])?(?P<part>{_PARTS.replace(' ', '|')})s?"
    rf"|(?P<some>{NUMBER})[ -]{_OF}[ -](?P<all>{NUMBER})"
)
_FORMS = (
    rf"(?:{_SHARE}) (?:(?:of )?the time|times)",
    rf"(?:there is|there['’]s|with) an? (?:{_SHARE}) chance(?: that)?",
    rf"(?P<some>{NUMBER}(?= time)|once|twice)(?: times?)? {_OF} (?P<all>{NUMBER})"
    r"(?: times)?",
)
_ABOUT = "(?:(?:about|roughly|around|only|just|maybe) )?"
_ANYWHERE = [re.compile(rf"(?i)(?<![\w.]){_ABOUT}{form}(?![\w-])") for form in _FORMS]
_A_BOUND = re.compile(r"(?i)\b(?:than|least|most|over|under|nearly|almost|not|to) $")
# "Once in ten years" is a stretch of time, and no chance.
_GOES_ON = re.compile(r"(?i) (?:years|months|weeks|days|hours|minutes)\b")

# As many as a writer would read: a third is 0.3333.
_DIGITS = 4


def stated_chances(text: str) -> list[tuple[float, int, int]]:
    """Return each chance that the text states, with its start and end."""
    found = [each for pattern in _ANYWHERE for each in pattern.finditer(text)]
    chances = [
        (_probability(each), *each.span())
        for each in found
        if not _A_BOUND.search(text, 0, each.start())
        and not _GOES_ON.match(text, each.end())
    ]
    return [chance for chance in chances if 0 < chance[0] < 1]


def rounded(probability: float) -> float:
    """Return a probability as a module shows it."""
    return float(f"{probability:.{_DIGITS}g}")


def _probability(found: re.Match[str]) -> float:
    words = found.groupdict()
    if words.get("percent"):
        some, whole = number_in(words["percent"]), 100.0
    elif words.get("part"):
        some, whole = number_in(words["parts"] or "a"), number_in(words["part"])
    else:
        some, whole = number_in(words["some"]), number_in(words["all"])
    return rounded(some / whole) if whole else 0.0


def number_in(number: str) -> float:
    """Return the number that a match of NUMBER is."""
    if number[0].isdigit():
        return float(number)
    values = [_VALUES.get(word, 0) for word in number.lower().split()[-1].split("-")]
    return sum(values) if all(values) else 0
