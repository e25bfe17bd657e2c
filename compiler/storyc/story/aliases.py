"""Names in a cast that may be one person."""

from __future__ import annotations

import re
from collections.abc import Iterator
from difflib import SequenceMatcher

from storyc.story.names import name_key
from storyc.story.storyline import Storyline

# Comparing names is quadratic, and an alias matters only for someone with lines.
_BUSIEST = 100
_MOST_NAMES = 2000
# One slip in a name of six letters or more.
_ALIKE = 0.83
# A slip is rare beside the right spelling. Maria and Marie may both be real.
_TYPO_SHARE = 0.2
_FEWEST_LINES = 5
# Someone introduced by description is named early on.
_OPENING_SHARE = 0.5
_ARTICLES = frozenset({"a", "an", "the"})
# With one of these, a shared surname or role makes a relative or a colleague.
_OTHERS = re.compile(
    r"\b(?:mrs?|ms|miss|lady|lord|sir|dame|son|daughter|wife|mother|father|young|old"
    r"|first|second|third|other|another|jr|junior|senior)\b|\d|'s\b|\b[a-z]$"
)


def likely_aliases(story: Storyline) -> list[str]:
    """Return a sentence for each likely typo or second name, with its option."""
    counts = story.cast()
    names = list(counts)[:_MOST_NAMES]
    first = {n: a for a in reversed(story.actions) for n in a.performers}
    hints = {}
    for place, name in enumerate(names):
        for person in names[: min(place, _BUSIEST)]:
            if why := _likeness(name, person, counts[name] / counts[person]):
                hints[name] = f'{why} "{person}". If so: --alias "{name}={person}"'
                break
    for name in _described_early(story, counts):
        hints.setdefault(
            name, f'is described, and then gone. If named later: --alias "{name}=NAME"'
        )
    return [
        f'{first[name].file}:{first[name].line}: "{name}" {hint}'
        for name, hint in hints.items()
    ]


def _likeness(name: str, person: str, share: float) -> str:
    one, other = _words(name), _words(person)
    short, long = sorted((one, other), key=len)
    if not short or _marks(name) != _marks(person):
        return ""
    if short in (long[: len(short)], long[-len(short) :]):
        return "may be"
    match = SequenceMatcher(None, " ".join(one), " ".join(other))
    if share <= _TYPO_SHARE and match.real_quick_ratio() >= _ALIKE:
        swapped = sorted("".join(one)) == sorted("".join(other))
        if swapped or (match.quick_ratio() >= _ALIKE and match.ratio() >= _ALIKE):
            return "may be a typo for"
    return ""


def _words(name: str) -> list[str]:
    return [w for w in re.findall(r"\w+", name_key(name)) if w not in _ARTICLES]


def _marks(name: str) -> list[str]:
    return _OTHERS.findall(name_key(name))


def _described_early(story: Storyline, counts: dict[str, int]) -> Iterator[str]:
    later = story.actions[int(len(story.actions) * _OPENING_SHARE) :]
    staying = {name for action in later for name in action.performers}
    for name, count in counts.items():
        described = name_key(name).startswith("the ") or not _words(name)
        if described and count >= _FEWEST_LINES and name not in staying:
            yield name
