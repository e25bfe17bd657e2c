"""The questions that tags can answer: their wording, and their meaning.

The compiler and the local checker both answer through `Condition.answer`, so a
question means the same in a game as it did in the story.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from storyc.guards import Question
from storyc.nlp.lexicon import Lexicon
from storyc.nlp.scene import is_name
from storyc.nlp.tags import Tagged
from storyc.tree import Answer
from storyc_runtime import exact
from storyc_runtime.exact import RECENT_LINES, plain_question

# "Recently", and how far back someone's own last line may be: a line and two replies.
EXCHANGE = 3
# One line is a move; it takes a second to make a situation.
SITUATION_LINES = 2


class Form(Enum):
    """The forms that a question can take."""

    MOVE = auto()
    MOVE_LATELY = auto()
    MOVE_AT = auto()
    MOVE_BY = auto()
    SITUATION = auto()
    ACTED_LAST = auto()
    PRESENT = auto()
    TOOK_PART = auto()
    NAMED = auto()
    SUBJECT = auto()


@dataclass(frozen=True)
class Condition:
    """Something that may be true of a scene."""

    kind: Form
    entry: str = ""
    """A move or situation of the lexicon."""
    who: str = ""
    """A person's name or, for a subject, its word."""

    def question(self, lexicon: Lexicon) -> Question:
        """Return the words for this condition. Modules depend on each question."""
        who = self.who
        match self.kind:
            case Form.MOVE | Form.MOVE_AT | Form.MOVE_BY:
                move = lexicon.moves[self.entry]
                doer, deed, label = "someone", move.just, move.label or move.name
                if self.kind is Form.MOVE_AT:
                    deed, label = move.at.replace("{whom}", who), f"{label} to {who}"
                elif self.kind is Form.MOVE_BY:
                    doer, label = who, f"{label} by {who}"
                return _question(
                    f"Has {doer} just {deed}?", f"{doer} has just {deed}", label
                )
            case Form.MOVE_LATELY:
                move = lexicon.moves[self.entry]
                return _question(
                    f"Has someone recently {move.just}?",
                    f"someone has recently {move.just}",
                    f"recent {move.label or move.name}",
                )
            case Form.SITUATION:
                situation = lexicon.situations[self.entry]
                return _question(situation.question, situation.clause, situation.name)
        return _question(*(form.replace("{who}", who) for form in _FORMS[self.kind]))

    def answer(self, scene: Sequence[Tagged], lexicon: Lexicon) -> Answer:
        """Return whether it holds, or None where the tagger is in doubt."""
        if not scene:
            return None
        last, who = scene[-1], self.who
        match self.kind:
            case Form.MOVE:
                return last.shows(self.entry)
            case Form.MOVE_BY:
                own = [each for each in scene[-EXCHANGE:] if each.line.by(who)]
                return bool(own) and own[-1].shows(self.entry)
            case Form.MOVE_LATELY:
                answers = {each.shows(self.entry) for each in scene[-EXCHANGE:]}
                return True if True in answers else None if None in answers else False
            case Form.MOVE_AT:
                return _aimed_at(who, scene) and last.shows(self.entry)
            case Form.SITUATION:
                return _in_situation(scene, lexicon.situations[self.entry].moves)
        meaning = exact.MEANINGS[_FORMS[self.kind][0]]
        return meaning([each.line for each in scene], who)


def _question(text: str, clause: str, label: str) -> Question:
    return Question(text, label, clause)


_FORMS = {
    Form.ACTED_LAST: (exact.ACTED_LAST, "{who} acted last", "{who} acted last"),
    Form.PRESENT: (exact.PRESENT, "{who} is in the scene", "{who} present"),
    Form.TOOK_PART: (
        exact.TOOK_PART,
        "{who} has already taken part in the scene",
        "{who} took part",
    ),
    Form.NAMED: (
        exact.NAMED,
        "someone has just named {who}",
        "{who} named",
    ),
    Form.SUBJECT: (
        exact.WORD,
        "the word “{who}” has just come up",
        "{who} came up",
    ),
}


def _aimed_at(who: str, scene: Sequence[Tagged]) -> bool:
    last = scene[-1].line
    if last.to:
        return last.addresses(who) and not last.by(who)
    replies = last.spoken and len(scene) > 1 and scene[-2].line.by(who)
    return not last.by(who) and (replies or last.names(who))


def _in_situation(scene: Sequence[Tagged], moves: Sequence[str]) -> Answer:
    answers = [each.shows_any(moves) for each in scene[-RECENT_LINES:]]
    sure = answers.count(True)
    if sure >= SITUATION_LINES:
        return True
    return None if sure and sure + answers.count(None) >= SITUATION_LINES else False


class Recogniser:
    """Turns a question back into the condition that it words."""

    def __init__(self, lexicon: Lexicon) -> None:
        self._fixed: dict[str, Condition] = {}
        self._open: list[tuple[re.Pattern[str], Condition]] = []
        for condition in _every_form(lexicon):
            question = plain_question(condition.question(lexicon).text)
            if condition.who:
                pattern = re.escape(question).replace(_ANYONE, "(.+)")
                self._open.append((re.compile(pattern, re.IGNORECASE), condition))
            else:
                self._fixed[question.casefold()] = condition

    def recognise(
        self, question: str, speakers: Collection[str] = ()
    ) -> Condition | None:
        """Return the condition, or None for a question in someone's own words."""
        question = plain_question(question)
        if fixed := self._fixed.get(question.casefold()):
            return fixed
        for pattern, form in self._open:
            if match := pattern.fullmatch(question):
                who = match[1]
                if form.kind is Form.SUBJECT or is_name(who) or who in speakers:
                    return Condition(form.kind, form.entry, who)
        return None


_ANYONE = "\0"


def _every_form(lexicon: Lexicon) -> Iterator[Condition]:
    for name, move in lexicon.moves.items():
        yield Condition(Form.MOVE, name)
        yield Condition(Form.MOVE_LATELY, name)
        yield Condition(Form.MOVE_BY, name, _ANYONE)
        if "{whom}" in move.at:
            yield Condition(Form.MOVE_AT, name, _ANYONE)
    for name in lexicon.situations:
        yield Condition(Form.SITUATION, name)
    for kind in _FORMS:
        yield Condition(kind, who=_ANYONE)
