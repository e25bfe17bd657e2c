"""One character's tagged pairs, as columns that can be counted."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from storyc.learn.keyless.behaviour import Behaviour
from storyc.learn.significance import Numbers
from storyc.nlp.conditions import Condition, Recogniser
from storyc.nlp.lexicon import Lexicon
from storyc.nlp.tags import SURE, Tagged
from storyc.story.storyline import SCENE_LENGTH, Pair, is_narrated
from storyc.tree import Guard

Mask = NDArray[np.bool_]
# A subject that opens this share of a character's own lines is another name for them.
NICKNAME_SHARE = 0.02
SHARED_ACTION = 0.8


class TaggedPairs:
    """What a character did, and in which scenes. Columns are computed on demand."""

    def __init__(
        self,
        name: str,
        pairs: Sequence[Pair],
        tags: Mapping[str, Tagged],
        lexicon: Lexicon,
    ) -> None:
        self.name = name
        self.pairs = pairs
        self.lexicon = lexicon
        self.scenes = [[tags[each.in_scene] for each in pair.scene] for pair in pairs]
        self.actions = [tags[pair.action.in_scene] for pair in pairs]
        self.spoken = np.array([each.line.spoken for each in self.actions], dtype=bool)
        self.speaks = not is_narrated(pairs)
        self.counted: dict[object, Counter[str]] = {}
        """How many actions have which words, by the function that finds them."""
        self._answers: dict[Condition, tuple[Mask, Mask]] = {}
        self._strengths: dict[Behaviour, Numbers] = {}

    def __len__(self) -> int:
        return len(self.pairs)

    @cached_property
    def names(self) -> set[str]:
        """The character's name, and any short form that narration uses for it."""
        subjects = Counter(each.line.subject for each in self.actions)
        often = max(2, len(self) * NICKNAME_SHARE)
        return {self.name, *(name for name, n in subjects.items() if n >= often)}

    def occasions(self, rows: Iterable[int]) -> int:
        """Count the separate scenes that these pairs fall in."""
        places = sorted(self.pairs[row].index for row in rows)
        return bool(places) + sum(b - a > SCENE_LENGTH for a, b in pairwise(places))

    def where(self, condition: Condition, answer: bool = True) -> Mask:
        """Return the pairs whose scene gives this answer."""
        if condition not in self._answers:
            self._answers[condition] = self._answered(condition)
        return self._answers[condition][answer]

    def _answered(self, condition: Condition) -> tuple[Mask, Mask]:
        answers = [condition.answer(scene, self.lexicon) for scene in self.scenes]
        return (
            np.array([each is False for each in answers], dtype=bool),
            np.array([each is True for each in answers], dtype=bool),
        )

    def condition(self, question: Guard) -> Condition | None:
        """Return what the question means, if it is one of the lexicon's."""
        return self._recogniser.recognise(question.text, self._speakers)

    @cached_property
    def _recogniser(self) -> Recogniser:
        return Recogniser(self.lexicon)

    @cached_property
    def _speakers(self) -> set[str]:
        return {
            self.name,
            *(each.line.subject for scene in self.scenes for each in scene),
        }

    def strength(self, behaviour: Behaviour) -> Numbers:
        """Return how surely each action shows the behaviour."""
        if behaviour not in self._strengths:
            strengths = [behaviour.strength(x, self.lexicon) for x in self.actions]
            self._strengths[behaviour] = np.array(strengths)
        return self._strengths[behaviour]

    def shows(self, behaviour: Behaviour) -> Mask:
        """Return the pairs whose action shows the behaviour."""
        return self.strength(behaviour) >= SURE

    def clarity(self, behaviour: Behaviour) -> Numbers:
        """Return how well each action would serve as an example: 0 if not at all."""
        sure = self.strength(behaviour) * self.shows(behaviour)
        return sure * self._own_share

    @cached_property
    def _own_share(self) -> Numbers:
        # "Finn and Mara laugh" says less about Mara than "Mara laughs".
        alone = [each.line.subject in self.names for each in self.actions]
        return np.where(alone, 1.0, SHARED_ACTION)

    def mask(self, rows: Sequence[int]) -> Mask:
        """Return these rows as a mask."""
        mask = np.zeros(len(self), dtype=bool)
        mask[list(rows)] = True
        return mask
