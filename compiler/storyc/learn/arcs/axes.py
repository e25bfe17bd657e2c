"""The axes that need no model, and where each of a character's lines lies on them."""

from __future__ import annotations

import tomllib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import numpy as np

from storyc.learn.keyless.record import Mask, TaggedPairs
from storyc.learn.significance import Numbers
from storyc.nlp.tags import Tagged

# Each further person makes every other relational arc harder to show.
MOST_PEOPLE = 6
FEWEST_DEALINGS = 24
ATTENTION = "attention"


@dataclass(frozen=True)
class Pole:
    """One end of an axis."""

    name: str
    stance: str
    """What follows "is" or "can be" in a statement."""
    moves: Sequence[str] = ()

    def chances(self, lines: Sequence[Tagged]) -> Numbers:
        """Return how surely each line makes one of the pole's moves."""
        return np.array([sum(x.chances[move] for move in self.moves) for x in lines])


@dataclass(frozen=True, eq=False)
class Axis:
    """Two poles, and how surely each of a character's actions shows either."""

    name: str
    poles: tuple[Pole, Pole]
    """The low one, then the high one."""
    shown: tuple[Numbers, Numbers]
    counted: Mask
    """The actions that bear on the axis."""
    target: str = ""

    @property
    def scores(self) -> Numbers:
        """Where each action lies, from -1 at the low pole to 1 at the high one."""
        return self.shown[1] - self.shown[0]


def inner_axes(record: TaggedPairs) -> list[Axis]:
    """Return the axes of how the character behaves, whoever is there."""
    return _of_moves("inner", record, np.ones(len(record), dtype=bool))


def relational_axes(record: TaggedPairs) -> list[Axis]:
    """Return the axes of how the character treats, and attends to, those they meet."""
    met = Counter(
        name for pair in record.pairs for a in pair.scene for name in a.performers
    )
    people = [name for name in met if name not in record.names]
    dealings = {name: _dealings(record, name) for name in people}
    axes = []
    for name in sorted(people, key=lambda n: -dealings[n].sum())[:MOST_PEOPLE]:
        if dealings[name].sum() >= FEWEST_DEALINGS:
            axes += _of_moves("relational", record, dealings[name], name)
            axes.append(_attention(record, name, dealings[name]))
    return axes


def _of_moves(
    kind: str, record: TaggedPairs, counted: Mask, target: str = ""
) -> list[Axis]:
    return [
        Axis(
            name,
            (low, high),
            (low.chances(record.actions), high.chances(record.actions)),
            counted,
            target,
        )
        for name, (low, high) in _table(kind).items()
    ]


def _dealings(record: TaggedPairs, person: str) -> Mask:
    """Return the actions that name the person, or that answer them."""
    return np.array(
        [
            not action.line.by(person)
            and (
                action.line.names(person)
                or (
                    action.line.spoken
                    and any(person in last.performers for last in pair.scene[-1:])
                )
            )
            for pair, action in zip(record.pairs, record.actions, strict=True)
        ]
    )


def _attention(record: TaggedPairs, person: str, dealings: Mask) -> Axis:
    # Only scenes with the person count, or each arrival and death would be an arc.
    there = [any(person in a.performers for a in pair.scene) for pair in record.pairs]
    poles = (
        Pole("distant", "seldom turns to {whom}, even when they are together"),
        Pole("attentive", "turns to {whom} often when they are together"),
    )
    shown = dealings.astype(np.float64)
    return Axis(ATTENTION, poles, (1 - shown, shown), np.array(there), person)


@cache
def _table(kind: str) -> dict[str, tuple[Pole, Pole]]:
    text = (files("storyc_templates") / "axes.toml").read_text(encoding="utf-8")
    return {
        name: (Pole(**poles["low"]), Pole(**poles["high"]))
        for name, poles in tomllib.loads(text)[kind].items()
    }
