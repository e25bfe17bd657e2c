"""A machine from the script: a model proposes states, and blind requests test them."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import accumulate
from typing import Any

from storyc.learn.llm.ledger import Candidate, Kind
from storyc.learn.llm.reading import LONGEST, is_sentence
from storyc.learn.llm.script import CharacterScript, Window
from storyc.learn.llm.testing import ModelJudge
from storyc.learn.llm.wording import SOMETIMES
from storyc.learn.states.findings import Findings, ProposedState
from storyc.learn.states.sketch import (
    ANY,
    RESERVED,
    Grounds,
    Involvement,
    MachineSource,
    Sketch,
    State,
    StateChange,
    state_name,
)
from storyc.learn.states.stays import NEW_SCENE, JudgedLines, Stays
from storyc.llm import Chat, render, together
from storyc.llm.schemas import NUMBER, checked, fields, listed, words
from storyc.tree import OTHER, Quote, Tally

MOST_PROPOSED, MOST_CAUSES = 4, 3
# Fewer lines cannot hold two stays and enough outside them.
FEWEST_LINES = 30
# One window is read and so many are tested, so that a long story costs no more.
TESTED_WINDOWS = 3
# The script is read again once the part that is tested has grown by this much.
GROWTH = 1.5
_CITED_LINES, _REPLY_TOKENS = 5, 1500
_QUESTIONS = listed(words(LONGEST), MOST_CAUSES)
_STATE = fields(
    name=words(40),
    behaviour=words(LONGEST),
    begins=_QUESTIONS,
    ends=_QUESTIONS,
    lines=listed(NUMBER, 8),
)
_READING = fields(states=listed(_STATE, MOST_PROPOSED))


def find_states(
    script: CharacterScript, chat: Chat, last: Findings
) -> tuple[Sketch | None, Findings]:
    """Return the machine that the script bears out, and what to keep for next time."""
    places = _opening(script, TESTED_WINDOWS * script.room)
    found, new = last.model_copy(deep=True), []
    if len(places) >= GROWTH * last.read:
        new = list(_proposed(script, chat, last.states))
        found.read, found.proposed = len(places), len(last.states) + len(new)
        found.tested = set()
    untested = [at for at in places if script.keys[at] not in found.tested]
    try_states(script, chat, untested, [*found.states, *new], found.yes)

    lines = JudgedLines(script, places, found.yes)
    # A state that is there stays, in its own words, until the evidence turns.
    kept = [each for each in found.states if lines.run([each])[0].tells]
    for state in filter(None, map(lines.trimmed, new)):
        # States cut each other short, so each must still tell beside the others.
        *others, own = lines.run([*kept, state])
        if own.holds and all(each.tells for each in others):
            kept.append(state)
    found.states, found.tested = kept, script.keys_of(places if kept else ())
    found.yes = {q: found.yes[q] for each in kept for q in (*each.begins, *each.ends)}
    return _sketch(lines, kept) if kept else None, found


def try_states(
    script: CharacterScript,
    chat: Chat,
    places: Window,
    states: Sequence[ProposedState],
    yes: dict[str, set[str]],
) -> None:
    """Note which lines show each behaviour, and apart from that, which are causes."""
    judge = ModelJudge(chat, script.room, purpose="states-")
    habits = [Candidate(kind=Kind.TRAIT, text=each.behaviour) for each in states]

    def mark(window: Window) -> None:
        marks = judge.marks(script, window, habits)
        for each in states:
            shows = script.keys_of(marks[each.behaviour][0])
            each.shows = each.shows - script.keys_of(window) | shows

    def answer() -> None:
        questions = [q for each in states for q in (*each.begins, *each.ends)]
        # `next_state` is asked about one action at a time, and so is the judge.
        answers = judge.answers([*map(script.line, places)], questions)
        for question, lines in answers.items():
            fired = script.keys_of(at for at in places if script.line(at) in lines)
            yes[question] = yes.get(question, set()) - script.keys_of(places) | fired

    windows = filter(script.own, script.windows(places) if states else ())
    jobs: list[Callable[[], None]] = [partial(mark, window) for window in windows]
    together([answer, *jobs])


def _opening(script: CharacterScript, room: int) -> Window:
    """Return the first lines that fit, which stay the same as the story grows."""
    sizes = accumulate(script.size([at]) for at in script.learning)
    return [at for at, size in zip(script.learning, sizes, strict=True) if size <= room]


def _proposed(
    script: CharacterScript, chat: Chat, known: Sequence[ProposedState]
) -> Iterator[ProposedState]:
    window = _opening(script, script.room)
    prompt = render(
        "read_states",
        _READING,
        _REPLY_TOKENS,
        name=script.name,
        narrates=script.narrates,
        script=map(script.line, window),
        most=MOST_PROPOSED,
        causes=MOST_CAUSES,
        known=known,
    )
    reply: Any = chat.ask(prompt, partial(checked, _READING))
    entrance = script.reaches.of_words(script.name).chapter

    def is_safe(question: str) -> bool:
        """The machine runs from the start, so it names nothing that comes later."""
        named = script.reaches.of_words(question).chapter
        return is_sentence(question) and named <= entrance

    taken = {*RESERVED, *(each.name for each in known)}
    for each in reply["states"]:
        name = state_name(each["name"]).casefold()
        begins, ends = (
            list(dict.fromkeys(filter(is_safe, each[side])))
            for side in ("begins", "ends")
        )
        cites = any(1 <= number <= len(window) for number in each["lines"])
        worded = is_sentence(name) and is_sentence(each["behaviour"])
        if cites and worded and begins and ends and name not in taken:
            taken.add(name)
            ends += [NEW_SCENE] * (NEW_SCENE not in ends)
            yield ProposedState(
                name=name, behaviour=each["behaviour"], begins=begins, ends=ends
            )


def _sketch(lines: JudgedLines, kept: Sequence[ProposedState]) -> Sketch:
    def grounds(places: Window, *counts: Tally) -> Grounds:
        # The earliest, which say from what chapter on the state may be told.
        actions = [lines.script.actions[at] for at in places[:_CITED_LINES]]
        cited = tuple(x.source for x in actions)
        quotes = (Quote(x.text if counts else x.in_scene, x.chapter) for x in actions)
        return Grounds(cited, next(quotes, None), *counts)

    def state(each: ProposedState, stays: Stays) -> State:
        counts = stays.among(stays.inside), stays.among(stays.inside | True)
        why = grounds(lines.hits(stays), *counts)
        # In unseen scenes it is right too seldom to be an instruction.
        return State(each.name, SOMETIMES + each.behaviour, grounds=why)

    changes = (
        StateChange(source, target, Involvement.WITNESS, q, grounds(lines.firings(q)))
        for each in kept
        for source, target, questions in (
            (each.name, OTHER, each.ends),
            (ANY, each.name, each.begins),
        )
        for q in questions
    )
    states = tuple(map(state, kept, lines.run(kept)))
    return Sketch(MachineSource.STORY, states, tuple(changes), start=None)
