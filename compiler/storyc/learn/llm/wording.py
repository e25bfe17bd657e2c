"""How a model's rules read in a module, and how they are known again."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Collection

from storyc.learn.origins import Origin

# A rule that fires is obeyed. Worded so, a rarer habit is left to the player.
SOMETIMES = "Now and then, "
_SUBJECTS = ("someone", "anyone", "somebody", "something", "there", "the scene")
# Verbs that are common in such questions, and take a plain "s".
_VERBS = re.compile(
    "involve|show|present|include|feature|invite|suggest|put|place|give|call|need"
    "|want|feel|face|seem|see|hear|ask|offer|mention|threaten|challenge|tease"
)


def behaviour_key(statement: str) -> str:
    """Return a statement's name in a sidecar."""
    return f"{Origin.MODEL}:{hashlib.sha256(statement.encode()).hexdigest()[:12]}"


def acted_last(person: str) -> str:
    """Return the question that opens a relation tree."""
    return f"Did {person} act last?"


def clause_of(question: str, cast: Collection[str]) -> str:
    """Return a question as it reads after "If", quoting one that is unsafe to turn."""
    for person in cast:
        if question == acted_last(person):
            return f"{person} acted last"
    subjects = sorted((*cast, *_SUBJECTS), key=len, reverse=True)
    parts = re.fullmatch(
        rf"(Is|Was|Has|Can|Does) ({'|'.join(map(re.escape, subjects))}) "
        r"(?!(?:and|or|who|that|else|in|near|from|with|other)\b)([a-z]+)\b([^?,]*)\?",
        question,
    )
    if parts:
        verb, subject, word, rest = parts.groups()
        subject = subject.replace("anyone", "someone")
        if verb != "Does":
            return f"{subject} {verb.lower()} {word}{rest}"
        # "Does she see or hear it" has a second verb to change.
        if _VERBS.fullmatch(word) and not re.search(r"\b(?:and|or)\b", rest):
            return f"{subject} {word}s{rest}"
    return f"the answer to “{question}” is yes"
