"""How a model's rules read in a module, and how they are known again."""

from __future__ import annotations

import hashlib

from storyc.learn.origins import Origin

# A rule that fires is obeyed. Worded so, a rarer habit is left to the player.
SOMETIMES = "Now and then, "


def behaviour_key(statement: str) -> str:
    """Return a statement's name in a sidecar."""
    return f"{Origin.MODEL}:{hashlib.sha256(statement.encode()).hexdigest()[:12]}"
