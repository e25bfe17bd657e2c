"""A machine as its source gives it, before it is laid out as a tree."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum

from storyc.tree import OTHER, UNACTIVATED, Evidence, Path, Quote, SourceLine, Tally

ANY = "any"
"""As a source: every state. Such a change is the published default rule."""
RESERVED = (UNACTIVATED, OTHER, ANY)


class Involvement(StrEnum):
    """The character's part in an action that changes their state."""

    PERFORMER = "performer"
    RECEIVER = "receiver"
    EITHER = "either"
    WITNESS = "witness"
    """The action need not concern them: night falls, or a bell rings."""


class MachineSource(StrEnum):
    """What a machine was made from."""

    LIST = "list"
    MODEL = "model"
    STORY = "story"
    """Its questions were tested as they stand, with no check of relevance."""


@dataclass(frozen=True)
class Grounds:
    """What stands behind a state or a change."""

    lines: tuple[SourceLine, ...] = ()
    example: Quote | None = None
    support: Tally = Tally()
    baseline: Tally = Tally()

    def evidence(self, *key: str) -> Evidence:
        """Return it under a name that stays the same from compile to compile."""
        return Evidence(
            ":".join(("state", *key)), self.support, self.baseline, self.lines
        )


@dataclass(frozen=True)
class State:
    """A state, and how the character behaves in it."""

    name: str
    statement: str = ""
    final: bool = False
    grounds: Grounds = Grounds()


@dataclass(frozen=True)
class StateChange:
    """A transition: a yes to the question leads from the source to the target."""

    source: str
    target: str
    role: Involvement
    question: str
    """Empty if the variables alone decide."""
    grounds: Grounds = Grounds()
    tests: Path = ()
    """What the game's variables must meet first."""


@dataclass(frozen=True)
class Sketch:
    """States and changes, each in order."""

    source: MachineSource
    states: tuple[State, ...]
    changes: tuple[StateChange, ...]
    start: str | None = OTHER
    """Where the first action that concerns the character leads, if nowhere else."""

    def unreachable(self) -> list[str]:
        """Return the listed states that no chain of changes leads to."""
        reached = {UNACTIVATED, ANY, self.start or UNACTIVATED}
        final = {each.name for each in self.states if each.final}
        targets: dict[str, list[str]] = {}
        for change in self.changes:
            targets.setdefault(change.source, []).append(change.target)
        todo = list(reached)
        while todo:
            if (state := todo.pop()) not in final:
                new = set(targets.get(state, ())) - reached
                reached |= new
                todo += new
        return [each.name for each in self.states if each.name not in reached]


def state_name(text: str) -> str:
    """Return a state's name as modules and saved games spell it."""
    name = " ".join(text.strip(' *_`"“”.').split())
    return name.casefold() if name.casefold() in RESERVED else name
