"""The measure with no key: does guidance help to pick out the true next action?

An encoder that took no part in learning scores each candidate by its nearness to the
scene, plus its nearness to the guidance. No text that it sees says who acts.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.special import comb

from storyc.evaluate.renaming import nameless, swapped
from storyc.evaluate.splits import Split
from storyc.learn.significance import Numbers
from storyc.nlp.scene import read_line
from storyc.nlp.similarity import Similarity
from storyc.story.storyline import SCENE_LENGTH, Action, Storyline

Vectors = NDArray[np.float32]

FITS = ("scene", "person")
"""Against the character's own other actions, and against other characters'."""
BOTH = "both"
# The true action stands among this many others, so chance is one in five.
DISTRACTORS = 4
# They are drawn, in every way at once, from this many actions nearest in the story.
# Far ones could be told apart by their subject alone.
NEAREST = 20
# Each line of a scene counts this much of the one after it.
FADING = 0.7
GUIDANCE_WEIGHT = 0.5
# What every statement says, and no action shows.
HEDGES = ("tends to do things.", "often acts.", "is a person who behaves in some way.")


@dataclass(frozen=True)
class _LineUp:
    """The candidates for one fit, less what its distractors have in common."""

    scenes: Vectors
    truths: Vectors
    distractors: Vectors
    allowed: NDArray[np.bool_]
    """For each scene, the distractors that it is shown."""
    usual: Vectors

    def accuracy(self, guidance: Vectors) -> Numbers:
        queries = self.scenes + guidance
        true = (queries * self.truths).sum(axis=1, keepdims=True)
        beaten = ((queries @ self.distractors.T < true) & self.allowed).sum(axis=1)
        draws = comb(self.allowed.sum(axis=1), DISTRACTORS)
        return np.asarray(comb(beaten, DISTRACTORS) / np.where(draws, draws, np.nan))


class NextActionTest:
    """One character's scenes, each with its true action and its distractors."""

    def __init__(self, story: Storyline, split: Split, similarity: Similarity) -> None:
        self._split, self._similarity = split, similarity
        self._name = split.name
        self._truths = [self._deed(pair.action) for pair in split.scored]
        self._true_vectors = similarity.vectors(self._truths)
        self._scenes = scene_vectors([pair.scene for pair in split.scored], similarity)
        self._line_ups = {
            fit: self._line_up(story, pool)
            for fit, pool in zip(FITS, _pools(story, split), strict=True)
        }

    def accuracy(self, guidance: Sequence[Sequence[str]]) -> dict[str, Numbers]:
        """Return each scene's % of right picks: NaN with too few distractors."""
        texts = list(dict.fromkeys(text for said in guidance for text in said))
        rows = self._similarity.vectors([nameless(text, self._name) for text in texts])
        places = {text: row for row, text in enumerate(texts)}
        found = {}
        for fit, line_up in self._line_ups.items():
            own = _without(rows, np.vstack([line_up.usual, self._hedges]))
            vectors = _unit(
                np.array([own[[places[t] for t in said]].sum(0) for said in guidance])
            )
            if fit == "scene":
                # What is said in every scene fits the distractors just as well.
                vectors = vectors - vectors.mean(axis=0)
            found[fit] = 100 * line_up.accuracy(GUIDANCE_WEIGHT * vectors)
        return {**found, BOTH: np.mean(list(found.values()), axis=0)}

    @cached_property
    def _hedges(self) -> Vectors:
        return np.asarray(self._similarity.vectors(HEDGES).mean(axis=0))

    def _line_up(self, story: Storyline, pool: Sequence[int]) -> _LineUp:
        scored, vectors = self._split.scored, self._similarity.vectors
        truths = np.array(self._truths, dtype=object)
        deeds = [self._deed(story.actions[index]) for index in pool]
        places = np.array([pair.index for pair in scored])
        away = abs(places[:, None] - np.array(pool, dtype=int))
        # A line of the scene itself, or the same words, would be no distractor.
        same = truths[:, None] == np.array(deeds, dtype=object)
        away[(away <= SCENE_LENGTH) | same] = len(story.actions)
        ranks = away.argsort(axis=1, kind="stable").argsort(axis=1)
        allowed = (ranks < NEAREST) & (away < len(story.actions))
        used = np.flatnonzero(allowed.any(axis=0)).tolist()
        distractors = vectors([deeds[at] for at in used])
        lines = vectors([story.actions[pool[at]].in_scene for at in used])
        usual, setting = (
            rows.sum(axis=0) / max(len(used), 1) for rows in (distractors, lines)
        )
        return _LineUp(
            _unit(self._scenes - setting),
            _unit(self._true_vectors - usual),
            _unit(distractors - usual),
            allowed[:, used],
            usual,
        )

    def _deed(self, action: Action) -> str:
        text = read_line(action.in_scene).text
        if self._name not in action.performers:
            text = swapped(text, action.performers[0], self._name)
        return nameless(text, self._name)


def scene_vectors(
    scenes: Sequence[Sequence[Action]], similarity: Similarity
) -> Vectors:
    """Return each scene's direction, with its newest lines counting most."""
    texts = list(dict.fromkeys(line.in_scene for scene in scenes for line in scene))
    rows = similarity.vectors(texts)
    places = {text: row for row, text in enumerate(texts)}
    sums = [
        FADING ** np.arange(len(scene))[::-1]
        @ rows[[places[x.in_scene] for x in scene]]
        for scene in scenes
    ]
    return _unit(np.array(sums, dtype=np.float32))


def _pools(story: Storyline, split: Split) -> tuple[list[int], list[int]]:
    """Return the places of the character's unseen actions, and of others' meanwhile."""
    own = [pair.index for pair in split.unseen]
    kinds = {pair.action.spoken for pair in split.unseen}
    others = [
        index
        for index, action in enumerate(story.actions[own[0] : own[-1]], own[0])
        if action.performers and split.name not in action.performers
        if action.spoken in kinds
    ]
    return own, others


def _unit(rows: Vectors) -> Vectors:
    lengths = np.linalg.norm(rows, axis=1, keepdims=True)
    return np.asarray(rows / np.where(lengths, lengths, 1), dtype=np.float32)


def _without(rows: Vectors, directions: Vectors) -> Vectors:
    """Return the rows less their parts along these directions."""
    return np.asarray(rows - rows @ np.linalg.pinv(directions) @ directions)
