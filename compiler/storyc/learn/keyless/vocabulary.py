"""A character's own verbs and words, and the lines that are most like them."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

import numpy as np

from storyc.learn.keyless import phrases
from storyc.learn.keyless.behaviour import DEEDS, WORDING, Behaviour, Sort
from storyc.learn.keyless.evidence import FEWEST_OCCASIONS, supported, tally
from storyc.learn.keyless.marks import Finder, cast_uses, recurring, uses
from storyc.learn.keyless.record import Record
from storyc.tree import Statement, Tally

# A list describes, and one stray word in it costs little, so each is tested alone.
WORD_LEVEL = 0.02
LEAST_RATIO = 2.0
FEWEST_WORDS = 2
MOST_WORDS = 8
MOST_SAMPLES = 3
# A sample should show a way of speaking or acting, and not retell a scene.
SAMPLE_WORDS = range(5, 19)
# The cast's way with words counts as this many of the character's own lines.
PRIOR_LINES = 50


def deeds(record: Record, others: Sequence[Record]) -> Iterator[Statement]:
    """Yield what narration has this character do far more than others."""
    if verbs := _favoured(record, others, phrases.verb, ()):
        text = f"More than the others, {record.name} {_listed(verbs)}."
        yield _list_statement(text, record, others, DEEDS, verbs)


def wording(
    record: Record, others: Sequence[Record], said: Collection[str]
) -> Iterator[Statement]:
    """Yield the words that mark a speaker, but for those that `said` has."""
    if record.speaks and (
        words := _favoured(record, others, phrases.plain_words, said)
    ):
        listed = _listed([f"“{word}”" for word in words])
        text = f"{record.name} favours the words {listed}."
        yield _list_statement(text, record, others, WORDING, words)


def samples(record: Record, others: Sequence[Record]) -> Iterator[Statement]:
    """Yield lines full of the character's own words, each for different words."""
    find, lines = phrases.plain_words, sum(map(len, others))
    theirs, weights = cast_uses(tuple(others), find), {}
    for word, rows in uses(record, find).items():
        if len(rows) > 1:
            usual = (theirs[word] + len(rows)) / (lines + len(record))
            # A scene counts once, and the line's own scene not at all.
            again = record.occasions(rows) - 1
            own = (again + PRIOR_LINES * usual) / (len(record) + PRIOR_LINES)
            weights[word] = math.log(own / usual)
    fit = {
        row: dict.fromkeys(find(each.line))
        for row, each in enumerate(record.actions)
        if len(each.line.text.split()) in SAMPLE_WORDS
        and each.line.subject in record.names
        and each.line.spoken == record.speaks
    }
    for _ in range(MOST_SAMPLES):
        scores = {
            row: round(
                sum(weights.get(word, 0) for word in words) / (len(words) + 2) ** 0.5, 6
            )
            for row, words in fit.items()
        }
        best = max(scores, key=scores.__getitem__, default=None)
        if best is None or scores[best] <= 0 or len(fit) < FEWEST_OCCASIONS:
            return
        weights |= dict.fromkeys(fit.pop(best), 0.0)
        action = record.pairs[best].action
        lead = (
            f"{record.name} has said" if action.spoken else f"Typical of {record.name}"
        )
        text = f"{lead}: “{action.text}”"
        behaviour = Behaviour(Sort.LINE, about=record.actions[best].line.text)
        shown = record.shows(behaviour)
        counts = Tally(int(shown.sum()), len(record)), Tally()
        statement = supported(text, record, behaviour.key, shown.astype(float), counts)
        yield replace(statement, example=None)


def _favoured(
    record: Record, others: Sequence[Record], find: Finder, taken: Collection[str]
) -> list[str]:
    marks, p = recurring(record, others, find)
    best = (marks[at] for at in np.argsort(p, kind="stable") if p[at] <= WORD_LEVEL)
    words = [m.words for m in best if m.exceeds(LEAST_RATIO) and m.words not in taken]
    return words[:MOST_WORDS] if len(words) >= FEWEST_WORDS else []


def _listed(words: Sequence[str]) -> str:
    return f"{', '.join(words[:-1])} and {words[-1]}"


def _list_statement(
    text: str, record: Record, others: Sequence[Record], kind: str, words: list[str]
) -> Statement:
    behaviour = Behaviour(Sort.WORDS, kind, " ".join(words))
    shown = record.shows(behaviour)
    theirs = Tally(
        sum(int(each.shows(behaviour).sum()) for each in others), sum(map(len, others))
    )
    counts = tally(shown, np.ones_like(shown)), theirs
    return supported(text, record, behaviour.key, record.clarity(behaviour), counts)
