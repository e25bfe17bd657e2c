"""Rewriting a scene and a question as prose and a claim, for an NLI model."""

from __future__ import annotations

import re
from collections.abc import Iterable

from storyc.nlp.scene import read_line

_QUESTION = re.compile(
    r"(?P<verb>is|are|was|were|has|have|had|do|does|did|can|could|will|would|should) "
    r"(?P<subject>it|there|(?:(?:the|a|an|any|this|his|her|their|two|both|all) )?"
    r"(?:other )?\S+"
    r"(?-i:(?: (?:and |or |of |of the )?[A-Z]\S*| else\b)*)(?:(?<=['’]s) \S+)?) "
    r"(?P<rest>.+)",
    re.IGNORECASE,
)
# Where a long subject ends: "Has | the man with the dog | just left?"
_PERFECT = re.compile(r"\b(?:just|already|ever|recently|been|\w+[^e\W]ed)\b")
_LONGEST_SUBJECT = 6

# Language models ask about a situation and the action that it may lead to, in one
# breath. That action is not in the scene yet, so only the situation can be checked.
_FRAME = re.compile(
    r"Does (?:the|this) (?:current )?scene (?P<verb>involve|show|depict|include|feature"
    r"|present|describe|suggest|indicate|reveal|highlight|introduce|contain|place"
    r"|provide|require|confront|prompt|follow) (?P<body>.+)"
)
_NEXT_ACTION = re.compile(
    r"(?P<who>(?:[A-Z][\w.-]* ){0,3}\b[\w-]+)['’]s? next action\b"
)
_LEAD_IN = re.compile(
    r"(?:,? (?:and|thus|thereby|which|that|where|so|potentially|possibly|likely|could"
    r"|may|might|would|will|(?:prompt|lead|influenc|affect|trigger|shap|caus|requir|mak"
    r"|motivat|suggest)(?:e|es|s|ing)?|to|with|in|as|for)){0,8},? *$"
)
_CAUSE = re.compile(
    r"\b(?:(?:prompted|triggered|influenced|shaped|motivated|driven|affected|caused) by"
    r"|(?:response|reaction|respond|react|responding|reacting) to|following)\b"
    r"|\b(?P<clause>when|after|while|because|(?:a|an) \w+ (?:where|in which))\b"
)
_SITUATION = re.compile(r"^(?:a|an) (?:situation|moment|context) (?:where|in which) ")


def as_prose(rows: Iterable[str]) -> str:
    """Write lines of scene text as sentences, since the model sees no line breaks."""
    return " ".join(map(_sentence, rows))


def _sentence(row: str) -> str:
    line = read_line(row)
    if line.spoken:
        return f'{line.subject} says, "{line.text}"'
    row = row.strip()
    return row if row.endswith((".", "!", "?", "]", '"')) else f"{row}."


def as_claim(question: str) -> str:
    """Turn "Has Mara just left?" into "Mara has left."."""
    text = " ".join(question.split()).rstrip("?")
    if framed := _FRAME.fullmatch(text):
        text = _situation(framed["verb"], framed["body"])
    elif text.startswith("Is ") and _NEXT_ACTION.match(text, len("Is ")):
        text = _situation("involve", text.removeprefix("Is "))
    elif parts := _QUESTION.fullmatch(text):
        text = _declared(parts["verb"].lower(), parts["subject"], parts["rest"])
    return f"{text[:1].upper()}{text[1:]}."


def _declared(verb: str, subject: str, rest: str) -> str:
    found = verb in ("has", "have", "had") and _PERFECT.search(rest)
    if found and re.match(r"(?:at|in|of|on|with|from) ", rest):
        more = rest[: found.start()].split()
        if len(more) < _LONGEST_SUBJECT:
            subject, rest = " ".join([subject, *more]), rest[found.start() :]
    subject = re.sub(r"(?i)^any(?=one|body|thing| )", "some", subject)
    # A scene seldom says when, so the model doubts any claim that does.
    rest = re.sub(r"^(?:just|already|recently) ", "", rest)
    return f"{subject} {verb} {rest}"


def _situation(verb: str, body: str) -> str:
    """Return what a question about "the scene" says has happened in it."""
    if action := _NEXT_ACTION.search(body):
        before, after = body[: action.start()], body[action.end() :]
        if before:
            body = _LEAD_IN.sub("", before)
        elif cause := _CAUSE.search(after):
            body = after[cause.end() :].strip()
            body = re.sub(r"^(?:she|he)\b", action["who"], body)
            body = re.sub(r"^(?:her|his)\b", f"{action['who']}'s", body)
            if re.match(r"(?:being|\w+ing) ", body):
                body = f"{action['who']} {body}"
            elif cause["clause"] and not body.startswith(("a ", "an ")):
                return body
            verb = "involve"
    if _SITUATION.match(body):
        return _SITUATION.sub("", body)
    return f"the scene {verb}s {body}"
