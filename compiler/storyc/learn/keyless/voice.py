"""The words that are one character's own: subjects, address, catchphrases."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from storyc.learn.keyless import phrases
from storyc.learn.keyless.behaviour import Behaviour, Sort
from storyc.learn.keyless.evidence import sentence, supported
from storyc.learn.keyless.marks import Finder, Mark, recurring, uses
from storyc.learn.keyless.record import Record
from storyc.learn.significance import discoveries
from storyc.models.scene import Line
from storyc.tree import Statement

WORD_RATE = 0.1
# A word marks a character if they use it this many times as often as the others.
LEAST_RATIO = 2.5
MOST_OF_A_KIND = 4
# A nickname is one person's if it answers them this often.
ONE_PERSONS = 0.7


@dataclass(frozen=True)
class Voice:
    """A character's own words, each with the statement that reports it."""

    interests: dict[tuple[str, str], Statement]
    """By a subject's bare words, and by the same as a sentence has them."""
    addresses: tuple[Statement, ...]
    sayings: dict[str, Statement]


def voice_of(
    record: Record, others: Sequence[Record], people: Sequence[str], foreign: bool
) -> Voice:
    """Return the subjects, forms of address and catchphrases that mark a character.

    Subjects and address are found by English grammar, so a foreign story has neither.
    """
    names = {*people, *record.names, *(other.name for other in others)}
    forms = [] if foreign else _marks(record, others, phrases.forms_of_address)
    forms = _best(mark for mark in forms if mark.words not in names)
    vocatives = {*names, *uses(record, phrases.forms_of_address)}
    name_words = {word for name in vocatives for word in name.lower().split()}
    sayings = _best(
        mark
        for mark in _marks(record, others, phrases.turns_of_phrase)
        if not name_words.issuperset(mark.words.rstrip("?").lower().split())
    )
    taken = names | {word for mark in forms + sayings for word in mark.words.split()}
    subjects = _best(
        mark
        for mark in ([] if foreign else _marks(record, others, _subjects))
        if taken.isdisjoint({mark.words, *mark.words.split()})
        and _determiner(record, mark) not in ("a", "an")
    )
    return Voice(
        dict(_interest(record, mark) for mark in subjects),
        tuple(_address(record, mark, people) for mark in forms),
        {
            mark.words: _say(record, Sort.SAYING, mark, f"often says “{mark.words}”")
            for mark in sayings
        },
    )


def _interest(record: Record, mark: Mark) -> tuple[tuple[str, str], Statement]:
    determiner = _determiner(record, mark)
    if determiner and record.speaks:
        # A speaker's "my" or "your" would point at the wrong person in a statement.
        determiner = "the"
    full = f"{determiner} {mark.words}".strip()
    verb = "often brings up" if record.speaks else "is often concerned with"
    return (mark.words, full), _say(record, Sort.SUBJECT, mark, f"{verb} {full}")


def _address(record: Record, mark: Mark, people: Sequence[str]) -> Statement:
    whom = _addressee(record, mark, people)
    anyone = "addresses people as" if mark.words.islower() else "addresses someone as"
    does = f"calls {whom}" if whom else anyone
    return _say(record, Sort.SAYING, mark, f"{does} “{mark.words}”")


def _subjects(line: Line) -> list[str]:
    return [*(thing for _, thing in phrases.things(line)), *phrases.proper_names(line)]


def _marks(record: Record, others: Sequence[Record], find: Finder) -> list[Mark]:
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


def _determiner(record: Record, mark: Mark) -> str:
    used = Counter(
        determiner
        for row in mark.rows
        for determiner, thing in phrases.things(record.actions[row].line)
        if thing == mark.words
    )
    return used.most_common(1)[0][0] if used else ""


def _addressee(record: Record, mark: Mark, people: Sequence[str]) -> str:
    for person in people:
        if person in mark.words or person.startswith(mark.words):
            return person
    scenes = [record.scenes[row] for row in mark.rows if record.scenes[row]]
    for person in people:
        if sum(s[-1].line.by(person) for s in scenes) >= ONE_PERSONS * len(mark.rows):
            return person
    return ""


def _say(record: Record, sort: Sort, mark: Mark, does: str) -> Statement:
    clarity = record.mask(mark.rows).astype(np.float64)
    text = sentence(record.name, does)
    return supported(
        text, record, Behaviour(sort, about=mark.words).key, clarity, mark.counts
    )
