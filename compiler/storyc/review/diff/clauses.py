"""Questions and their answers, as the words that follow "When"."""

from __future__ import annotations

import re

from storyc.tree import Answer
from storyc_runtime.words import subject_of

Condition = tuple[tuple[str, Answer], ...]
"""The questions above a rule, outermost first, each with the answer that it needs."""

# Only forms where the subject's end is certain. "Is Mara's old boat sinking?" is not.
_REWRITES = (
    (r"Has (.+?) ((?:just|recently) .+)\?", r"\1 has \2"),
    (r"Is the state (“.+”)\?", r"the state is \1"),
    (r"Does (the .+% chance “.+”) come up\?", r"\1 comes up"),
    (r"Did (.+) act last\?", r"\1 acted last"),
    (
        r"Has (.+) taken part in the scene yet\?",
        r"\1 has already taken part in the scene",
    ),
    (
        r"Is (there|it|someone(?! (?:of|from|with|else|other) )|the mood) (.+)\?",
        r"\1 is \2",
    ),
    (r"Is (.+?) (going on|in the scene)\?", r"\1 is \2"),
    (r"Are (people|plans|questions and answers) (.+)\?", r"\1 are \2"),
    (r"Is ([A-Z][a-z]+) ([a-z]+)\?", r"\1 is \2"),
)
# Words that join a second clause, or change their meaning outside a question.
_UNSAFE = re.compile(r"\b(?:any\w*|ever|who|that)\b|\b(?:and|or) (?:is|has|did)\b|\?.")


def clause_of(question: str) -> str | None:
    """Turn "Has Mara just left?" into "Mara has just left", if that is safe."""
    if subject_of(question):
        return f"{question.removeprefix('Has ').removesuffix(' come up?')} comes up"
    if not _UNSAFE.search(question):
        for pattern, clause in _REWRITES:
            if found := re.fullmatch(pattern, question):
                return found.expand(clause)
    return None
