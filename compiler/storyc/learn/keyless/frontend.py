"""The front end that needs no language model."""

from __future__ import annotations

from storyc.learn.frontend import Inputs, Learned
from storyc.tree import Character


def learn_keyless(inputs: Inputs) -> Learned:
    """Return what counting shows."""
    assert inputs.keyless
    name, pairs, settings = inputs.name, inputs.pairs, inputs.settings
    if inputs.chat and settings.preset == "paper" and not inputs.standing:
        return Learned()
    standing = Character(name, inputs.standing) if inputs.standing else None
    return Learned(inputs.keyless.learn(name, pairs, standing).sections)
