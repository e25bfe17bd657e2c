"""What a writer's "when ..." asks, and what part the character has in it."""

from __future__ import annotations

import re
from collections.abc import Mapping

from storyc.learn.profile.comparisons import refuse_stray_test, tests_at
from storyc.learn.profile.questions import asked_of
from storyc.learn.profile.sentences import Subject
from storyc.learn.states.sketch import Involvement
from storyc.tree import Path
from storyc.variables import Value

_LEAD = re.compile(r"(?i)^(?:when(?:ever)?|if|once|after)\s+")
# These befall their subject, so the action may be told from either side: "Nell gets a
# key" holds of "Tom hands Nell a key", and "Nell dies" of "Tom kills Nell".
_BEFALLS = (
    "have|get|receive|hear|see|lose|learn|become|just been|die|drown|fall|faint|wake"
    "|go|come|travel|move|arrive|reach|enter|return"
)


def tests_in(text: str, known: Mapping[str, Value]) -> tuple[tuple[Path, ...], str]:
    """Part a cause's tests of variables from its event, or raise ValueError."""
    clause = _LEAD.sub("", text).rstrip(" .,;")
    cases: tuple[Path, ...] = ((),)
    if tests := tests_at(clause, 0, known):
        cases, clause = tests.cases, clause[tests.end :].removeprefix(" and ")
    for joint in re.finditer(",? (?:and|while|if|when) ", clause):
        tests = tests_at(clause, joint.end(), known)
        if tests and tests.end == len(clause):
            cases = tuple(a + b for a in cases for b in tests.cases)
            clause = clause[: joint.start()]
            break
    refuse_stray_test(f"when {clause}", known)
    return cases, clause if any(cases) else text


def cause_of(text: str, name: str) -> tuple[str, Involvement]:
    """Return the question for a clause, which may be one already, and the role."""
    clause = _LEAD.sub("", text).rstrip(" .,;")
    if clause.endswith("?"):
        question = clause[0].upper() + clause[1:]
    else:
        clause = re.sub(r"^(?:The|An?|Some\w+)\b", lambda word: word[0].lower(), clause)
        clause = re.sub(r"(?i)^s?he\b", lambda _: name, clause)
        pronoun = "he" if re.search(r"\b(?:him|his)\b", clause) else "she"
        asked = asked_of(clause, Subject(name, pronoun))
        if asked and asked[1]:
            question = asked[0].text
        else:
            named = re.sub(r"\bhim\b|\bher$", lambda _: name, clause)
            question = f"Is it true that {named}?"
    return question, _role_in(question, name)


def _role_in(question: str, name: str) -> Involvement:
    who = rf"(?:[Tt]he )?(?<!\w)(?:{re.escape(name)}|{re.escape(name.lower())})(?!\w)"
    if not re.search(who, question):
        return Involvement.WITNESS
    if re.match(rf"(?:Does|Has) {who} (?!(?:{_BEFALLS})\b)", question):
        return Involvement.PERFORMER
    done_to = re.match(rf"(?:Does|Do|Has) (?!{who}).* {who}(?!['’]s)", question)
    return Involvement.RECEIVER if done_to else Involvement.EITHER
