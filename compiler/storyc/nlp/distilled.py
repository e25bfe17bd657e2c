"""A small checker that answers as its teacher did."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from storyc.nlp.checker import LocalChecker
from storyc.nlp.conditions import Recogniser
from storyc.nlp.distilled_features import Features, Row
from storyc.nlp.distilled_folder import AnswerHead, read_heads
from storyc.nlp.lessons import ACTIONS, ANSWERS, SCENES, VERDICTS
from storyc.nlp.lexicon import load_lexicon
from storyc.nlp.scene import read_scene
from storyc.nlp.statements import StatementJudge, Verdict
from storyc.progress import Progress, silent
from storyc.story.storyline import Storyline
from storyc.tree import Answer
from storyc_runtime.checkers import AS_CHANCE


def is_free_form(scene: str, question: str, recogniser: Recogniser) -> bool:
    """Whether a case is a head's to answer: an empty scene or the lexicon's is not."""
    subjects = [line.subject for line in read_scene(scene)]
    return bool(subjects) and not recogniser.recognise(question, subjects)


class DistilledChecker:
    """The checker in a folder that `storyc distill` wrote.

    The local checker answers the lexicon's questions, and whatever was not taught.
    """

    def __init__(self, folder: str | os.PathLike[str]) -> None:
        self._heads = read_heads(Path(folder))
        self._features = Features()
        self._recogniser = Recogniser(load_lexicon())
        self._local = LocalChecker()
        self._judge = StatementJudge()
        # What players say is not written to disk.
        self._on_disk = False

    @classmethod
    def for_story(
        cls,
        folder: str | os.PathLike[str],
        story: Storyline,
        progress: Progress = silent,
    ) -> DistilledChecker:
        """Return a checker that reads this story through the disk cache."""
        checker = cls(folder)
        checker._local = LocalChecker.for_story(story, progress)
        checker._on_disk = True
        return checker

    def __call__(self, scene: str, question: str) -> Answer:
        head = self._heads.get(SCENES)
        if head is None or not is_free_form(scene, question, self._recogniser):
            return self._local(scene, question)
        return ANSWERS[head.word(self._row(head, scene, question))]

    def batch(self, scene: str, questions: Sequence[str]) -> list[Answer]:
        """Return an answer for each question."""
        return [self(scene, question) for question in questions]

    def chances(self, scene: str, questions: Sequence[str]) -> list[float]:
        """Return each question's chance of yes, with "unknown" counted as half."""
        return [self._chance(scene, question) for question in questions]

    def _chance(self, scene: str, question: str) -> float:
        head = self._heads.get(SCENES)
        if head is None or not is_free_form(scene, question, self._recogniser):
            return self._local.chances(scene, [question])[0]
        row = self._row(head, scene, question)
        scores = head.weights @ np.append(row, 1.0)
        worth = [AS_CHANCE[ANSWERS[word]] for word in head.words]
        return float(np.average(worth, weights=np.exp(scores - scores.max())))

    def _row(self, head: AnswerHead, scene: str, question: str) -> Row:
        """Read no further back than the teacher was shown."""
        lines = [line for line in scene.splitlines() if line.strip()][-head.lines :]
        return self._features.of_scene("\n".join(lines), question, self._on_disk)

    def verdict(self, name: str, action: str, statement: str) -> Verdict:
        """Judge an action, given as a line of scene text."""
        head = self._heads.get(ACTIONS)
        if head is None:
            return self._judge.verdict(name, action, statement)
        return VERDICTS[head.word(self._features.of_action(action, statement))]
