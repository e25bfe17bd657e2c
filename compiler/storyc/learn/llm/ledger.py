"""What a model has proposed and found, kept in the sidecar so none is asked twice."""

from __future__ import annotations

from enum import StrEnum
from typing import Annotated

from pydantic import BaseModel, BeforeValidator, PlainSerializer

from storyc.clauses import conditional, when
from storyc.guards import Question
from storyc.tree import Path

Keys = Annotated[
    set[str],
    BeforeValidator(lambda keys: keys.split() if isinstance(keys, str) else keys),
    PlainSerializer(lambda keys: " ".join(sorted(keys))),
]
"""Lines of the story, by the digests that `CharacterScript` gives them."""


class Kind(StrEnum):
    """What a candidate claims."""

    SELF = "self"
    FACT = "fact"
    VOICE = "voice"
    TRAIT = "trait"
    RULE = "rule"


class Fate(StrEnum):
    """What became of it."""

    KEPT = "kept"
    HABIT = "habit"
    """A rule that is true, but right too seldom to be an instruction."""
    REJECTED = "rejected"


class Gate(BaseModel, frozen=True):
    """A question above a rule, and the answer that leads to it."""

    question: str
    clause: str
    answer: bool = True


class Candidate(BaseModel):
    """A statement, with the lines that a blind test found for and against it."""

    kind: Kind
    text: str
    subject: str = ""
    """A fact's subject, or the goal that a rule serves."""
    words: list[str] = []
    """What brings a fact's subject up."""
    gates: list[Gate] = []
    since: int = 0
    """The reading that proposed it. It is tested on that one's lines, and later."""
    cites: bool = True
    """Whether its author cited a line that is there."""
    decoy: bool = False
    judged: Keys = set()
    """The lines that a rule was tried on. Anything else is sought in all of them."""
    shows: Keys = set()
    against: Keys = set()
    studied: Keys = set()
    """The cases from which a refined rule was made."""
    refined: bool = False
    """Whether the model has been asked to refine it."""
    fate: Fate = Fate.REJECTED
    why: str = ""

    def untested(self, **changes: object) -> Candidate:
        """Return a copy with no evidence."""
        blank = {name: set[str]() for name in ("judged", "shows", "against")}
        return self.model_copy(update={**blank, **changes})

    @property
    def is_fact(self) -> bool:
        return self.kind in (Kind.SELF, Kind.FACT)

    @property
    def path(self) -> Path:
        """Its gates, as the tree holds them."""
        gates = self.gates
        return tuple((Question(x.question, clause=x.clause), x.answer) for x in gates)

    @property
    def in_words(self) -> str:
        """The statement with its conditions."""
        return conditional(when(self.path), self.text) if self.gates else self.text


class Ledger(BaseModel):
    """All of one character's candidates."""

    readings: list[Keys] = []
    """For each compile that read something, the lines that it read."""
    goals: list[str] = []
    candidates: list[Candidate] = []
    yes: dict[str, Keys] = {}
    """For each question, the character's lines before which its answer is yes."""
    refinings: int = 0
    """How many of the readings have had their middling rules refined."""
    noise: float = 0.0
    """The share of lines in which the judge saw a habit that is not there."""

    def read_since(self, reading: int) -> set[str]:
        """Return the lines of this reading and the later ones."""
        return set().union(*self.readings[reading:])
