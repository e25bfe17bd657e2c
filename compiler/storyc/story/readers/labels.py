"""The shape of a label: the `Mara & Finn (quietly):` in front of a speech."""

from __future__ import annotations

import re

# Room for five names and a direction. It also bounds the work done on each line.
_LONGEST_LABEL = 120

_DIRECTION = r"\([^()]*\)|\[[^\[\]]*\]|（[^（）]*）"
_LABELLED = re.compile(rf"(?P<label>(?:{_DIRECTION}|[^:：(\[（])++)[:：]")
_DIRECTIONS = re.compile(_DIRECTION)
_JOINT = re.compile(r"\s*(?:,? ?[&＆]|,? and |[,/+、，])\s*", re.IGNORECASE)
_COUPLE = re.compile(r"mr\.? (?:and|&) ", re.IGNORECASE)
# A time or a ratio, a URL, a Windows path.
_NOT_A_LABEL = re.compile(r"\d[:：]\d|.:(?://|\\|:)")


def split_label(line: str) -> tuple[str, str] | None:
    """Return what stands before the colon, less directions, and what follows it."""
    found = _LABELLED.match(line, 0, _LONGEST_LABEL)
    if not found or _NOT_A_LABEL.match(line, found.end() - 2):
        return None
    label = " ".join(_DIRECTIONS.sub(" ", found["label"]).split())
    speech = line[found.end() :]
    # Markdown: `- Mara: hi`, `**Mara**: hi` and `**Mara:** hi`.
    label = label.removeprefix("- ").removeprefix("* ").removeprefix("> ")
    if label.startswith("**") and label.count("**") == 1:
        speech = speech.removeprefix("**")
    label = label.replace("**", "").strip()
    return (label, speech.strip()) if label else None


def split_names(label: str) -> list[str]:
    """Return each name of a joint label."""
    return _JOINT.split(label)


def joint_names(cue: str) -> tuple[str, ...]:
    """Return who speaks under a cue. `John, Jr.` and `Mr. and Mrs. Lee` are one."""
    if len(cue) > _LONGEST_LABEL:
        return (cue,)
    names = [name for name in split_names(cue) if name]
    whole = _COUPLE.match(cue) or len(names) == 2 == len(cue.split(","))
    return (cue,) if whole else tuple(dict.fromkeys(names))
