"""The shape of a label: the `Mara & Finn (quietly):` in front of a speech."""

from __future__ import annotations

import re

# Room for five names and a direction. It also bounds the work done on each line.
_LONGEST_LABEL = 120

_DIRECTION = r"\([^()]*\)|\[[^\[\]]*\]|（[^（）]*）"
_LABELLED = re.compile(rf"(?P<label>(?:{_DIRECTION}|[^:：(\[（])++)[:：]")
_DIRECTIONS = re.compile(_DIRECTION)
_JOINT = re.compile(r"\s*(?:,? ?[&＆]|,? and |[,/+、，])\s*", re.IGNORECASE)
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
