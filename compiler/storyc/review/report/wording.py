"""Guards, states and causes, in words for someone who has not read the manual."""

from __future__ import annotations

import re

from storyc.clauses import acted_last, worded
from storyc.guards import Answer, Chance, Guard, InChapters, InState, Question
from storyc.tree import OTHER, UNACTIVATED, Evidence, Rule

_RESERVED = {UNACTIVATED: "the start", OTHER: "no named state"}
_WRITTEN_CAUSE = re.compile(
    r"(?:→|[-=]>).*?\b((?:when(?:ever)?|if|once|after) .+?)\.?$"
)


def state_name(state: str) -> str:
    """Return what the page calls a state."""
    return _RESERVED.get(state, state)


def condition(guard: Guard, answer: Answer) -> str:
    """Return when a guard has this answer, as in "from chapter 4"."""
    match guard:
        case InChapters():
            return guard.span(bool(answer))
        case InState(state) if state == UNACTIVATED:
            return f"{'before any' if answer else 'after the first'} change of state"
        case InState(state):
            named = state_name(state) if state == OTHER else f"the state “{state}”"
            return f"{'while' if answer else 'unless'} in {named}"
        case Chance(share, _):
            return (
                f"by chance, in {100 * (share if answer else 1 - share):.3g}% of turns"
            )
    return f"when {worded(guard).when(answer)}"


def cause(transition: Rule, name: str, evidence: Evidence | None) -> str:
    """Return what brings a transition on, in the profile's own words if it has any."""
    steps = [step for step in transition.path if not step[0].states]
    # These two only spare the checker the question that follows them.
    sieves = Question(f"Is {name} mentioned?"), Question(acted_last(name))
    while len(steps) > 1 and steps[0][0] in sieves:
        del steps[0]
    lines = evidence.lines if evidence and len(steps) == 1 else ()
    if len(lines) == 1 and (written := _WRITTEN_CAUSE.search(lines[0].text)):
        return written[1]
    return ", and ".join(condition(*step) for step in steps) or "after any line"
