"""Recognising the words that the keyless learner writes."""

from __future__ import annotations

import re
from collections.abc import Iterator

from storyc.learn.keyless.behaviour import Behaviour, Sort
from storyc.nlp.conditions import Condition, Form, Recogniser
from storyc.nlp.lexicon import Lexicon
from storyc.nlp.scene import is_name

_WHO = "{whom}"
# What learn/keyless/voice.py writes.
_VOICE_FORMS = {
    f"often says “{_WHO}”": Sort.SAYING,
    f"often brings up {_WHO}": Sort.SUBJECT,
}
# Nothing writes these now, but modules of format 1 hold them.
_FORMAT_1_FORMS = {
    f"call {_WHO} by name": Sort.ATTENTION,
    f"focus on {_WHO}": Sort.ATTENTION,
    f"say “{_WHO}”": Sort.SAYING,
    f"addresses people as “{_WHO}”": Sort.SAYING,
    f"is often concerned with {_WHO}": Sort.SUBJECT,
    f"take up the subject of {_WHO}": Sort.SUBJECT,
}


class Phrasebook:
    """The lexicon's clauses and statements, looked up by their words."""

    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._recogniser = Recogniser(lexicon)
        self._clauses = [_pattern(clause) for clause in set(_clauses(lexicon))]
        self._behaviours = list(_behaviours(lexicon))

    def clause_of(self, question: str) -> str | None:
        """Return what follows "If" for one of the lexicon's questions."""
        condition = self._recogniser.recognise(question)
        return condition.question(self._lexicon).clause if condition else None

    def is_clause(self, words: str) -> bool:
        """Whether these words state one of the lexicon's questions."""
        matches = (re.fullmatch(pattern, words) for pattern in self._clauses)
        return any(
            m and ("“" in words or all(map(is_name, m.groups()))) for m in matches
        )

    def behaviour_of(self, name: str, statement: str) -> Behaviour | None:
        """Return what a statement says is done, or None for a writer's own words."""
        said = re.fullmatch(rf"{re.escape(name)} (?:tends to )?(.+?)\.?", statement)
        for form, sort, entry in self._behaviours if said else ():
            if said and (found := re.fullmatch(_pattern(form), said[1])):
                about = "".join(found.groups())
                if sort is Sort.SUBJECT:
                    about = re.sub("^(?:the|his|her|their) ", "", about)
                    if len(about.split()) > 1 and not is_name(about):
                        return None
                elif about and sort is not Sort.SAYING and not is_name(about):
                    continue
                return Behaviour(sort, entry, about)
        return None


def _pattern(form: str) -> str:
    return re.escape(form).replace(re.escape(_WHO), "(.+)")


def _clauses(lexicon: Lexicon) -> Iterator[str]:
    for kind in Form:
        entries = lexicon.situations if kind is Form.SITUATION else lexicon.moves
        for entry in entries:
            yield Condition(kind, entry, _WHO).question(lexicon).clause


def _behaviours(lexicon: Lexicon) -> Iterator[tuple[str, Sort, str]]:
    for move in lexicon.moves.values():
        for form in filter(None, (move.does, move.trait, move.toward)):
            yield form, Sort.MOVE, move.name
    for move in lexicon.moves.values():
        for reply, form in move.replies.items():
            yield form, Sort.MOVE, reply
    for manner in lexicon.manners.values():
        yield manner.does, Sort.MANNER, manner.name
        yield manner.trait, Sort.MANNER, manner.name
    for form, sort in (_FORMAT_1_FORMS | _VOICE_FORMS).items():
        yield form, sort, ""
