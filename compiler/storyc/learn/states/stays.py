"""Running proposed states over a story, and testing whether they tell anything."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, compress
from operator import itemgetter

import numpy as np
from numpy.typing import NDArray

from storyc.learn.llm.script import CharacterScript
from storyc.learn.states.findings import ProposedState
from storyc.tree import Tally

Flags = NDArray[np.bool_]
"""One for each of the character's tested lines, in order."""

# Every state ends with its scene.
NEW_SCENE = "Does the narration move to another time or place?"
# Guidance is obeyed, so it must fit a fair share of the lines that get it.
LOWEST_RATE = 0.4
# What is nearly as common outside the state is the character's usual manner.
LOWEST_LIFT = 2
# Once is an event of the plot.
FEWEST_STAYS = 2


@dataclass(frozen=True)
class Stays:
    """When a character is in one state, and when they behave so."""

    inside: Flags
    shown: Flags

    def among(self, lines: Flags) -> Tally:
        return Tally(int((self.shown & lines).sum()), int(lines.sum()))

    @property
    def tells(self) -> bool:
        """Whether the behaviour shows more in the state than out of it."""
        return self.among(self.inside).rate > self.among(~self.inside).rate

    @property
    def fit(self) -> float:
        """How well the two go together. Rounded, so that a tie is one everywhere."""
        return round(float(np.corrcoef(self.inside, self.shown)[0, 1]), 9)

    @property
    def holds(self) -> bool:
        """Whether it fits its lines, and more than once outlasts the first reply."""
        first = self.inside & ~np.r_[False, self.inside[:-1]]
        later = self.inside & ~first
        lasting = set(first.cumsum()[later & self.shown])
        rate = min(self.among(self.inside).rate, self.among(later).rate)
        floor = max(LOWEST_RATE, LOWEST_LIFT * self.among(~self.inside).rate)
        return rate >= floor and len(lasting) >= FEWEST_STAYS and not self.inside.all()


@dataclass(frozen=True)
class JudgedLines:
    """Some lines of a story, with the answers that a blind test gave about each."""

    script: CharacterScript
    places: Sequence[int]
    yes: Mapping[str, set[str]]

    def firings(self, question: str) -> list[int]:
        """Return the lines of which the answer is yes."""
        return [at for at in self.places if self.script.keys[at] in self.yes[question]]

    def hits(self, stays: Stays) -> list[int]:
        """Return the character's lines that show the state while it lasts."""
        return list(compress(self.script.own(self.places), stays.inside & stays.shown))

    def run(self, states: Sequence[ProposedState]) -> list[Stays]:
        """Follow the story as `next_state` would: a state's own ends come first."""
        begun = {
            at: each.name
            for each in reversed(states)
            for question in each.begins
            for at in self.firings(question)
        }
        ended = {(x.name, at) for x in states for q in x.ends for at in self.firings(q)}
        before: list[str] = []
        after: list[str] = []
        for at, action in enumerate(self.script.actions[: self.places[-1] + 1]):
            state = after[at - action.back] if 0 < action.back <= at else ""
            before.append(state)
            after.append("" if (state, at) in ended else begun.get(at, state))
        own = self.script.own(self.places)
        return [
            Stays(
                np.array([before[at] == each.name for at in own], dtype=bool),
                np.array(
                    [self.script.keys[at] in each.shows for at in own], dtype=bool
                ),
            )
            for each in states
        ]

    def trimmed(self, state: ProposedState) -> ProposedState | None:
        """Return the state with the beginnings that fit best, if it holds with any."""
        # Every end stays, since a state that sticks does more harm than a brief one.
        scene = self.firings(NEW_SCENE)
        ends = [q for q in state.ends if not scene or self.firings(q) != scene]
        ends = list(dict.fromkeys([*ends, NEW_SCENE]))
        options = [
            state.model_copy(update={"begins": begins, "ends": ends})
            for begins in _some_of([q for q in state.begins if self.firings(q)])
        ]
        runs = [(each, self.run([each])[0]) for each in options]
        held = [(each, stays.fit) for each, stays in runs if stays.holds]
        return max(held, key=itemgetter(1))[0] if held else None


def _some_of(questions: Sequence[str]) -> Iterator[list[str]]:
    for count in range(1, len(questions) + 1):
        yield from map(list, combinations(questions, count))
