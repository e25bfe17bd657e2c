"""The questions above a rule, as a diff tells them."""

from __future__ import annotations

from storyc.tree import Answer

Condition = tuple[tuple[str, Answer], ...]
"""The questions above a rule, outermost first, each with the answer that it needs."""
