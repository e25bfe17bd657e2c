"""The questions that the scene's own text answers, with no checker."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import lru_cache

from .scene import Line, is_name, read_line

# How far back a word, or a situation, reaches.
RECENT_LINES = 5

ACTED_LAST = "Did {who} act last?"
TOOK_PART = "Has {who} taken part in the scene yet?"
PRESENT = "Is {who} in the scene?"
NAMED = "Has someone just named {who}?"
WORD = "Has the word “{who}” just come up?"

# Each takes the lines of a scene, and a name or word.
MEANINGS: dict[str, Callable[[Sequence[Line], str], bool]] = {
    ACTED_LAST: lambda lines, who: any(line.by(who) for line in lines[-1:]),
    TOOK_PART: lambda lines, who: any(line.by(who) for line in lines),
    PRESENT: lambda lines, who: any(
        line.by(who) or (line.addresses(who) if line.spoken else line.names(who))
        for line in lines
    ),
    NAMED: lambda lines, who: any(
        line.names(who) and not line.by(who) for line in lines[-1:]
    ),
    WORD: lambda lines, word: any(
        line.has_word(word) for line in lines[-RECENT_LINES:]
    ),
}


def answer_from_lines(scene: str, question: str) -> bool | None:
    """Answer a question of one of those forms, or return None for any other."""
    form, who = form_of(question)
    if not form:
        return None
    lines = _lines_of(scene)
    # "Is anyone angry in the scene?" has the form, but names nobody.
    if form == WORD or is_name(who) or any(line.subject == who for line in lines):
        return MEANINGS[form](lines, who)
    return None


def plain_question(question: str) -> str:
    """Return a question with single spaces, plain quotation marks and no `?`."""
    return " ".join(question.split()).rstrip("?").replace("“", '"').replace("”", '"')


@lru_cache(maxsize=4096)
def form_of(question: str) -> tuple[str, str]:
    """Return a question's form and its name or word, or else two empty strings."""
    asked = plain_question(question)
    for form in MEANINGS:
        before, after = plain_question(form).lower().split("{who}")
        start, end = len(before), len(asked) - len(after)
        fits = asked[:start].lower() == before and asked[end:].lower() == after
        # A quotation mark inside is a list of words, which no one line would have.
        if fits and start < end and not (form == WORD and '"' in asked[start:end]):
            return form, asked[start:end]
    return "", ""


@lru_cache(maxsize=16)
def _lines_of(scene: str) -> list[Line]:
    return [read_line(row) for row in scene.splitlines()]
