"""The words that are one character's own: subjects, address, catchphrases."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from storyc.learn.keyless import phrases
from storyc.learn.keyless.behaviour import Behaviour, Sort
from storyc.learn.keyless.evidence import sentence, supported
from storyc.learn.keyless.favourite_words import Finder, Mark, recurring, uses
from storyc.learn.keyless.record import TaggedPairs
from storyc.learn.significance import discoveries
from storyc.tree import Statement
from storyc_runtime.words import subjects_in

WORD_RATE = 0.1
# A word marks a character if they use it this many times as often as the others.
LEAST_RATIO = 2.5
MOST_OF_A_KIND = 4
# A nickname is one person's if it answers them this often.
ONE_PERSONS = 0.7
# "Often" takes this many separate scenes, and this share of the character's lines.
OFTEN = 4
OFTEN_SHARE = 0.02
# One word is a filler or a name, unless it is in so many lines that it is a tic.
TIC_SHARE = 0.3
# Everyone says "come on". It takes this share of the lines to make that their own.
FILLER_SHARE = 0.05


def interests(record: TaggedPairs, others: Sequence[TaggedPairs]) -> list[Statement]:
    """Return the named things and people outside the cast that they keep bringing up.

    A common noun that recurs is as often a door as a passion, so none is given.
    """
    known = {name for each in (record, *others) for name in each.names}
    known |= set(uses(record, phrases.forms_of_address))
    marks = _marks(record, others, phrases.proper_names)
    return [
        _say(record, Sort.SUBJECT, mark, f"often brings up {mark.words}")
        for mark in _best(m for m in marks if _is_habit(record, m))
        if known.isdisjoint({mark.words, *mark.words.split()})
    ]


def own_words(
    record: TaggedPairs, others: Sequence[TaggedPairs], foreign: bool
) -> list[Statement]:
    """Return what the character calls people, and their catchphrases.

    Forms of address are found by English grammar, so a foreign story has none.
    """
    people = [other.name for other in others]
    forms = [] if foreign else _marks(record, others, phrases.forms_of_address)
    calls = {
        mark: whom
        for mark in _best(mark for mark in forms if mark.words not in people)
        if (whom := _addressee(record, mark, people))
    }
    names = " ".join([record.name, *people, *(mark.words for mark in calls)])
    sayings = _best(
        mark
        for mark in _marks(record, others, phrases.turns_of_phrase)
        if _is_habit(record, mark) and _is_catchphrase(mark, names.lower().split())
    )
    said = {mark: f"calls {whom}" for mark, whom in calls.items()}
    return [
        _say(record, Sort.SAYING, mark, f"{does} “{mark.words}”")
        for mark, does in (said | dict.fromkeys(sayings, "often says")).items()
    ]


def _is_habit(record: TaggedPairs, mark: Mark) -> bool:
    return record.occasions(mark.rows) >= OFTEN and mark.counts[0].rate >= OFTEN_SHARE


def _is_catchphrase(mark: Mark, names: Sequence[str]) -> bool:
    words, share = mark.words.rstrip("?").lower().split(), mark.counts[0].rate
    if any(word in names for word in words):
        return False
    if len(words) == 1 or mark.words.istitle():
        return share >= TIC_SHARE
    return bool(subjects_in(mark.words)) or share >= FILLER_SHARE


def _marks(
    record: TaggedPairs, others: Sequence[TaggedPairs], find: Finder
) -> list[Mark]:
    marks, p = recurring(record, others, find)
    best = (marks[index] for index in discoveries(p, WORD_RATE))
    return [mark for mark in best if mark.exceeds(LEAST_RATIO)]


def _best(marks: Iterable[Mark]) -> list[Mark]:
    """Keep the first few, less any that is part of a stronger mark or holds one."""
    kept: list[Mark] = []
    for mark in marks:
        new = mark.words.lower()
        if not any(new in k.words.lower() or k.words.lower() in new for k in kept):
            kept.append(mark)
    return kept[:MOST_OF_A_KIND]


def _addressee(record: TaggedPairs, mark: Mark, people: Sequence[str]) -> str:
    """Return whom a form of address is for, if one person plainly is."""
    named = [who for who in people if who in mark.words or who.startswith(mark.words)]
    if named:
        return named[0] if len(named) == 1 else ""
    partners = Counter(
        next((x.line.subject for x in reversed(scene) if x.line.subject in people), "")
        for scene in (record.scenes[row] for row in mark.rows)
    )
    ((person, count),) = partners.most_common(1)
    return person if count >= max(OFTEN, ONE_PERSONS * len(mark.rows)) else ""


def _say(record: TaggedPairs, sort: Sort, mark: Mark, does: str) -> Statement:
    clarity = record.mask(mark.rows).astype(np.float64)
    text = sentence(record.name, does)
    return supported(
        text, record, Behaviour(sort, about=mark.words).key, clarity, mark.counts
    )
