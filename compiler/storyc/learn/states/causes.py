"""What a writer's "when ..." asks, and what part the character has in it."""

from __future__ import annotations

import re

from storyc.learn.profile.questions import asked_of
from storyc.learn.profile.sentences import Subject
from storyc.learn.states.sketch import Involvement

_LEAD = re.compile(r"(?i)^(?:when(?:ever)?|if|once|after)\s+")
# These befall their subject, so the action may be told from either side: "Nell gets a
# key" holds of "Tom hands Nell a key".
_BEFALLS = "have|get|receive|hear|see|lose|learn|become|just been"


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
