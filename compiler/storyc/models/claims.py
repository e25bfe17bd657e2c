"""Rewriting a yes-or-no question as the claim that an NLI model can test."""

from __future__ import annotations

import re

_QUESTION = re.compile(
    r"(?P<verb>is|are|was|were|has|have|had|do|does|did|can|could|will|would|should) "
    r"(?P<subject>(?:(?:the|a|an|any|this|his|her|their) )?\S+"
    r"(?-i:(?: (?:and |or )?[A-Z]\S*)*)(?:(?<=['’]s) \S+)?) (?P<rest>.+)",
    re.IGNORECASE,
)


def as_claim(question: str) -> str:
    """Turn "Has Mara just left?" into "Mara has just left."."""
    text = " ".join(question.split()).rstrip("?")
    if parts := _QUESTION.fullmatch(text):
        subject = re.sub(r"(?i)^any(?=one|body|thing)", "some", parts["subject"])
        text = f"{subject} {parts['verb'].lower()} {parts['rest']}"
    return f"{text[:1].upper()}{text[1:]}."
