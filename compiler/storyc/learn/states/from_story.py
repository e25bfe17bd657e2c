"""A machine of moods from the tagged story, with no model."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, compress

import numpy as np
from numpy.typing import NDArray

from storyc.learn.frontend import Inputs
from storyc.learn.keyless.behaviour import Behaviour, Sort
from storyc.learn.keyless.evidence import FEWEST_OCCASIONS, supported, tally
from storyc.learn.keyless.learner import KeylessLearner
from storyc.learn.keyless.record import TaggedPairs
from storyc.learn.significance import Numbers
from storyc.learn.states import moods
from storyc.learn.states.moods import CALM, Course, Links, MoodTrial
from storyc.learn.states.sketch import (
    ANY,
    Grounds,
    Involvement,
    MachineSource,
    Sketch,
    State,
    StateChange,
)
from storyc.nlp.conditions import Condition, Form
from storyc.story.storyline import Pair
from storyc.tree import OTHER, Guard, InState, Question, Tally, Transition, rules_in


@dataclass(frozen=True)
class Mood:
    """A state that shows in one move of the lexicon."""

    name: str
    move: str
    statement: str
    causes: tuple[str, ...]
    """The moves that may bring it on, when someone aims them at the character."""


MOODS = (
    Mood(
        "angry",
        "antagonise",
        "is angry, and quicker than usual to speak sharply",
        ("antagonise", "resist", "tease", "attack"),
    ),
    Mood(
        "uneasy",
        "distress",
        "is uneasy, and apt to worry, falter or show sadness",
        ("antagonise", "warn", "attack", "refuse"),
    ),
    Mood(
        "cheerful",
        "rejoice",
        "is in high spirits, and readily shows delight",
        ("praise", "thank", "agree", "greet"),
    ),
    Mood(
        "playful",
        "tease",
        "is in a playful mood, and apt to tease and joke",
        ("tease",),
    ),
    Mood(
        "warm",
        "support",
        "feels warmly, and is readier than usual to be kind",
        ("support", "confide", "apologise"),
    ),
    Mood(
        "in charge",
        "lead",
        "has taken charge, and goes on saying what should be done",
        ("request", "agree"),
    ),
    Mood(
        "fighting",
        "attack",
        "is in a fight, and goes on using force",
        ("attack", "threaten"),
    ),
    Mood("curious", "ask", "is curious, and goes on asking questions", ("explain",)),
)
# What may end any mood. Trying every move found ends that fit by luck and read oddly.
_SETTLING = ("agree", "apologise", "thank", "explain", "confide", "greet", "leave")
_OWN_ENDS = (*_SETTLING, "observe", "resolve", *(mood.move for mood in MOODS))
_GIVEN_ENDS = ("support", "apologise", "explain", "lead", "greet")


class MoodLearner:
    """Finds and tests one character's machine."""

    def __init__(self, inputs: Inputs, keyless: KeylessLearner) -> None:
        name, story = inputs.name, inputs.story
        self._material = inputs
        self._rules = [rule for each in inputs.standing for rule in rules_in(each)]
        self._own = keyless.record(name, inputs.pairs)
        known = story.actions[: inputs.pairs[-1].index + 1]
        # `next_state` is asked about one action at a time, and so are these.
        alone = [Pair((each,), each, place) for place, each in enumerate(known)]
        self._lines = keyless.record(name, alone)
        causes = [_conditions(name, (mood.move,), mood.causes) for mood in MOODS]
        causes.append(_conditions(name, _OWN_ENDS, _GIVEN_ENDS))
        self._triggers = list(dict.fromkeys(chain(*causes)))
        self._fires = self._firings()
        self._course = Course(
            np.stack([self._own.strength(_showing(m)) for m in MOODS], axis=1),
            np.stack([self._context(mood) for mood in MOODS], axis=1),
            self._last_fired(),
            [list(map(self._triggers.index, each)) for each in causes],
        )

    def learn(self) -> tuple[Sketch | None, MoodTrial]:
        """Return the machine, if it earns its place, and how the test came out."""
        course = self._course
        verdict, links = moods.held_out(course), self._standing()
        # A machine that is there stays until the evidence turns against it.
        if not (links and verdict.gain > 0 and moods.holds(course, links)):
            everything = np.ones(len(self._own), dtype=bool)
            links = moods.search(course, everything) if verdict.better else ()
        return self._sketch(links) if links else None, verdict

    def _firings(self) -> NDArray[np.bool_]:
        lines, name = self._lines, self._material.name
        fires = np.zeros((len(self._triggers), len(lines)), dtype=bool)
        for place, each in enumerate(lines.actions):
            if each.line.by(name) or each.line.names(name):
                answers = (t.answer([each], lines.lexicon) for t in self._triggers)
                fires[:, place] = [answer is True for answer in answers]
        for row in fires:
            row &= lines.occasions(np.flatnonzero(row)) >= FEWEST_OCCASIONS
        return fires

    def _last_fired(self) -> moods.Whole:
        last = np.full(self._fires.shape, -1)
        for place, pair in enumerate(self._lines.pairs):
            if 0 < pair.action.back <= place:
                before = place - pair.action.back
                last[:, place] = np.where(
                    self._fires[:, before], before, last[:, before]
                )
        return last[:, [pair.index for pair in self._own.pairs]]

    def _context(self, mood: Mood) -> moods.Whole:
        """What rules with no state can know: a machine gets no credit for that."""
        own, name = self._own, self._material.name
        by_them = own.where(Condition(Form.MOVE_BY, mood.move, name))
        lately = own.where(Condition(Form.MOVE_LATELY, mood.move))
        return np.where(by_them, 2, lately).astype(np.int64)

    def _standing(self) -> Links:
        targets = {OTHER: CALM} | {mood.name: at for at, mood in enumerate(MOODS)}
        links = []
        for rule in self._rules:
            if isinstance(rule.statement, Transition):
                guard = rule.path[-1][0]
                asked = isinstance(guard, Question) and self._own.condition(guard)
                if asked not in self._triggers or rule.statement.text not in targets:
                    return ()
                assert isinstance(asked, Condition)
                links.append(
                    (self._triggers.index(asked), targets[rule.statement.text])
                )
        return tuple(links)

    def _sketch(self, links: Links) -> Sketch:
        # In the module's order, which decides nothing: no line fires in both roles.
        links = tuple(sorted(links, key=lambda link: self._role(link[0]).value))
        inside = self._course.inside(links)
        used = sorted({mood for _, mood in links} - {CALM})
        states = tuple(self._state(MOODS[at], inside[:, at]) for at in used)
        changes = tuple(self._change(*link) for link in links)
        return Sketch(MachineSource.STORY, states, changes, start=None)

    def _role(self, trigger: int) -> Involvement:
        own = self._triggers[trigger].kind is Form.MOVE_BY
        return Involvement.PERFORMER if own else Involvement.RECEIVER

    def _state(self, mood: Mood, inside: NDArray[np.bool_]) -> State:
        own, showing = self._own, _showing(mood)
        shown = own.shows(showing)
        counts = tally(shown, inside), tally(shown, np.ones_like(inside))
        grounds = self._grounds(
            InState(mood.name), own, own.clarity(showing) * inside, counts
        )
        return State(mood.name, f"{own.name} {mood.statement}.", grounds=grounds)

    def _change(self, trigger: int, mood: int) -> StateChange:
        lines, condition = self._lines, self._triggers[trigger]
        strength = lines.strength(Behaviour(Sort.MOVE, condition.entry))
        question = Question(condition.question(lines.lexicon).text)
        clarity = strength * self._fires[trigger]
        return StateChange(
            ANY,
            OTHER if mood == CALM else MOODS[mood].name,
            self._role(trigger),
            question.text,
            self._grounds(question, lines, clarity, (Tally(), Tally())),
        )

    def _grounds(
        self,
        guard: Guard,
        record: TaggedPairs,
        clarity: Numbers,
        counts: tuple[Tally, Tally],
    ) -> Grounds:
        """Return the best lines, and the last compile's example while it holds."""
        best = supported("", record, "", clarity, counts)
        fit = {p.action.text for p in compress(record.pairs, clarity)}
        earlier = (r.statement.example for r in self._rules if r.path[-1][0] == guard)
        example = next((e for e in earlier if e and e.text in fit), best.example)
        return Grounds(best.evidence.lines if best.evidence else (), example, *counts)


def _conditions(name: str, own: Sequence[str], given: Sequence[str]) -> list[Condition]:
    return [
        *(Condition(Form.MOVE_BY, move, name) for move in own),
        *(Condition(Form.MOVE_AT, move, name) for move in given),
    ]


def _showing(mood: Mood) -> Behaviour:
    return Behaviour(Sort.MOVE, mood.move)
