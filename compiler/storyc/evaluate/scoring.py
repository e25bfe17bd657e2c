"""Put each method to the tests, and gather the scores."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from statistics import fmean
from typing import TypeVar

import numpy as np

from storyc.clauses import acted_last
from storyc.evaluate.ablations import ablations as ablated
from storyc.evaluate.items import PlayItem, Test, canon_items, scene_items
from storyc.evaluate.methods import (
    MODULE,
    EvaluatedCharacter,
    Guide,
    methods,
    questions_in,
)
from storyc.evaluate.next_action import NextActionTest
from storyc.evaluate.play_test import PlayTest
from storyc.evaluate.results import Evaluation, PlayedItem, Scores
from storyc.guards import Answer
from storyc.learn.keyless.learner import KeylessLearner
from storyc.learn.llm.testing import ModelJudge
from storyc.llm import Chat, together
from storyc.nlp.similarity import Similarity
from storyc.progress import Progress
from storyc.review.ranking import Rank
from storyc.story import Pair, Storyline
from storyc.tree import Character
from storyc_runtime import Checker, check_scene
from storyc_runtime.prompt import Brief

TOP_K = 10
_T = TypeVar("_T")


@dataclass(frozen=True)
class EvaluationSetup:
    """All that is the same for every character of one evaluation."""

    story: Storyline
    learner: KeylessLearner
    top_k: int | None = TOP_K
    rank: str = Rank.USABILITY
    ablations: bool = False
    wanted: Collection[str] = ()
    """The methods to compare with the module. By default, all."""

    def score(self, entrant: EvaluatedCharacter, similarity: Similarity) -> Scores:
        """Return one character's scores on the keyless measure."""
        choices = NextActionTest(self.story, entrant.split, similarity)
        guide = Guide(self.story, entrant.split, self.top_k, self.rank)
        made = self._chosen(methods(entrant, guide, similarity))
        found = ((method, make()) for method, make in made.items())
        variants = ablated(self.learner, guide, entrant.tree) if self.ablations else ()
        return {
            method: {
                measure: round(float(np.nanmean(values)), 4)
                for measure, values in choices.accuracy([*map(_said, guidance)]).items()
                if not np.isnan(values).all()
            }
            for method, guidance in chain(found, variants)
        }

    def briefs(
        self,
        entrant: EvaluatedCharacter,
        items: Sequence[PlayItem],
        similarity: Similarity,
        chat: Chat,
    ) -> dict[PlayItem, dict[str, Brief]]:
        """Return each method's whole prompt for each of one character's items."""
        own = [item for item in items if item.name == entrant.split.name]
        split = replace(entrant.split, scored=tuple(item.pair for item in own))
        checker = _answered(chat, entrant.tree, self.story, split.scored)
        guide = Guide(self.story, split, None, self.rank, checker)
        made = self._chosen(methods(entrant, guide, similarity, playing=True))
        guided = zip(*together(made.values() if own else ()), strict=True)
        return {
            item: dict(zip(made, briefs, strict=True))
            for item, briefs in zip(own, guided, strict=True)
        }

    def _chosen(self, made: Mapping[str, _T]) -> dict[str, _T]:
        wanted = {MODULE, *(self.wanted or made)}
        return {method: each for method, each in made.items() if method in wanted}


def _answered(
    chat: Chat, tree: Character, story: Storyline, pairs: Sequence[Pair]
) -> Checker:
    """Have the judge answer a module's own questions, as an able checker would."""
    exact = {acted_last(who): who for who in story.cast()}
    asked = [question for question in questions_in(tree) if question not in exact]
    scenes = {pair.scene_text: pair.scene for pair in pairs}
    yes = ModelJudge(chat, purpose="check-").answers(list(scenes), asked)

    def checker(scene: str, question: str) -> Answer:
        if question in exact:
            return exact[question] in scenes[scene][-1].performers
        return (
            scene in yes[question] if question in yes else check_scene(scene, question)
        )

    return checker


def _said(brief: Brief) -> list[str]:
    return [*brief.background, *brief.now, *(lines[-1] for lines in brief.examples)]


def items_of(
    tests: Sequence[Test],
    play_test: PlayTest,
    story: Storyline,
    entrants: Sequence[EvaluatedCharacter],
    sample: int | None,
    seed: int,
) -> list[PlayItem]:
    splits = [each.split for each in entrants]
    found = [
        scene_items(test, splits, sample, seed)
        for test in (Test.MID_SCENE, Test.COLD_OPEN)
        if test in tests
    ]
    if Test.CANON in tests:
        ask = partial(canon_items, play_test.judge, story, sample=sample)
        found += together(partial(ask, each) for each in splits)
    return list(chain(*found))


def summed_up(
    items: Sequence[PlayedItem], asked: Mapping[PlayItem, Collection[str]]
) -> Evaluation:
    values: dict[str, dict[str, dict[str, list[float]]]] = {}
    unreadable = Counter[str]()
    for item, wanted in zip(items, asked.values(), strict=True):
        unreadable.update(method for method in wanted if method not in item.scores)
        for method, scores in item.scores.items():
            own = values.setdefault(item.character, {}).setdefault(method, {})
            for measure, score in scores.items():
                own.setdefault(measure, []).append(score)
    means = {
        name: {m: {k: round(fmean(v), 4) for k, v in x.items()} for m, x in own.items()}
        for name, own in values.items()
    }
    return Evaluation(means, len(items), dict(unreadable), items)


def with_keyless(
    played: Evaluation,
    setup: EvaluationSetup,
    entrants: Sequence[EvaluatedCharacter],
    similarity: Similarity,
    progress: Progress,
) -> Evaluation:
    scores = {}
    for done, entrant in enumerate(entrants):
        progress("Scoring characters", done, len(entrants))
        found = setup.score(entrant, similarity)
        own = played.characters.get(entrant.split.name, {})
        scores[entrant.split.name] = {
            method: {**found.get(method, {}), **own.get(method, {})}
            for method in (*found, *own)
        }
    progress("Scoring characters", len(entrants), len(entrants))
    scenes = sum(len(entrant.split.scored) for entrant in entrants)
    return replace(played, characters=scores, scenes=scenes)
