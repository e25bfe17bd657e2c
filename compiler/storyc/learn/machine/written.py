"""States and transitions as a writer lists them in a profile."""

from __future__ import annotations

import re

from storyc.story.profile import Paragraph

_HEADING = re.compile(r"(?:^|['’]s |[>/:] )(states|transitions):?$", re.IGNORECASE)
_BULLET = re.compile(r"\s*(?:[-*+•]|\d{1,3}[.)])\s+")


def describes_machine(paragraph: Paragraph) -> bool:
    """Whether it is a list or a table under the heading States or Transitions."""
    text = paragraph.text.lstrip()
    listed = _BULLET.match(text) or text.startswith("|")
    return bool(listed and _HEADING.search(paragraph.heading.strip()))
