"""Making a statement, and choosing the story lines that stand behind it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from storyc.learn.keyless.record import Mask, TaggedPairs
from storyc.learn.significance import Numbers
from storyc.tree import Evidence, Quote, Statement, Tally

# Showings must come from this many separate scenes, so that one event makes no habit.
FEWEST_OCCASIONS = 3
# Enough for a reader to judge a rule, and few enough to keep a sidecar small.
LINES_KEPT = 5
# A quote should say something, and fit on a line.
QUOTE_WORDS = range(4, 19)
AWKWARD_QUOTE = 0.8
# A whole speech would bury the rule, so it is quoted only where nothing else can be.
SPEECH_WORDS = 40
WHOLE_SPEECH = 0.3
# A statement that no line shows this clearly rests on the tagger's doubtful cases.
CLEAR_EXAMPLE = 0.7


def has_clear_example(clarity: Numbers) -> bool:
    """Whether some line is fit to be quoted for the statement."""
    return bool(clarity.max() >= CLEAR_EXAMPLE)


def sentence(name: str, does: str) -> str:
    """Return the statement that this character does this."""
    return f"{name} {does}" + ("" if does.endswith("?”") else ".")


def tally(shown: Mask, among: Mask) -> Tally:
    """Count the showings among some pairs."""
    return Tally(int((shown & among).sum()), int(among.sum()))


def supported(
    text: str,
    record: TaggedPairs,
    behaviour: str,
    clarity: Numbers,
    counts: tuple[Tally, Tally],
) -> Statement:
    """Return the statement with its counts, quoting the lines that show it best.

    `clarity` is zero for the actions that are no evidence.
    """
    words = np.array([len(pair.action.text.split()) for pair in record.pairs])
    fit = np.where(np.isin(words, QUOTE_WORDS), 1.0, AWKWARD_QUOTE)
    score = np.round(clarity * np.where(words > SPEECH_WORDS, WHOLE_SPEECH, fit), 2)
    best = np.argsort(-score, kind="stable")[:LINES_KEPT]
    actions = [record.pairs[row].action for row in best if clarity[row] > 0]
    lines = tuple(a.source for a in actions)
    example = Quote(lines[0].text, lines[0].chapter) if lines else None
    return Statement(text, example, Evidence(behaviour, *counts, lines))


def varied(statements: Iterable[Statement], quoted: set[str]) -> Iterator[Statement]:
    """Give each statement an example not yet in `quoted`, where it has one."""
    for statement in statements:
        lines = (
            statement.evidence.lines if statement.evidence and statement.example else ()
        )
        fresh = [Quote(x.text, x.chapter) for x in lines if x.text not in quoted]
        if fresh:
            quoted.add(fresh[0].text)
        yield replace(statement, example=fresh[0]) if fresh else statement
