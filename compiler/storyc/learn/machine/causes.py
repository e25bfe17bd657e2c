"""What a writer's "when ..." asks, and what part the character has in it."""

from __future__ import annotations

import re

from storyc.learn.machine.sketch import Role
from storyc.models.scene import narrated

_LEAD = re.compile(r"(?i)^(?:when(?:ever)?|if|once|after)\s+")
_PRONOUN = re.compile(r"(?i)^(?:he|she)\b")
_HELPING = frozenset({"is", "are", "was", "were", "can", "has", "have"})
# These befall their subject, so the action may be told from either side: "Nell gets a
# key" holds of "Tom hands Nell a key".
_BEFALLS = _HELPING | {
    "gets",
    "receives",
    "hears",
    "sees",
    "loses",
    "learns",
    "becomes",
}


def cause_of(text: str, name: str) -> tuple[str, Role]:
    """Return the question for a clause, which may be one already, and the role."""
    clause = _PRONOUN.sub(lambda _: name, _LEAD.sub("", text).rstrip(" .,;"))
    # A name may be in lower case, where nothing else tells it from a verb.
    subject = re.match(rf"(?i)(?:the )?{re.escape(name)} ", clause)
    line = narrated(clause)
    who, deed = (
        (clause[: subject.end() - 1], clause[subject.end() :])
        if subject
        else (line.subject, line.text)
    )
    named = re.search(rf"(?i)(?<!\w){re.escape(name)}(?!\w)", clause)
    if clause.endswith("?"):
        return clause[0].upper() + clause[1:], Role.EITHER if named else Role.WITNESS
    if subject:
        role = Role.EITHER if deed.split()[0] in _BEFALLS else Role.PERFORMER
    elif named:
        owns = clause[named.end() :].startswith(("'s", "’s")) or line.by(name)
        role = Role.EITHER if owns else Role.RECEIVER
    else:
        role = Role.WITNESS
    return _question(who, deed) or f"Is it true that {clause}?", role


def _question(who: str, deed: str) -> str:
    verb, _, rest = deed.partition(" ")
    if not who or re.search(r"\b(?:and|or|but)\b|,", f"{who} {deed}"):
        return ""
    who = re.sub(r"^(?:The|An?|Some\w+|Any\w+)\b", lambda word: word[0].lower(), who)
    if verb in _HELPING - {"has", "have"}:
        return f"{verb.title()} {who} {rest}".rstrip() + "?"
    if verb in _HELPING or not re.fullmatch(r"[a-z]+[^su]s", verb) or verb == "always":
        return ""
    plain = re.sub(r"(?<=\w\w)ies$", "y", verb)
    if plain == verb:
        plain = re.sub(r"(?:(?<=ss|sh|ch|zz|go|do)|(?<=x))es$|s$", "", verb)
    return f"Does {who} {plain} {rest}".rstrip() + "?"
