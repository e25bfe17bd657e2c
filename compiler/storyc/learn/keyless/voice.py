"""The words that are one character's own: subjects, company, address, catchphrases."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from storyc.learn.keyless import phrases
from storyc.learn.keyless.evidence import FEWEST_OCCASIONS, supported
from storyc.learn.keyless.record import Record
from storyc.learn.keyless.traits import standing_out
from storyc.models.scene import Line
from storyc.tree import Statement, Tally

WORD_RATE = 0.1
# A word marks a character if they use it this many times as often as the others.
LEAST_RATIO = 2.5
MOST_OF_A_KIND = 4
# A nickname is one person's if it answers them this often.
ONE_PERSONS = 0.6

Finder = Callable[[Line], Iterable[str]]


@dataclass(frozen=True)
class Mark:
    """Words that a character uses far more than the cast does."""

    words: str
    rows: tuple[int, ...]
    counts: tuple[Tally, Tally]


def concerns(
    record: Record, others: Sequence[Record], people: Sequence[str]
) -> tuple[Statement, ...]:
    """Return who and what the character keeps coming back to."""
    speaks = record.spoken.mean() > 0.5
    statements = []

    def named(line: Line) -> list[str]:
        return [person for person in people if line.names(person)]

    for mark in _marks(record, others, named)[:MOST_OF_A_KIND]:
        verb = "often speaks to or about" if speaks else "has much to do with"
        statements.append(_say(record, "company", mark, f"{verb} {mark.words}"))
    subjects = [
        mark
        for mark in _marks(record, others, _subjects)
        if {*mark.words.split()}.isdisjoint({*people, *record.names})
        and mark.words not in _uses(record, phrases.forms_of_address)
    ]
    for mark in _distinct(subjects)[:MOST_OF_A_KIND]:
        verb = "often brings up" if speaks else "is often concerned with"
        subject = _with_determiner(record, mark)
        statements.append(_say(record, "subject", mark, f"{verb} {subject}"))
    return tuple(statements)


def speech_habits(
    record: Record, others: Sequence[Record], people: Sequence[str]
) -> tuple[Statement, ...]:
    """Return the character's forms of address and catchphrases."""
    statements = []
    forms = _marks(record, others, phrases.forms_of_address)
    for mark in [m for m in forms if m.words not in people][:MOST_OF_A_KIND]:
        whom = _addressee(record, mark, people)
        does = f"calls {whom} “{mark.words}”" if whom else f"says “{mark.words}”"
        statements.append(_say(record, "address", mark, does))
    names = {*people, *_uses(record, phrases.forms_of_address)}
    taken = {word.lower() for name in names for word in name.split()}
    sayings = [
        mark
        for mark in _marks(record, others, phrases.turns_of_phrase)
        if not taken.issuperset(mark.words.lower().split())
    ]
    for mark in _distinct(sayings)[:MOST_OF_A_KIND]:
        statements.append(_say(record, "phrase", mark, f"often says “{mark.words}”"))
    return tuple(statements)


def recurring_subjects(record: Record, most: int) -> list[str]:
    """Return the things that come up most in the character's scenes."""
    lines = dict.fromkeys(each.line for scene in record.scenes for each in scene)
    counts = Counter(thing for line in lines for _, thing in phrases.things(line))
    return [thing for thing, _ in counts.most_common(most)]


def _subjects(line: Line) -> list[str]:
    return [*(thing for _, thing in phrases.things(line)), *phrases.proper_names(line)]


@lru_cache(maxsize=256)
def _uses(record: Record, find: Finder) -> dict[str, list[int]]:
    uses = defaultdict(list)
    for row, action in enumerate(record.actions):
        for words in dict.fromkeys(find(action.line)):
            uses[words].append(row)
    return dict(uses)


def _marks(record: Record, others: Sequence[Record], find: Finder) -> list[Mark]:
    marks = []
    for words, rows in _uses(record, find).items():
        if record.occasions(rows) >= FEWEST_OCCASIONS:
            # Nobody names themselves, so their lines would flatter everyone else.
            rivals = [other for other in others if other.name not in words]
            uses = sum(len(_uses(other, find).get(words, ())) for other in rivals)
            counts = Tally(len(rows), len(record)), Tally(uses, sum(map(len, rivals)))
            marks.append(Mark(words, tuple(rows), counts))
    best = [marks[i] for i in standing_out([m.counts for m in marks], WORD_RATE)]
    return [m for m in best if m.counts[0].rate >= LEAST_RATIO * m.counts[1].rate]


def _distinct(marks: Sequence[Mark]) -> list[Mark]:
    """Drop what is part of a stronger mark, or holds one."""
    kept: list[Mark] = []
    for mark in marks:
        new = mark.words.lower()
        if not any(new in k.words.lower() or k.words.lower() in new for k in kept):
            kept.append(mark)
    return kept


def _with_determiner(record: Record, mark: Mark) -> str:
    used = Counter(
        determiner
        for row in mark.rows
        for determiner, thing in phrases.things(record.actions[row].line)
        if thing == mark.words
    )
    if not used:
        return mark.words
    [(determiner, _)] = used.most_common(1)
    if record.actions[mark.rows[0]].line.spoken:
        determiner = {"my": f"{record.name}'s"}.get(determiner, "the")
    return f"{determiner} {mark.words}"


def _addressee(record: Record, mark: Mark, people: Sequence[str]) -> str:
    for person in people:
        if person in mark.words:
            return person
    scenes = [record.scenes[row] for row in mark.rows if record.scenes[row]]
    for person in people:
        if sum(s[-1].line.by(person) for s in scenes) >= ONE_PERSONS * len(mark.rows):
            return person
    return ""


def _say(record: Record, kind: str, mark: Mark, does: str) -> Statement:
    clarity = record.mask(mark.rows).astype(np.float64)
    text = f"{record.name} {does}."
    return supported(text, record, f"{kind}:{mark.words}", clarity, mark.counts)
