"""What a sidecar keeps of the states that a model found in the story."""

from __future__ import annotations

from pydantic import BaseModel

from storyc.learn.llm.ledger import Keys


class ProposedState(BaseModel):
    """A state as the model words it, with the lines in which a blind test saw it."""

    name: str
    behaviour: str
    begins: list[str]
    ends: list[str]
    shows: Keys = set()


class Findings(BaseModel):
    """The states that held and their evidence, kept so that no line is asked twice."""

    read: int = 0
    """How many lines there were to test when the script was last read."""
    proposed: int = 0
    states: list[ProposedState] = []
    tested: Keys = set()
    yes: dict[str, Keys] = {}
