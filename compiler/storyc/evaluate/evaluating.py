"""`evaluate_story`: learn from first halves, and score on second halves."""

from __future__ import annotations

import logging
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from pathlib import Path

import numpy as np

from storyc.casting import chosen_cast, read_profiles
from storyc.compiling import keyless_learner, learning_pairs
from storyc.errors import StorycError
from storyc.evaluate import entrants as entering
from storyc.evaluate.ablations import ablations as ablated
from storyc.evaluate.choosing import Choices
from storyc.evaluate.extracting import extracted_profile
from storyc.evaluate.methods import Entrant, Guide, methods
from storyc.evaluate.playing import Troupe
from storyc.evaluate.results import Evaluation, Scores
from storyc.evaluate.splits import LEARN_FRACTION, split
from storyc.learn.keyless.learner import KeylessLearner
from storyc.models.chat import Chat, Server
from storyc.models.device import on_device
from storyc.models.roleplay import doubt_of
from storyc.models.similarity import Similarity
from storyc.progress import Progress, silent
from storyc.project import encoder_in_use
from storyc.review.ranking import Rank, top_rules
from storyc.review.replay import story_checker
from storyc.story import Pair, ReadOptions, Storyline, find_character, read_story
from storyc.tree import Character
from storyc.workers import spread, workers
from storyc_runtime import CheckerError, NoCheckerError

TOP_K = 10
_LOG = logging.getLogger("storyc")


@dataclass(frozen=True)
class Contest:
    """All that is the same for every character of one evaluation."""

    story: Storyline
    learner: KeylessLearner
    top_k: int | None = TOP_K
    rank: str = Rank.USABILITY
    ablations: bool = False
    troupe: Troupe | None = None

    def score(
        self, entrant: Entrant, similarity: Similarity, progress: Progress = silent
    ) -> tuple[Scores, Counter[str]]:
        """Return one character's scores, and the replies that could not be read."""
        if self.troupe:
            sketch = extracted_profile(self.troupe.actor, entrant.split, progress)
            entrant = replace(entrant, extracted=sketch)
        choices = Choices(self.story, entrant.split, similarity)
        guide = Guide(self.story, entrant.split, self.top_k, self.rank)
        variants = ablated(self.learner, guide) if self.ablations else ()
        scores, unreadable = {}, Counter[str]()
        for method, guidance in chain(methods(entrant, guide, similarity), variants):
            found = choices.accuracy(guidance)
            if self.troupe:
                played, unreadable[method] = self.troupe.scores(
                    entrant.split, guidance, progress
                )
                found |= played
            scores[method] = {
                measure: round(float(np.nanmean(values)), 4)
                for measure, values in found.items()
                if not np.isnan(values).all()
            }
        return scores, unreadable


def evaluate_story(
    stories: str | Path | Sequence[str | Path],
    modules: Sequence[str | Path] = (),
    *,
    characters: Sequence[str] = (),
    profiles: Sequence[str | Path] = (),
    published: str | Path | None = None,
    sample: int | None = None,
    top_k: int | None = TOP_K,
    rank: str = Rank.USABILITY,
    seed: int = 0,
    ablations: bool = False,
    server: Server | None = None,
    judge: Server | None = None,
    best_of: int = 1,
    aliases: Mapping[str, str] | None = None,
    reading: ReadOptions | None = None,
    progress: Progress = silent,
    warn: Callable[[str], None] = _LOG.warning,
    jobs: int = 1,
    cluster: str | None = None,
    device: str | None = None,
) -> Evaluation:
    """Compare these modules, or keyless ones learned now, with the baselines."""
    top_rules((), top_k, rank)
    if best_of < 1 or (sample is not None and sample < 1):
        raise StorycError("--sample and --best-of: give 1 or more.")
    aliases = aliases or {}
    story = read_story(stories, aliases, reading)
    given = entering.read_modules(modules, story, aliases)
    wanted = [find_character(story, aliases.get(name, name)) for name in characters]
    names = entering.long_enough(story, list(dict.fromkeys(wanted or given)), warn)
    written = chosen_cast(story, (), aliases, read_profiles(profiles, reading), warn)
    splits = {name: split(story, name, sample, seed) for name in names}
    theirs = {name: entering.published_tree(published, name) for name in names}
    for name in (each for each in names if each in given):
        for doubt in entering.doubts(*given[name], splits[name]):
            warn(doubt)

    learning = learning_pairs(story, LEARN_FRACTION)
    troupe = None
    if server:
        actor = Chat(server)
        troupe = Troupe(actor, Chat(judge) if judge else actor, best_of)
        if unfit := doubt_of(troupe.judge):
            warn(unfit)
    # One who is evaluated alone borrows from the busiest of the others.
    circle = [*names, *(name for name in story.cast() if name not in names)]
    circle = circle[: max(len(names), 2)]
    trees = {name: given[name][1].evidenced_tree for name in circle if name in given}
    with on_device(device, here=cluster is None), workers(jobs, cluster):
        learner = keyless_learner(story, learning, progress, encoder_in_use())
        missing = [name for name in circle if name not in trees]
        for tree in spread(partial(_learned, learner, learning), missing, heavy=True):
            trees[tree.name] = tree
            progress("Learning rules", len(trees), len(circle))
        entrants = [
            Entrant(
                splits[name],
                trees[name],
                trees[circle[at - 1]] if len(circle) > 1 else None,
                written.get(name),
                theirs[name],
            )
            for at, name in enumerate(names)
        ]
        contest = Contest(story, learner, top_k, rank, ablations, troupe)
        return _held(contest, entrants, progress)


def _learned(
    learner: KeylessLearner, learning: Mapping[str, Sequence[Pair]], name: str
) -> Character:
    return learner.learn(name, learning[name])


def _held(
    contest: Contest, entrants: Sequence[Entrant], progress: Progress
) -> Evaluation:
    similarity = Similarity()
    scores, unreadable = {}, Counter[str]()
    try:
        with story_checker(contest.story, progress):
            for done, entrant in enumerate(entrants):
                progress("Scoring characters", done, len(entrants))
                found, unread = contest.score(entrant, similarity, progress)
                scores[entrant.split.name] = found
                unreadable += unread
    except (NoCheckerError, CheckerError) as error:
        raise StorycError(str(error)) from error
    progress("Scoring characters", len(entrants), len(entrants))
    if not any(found for each in scores.values() for found in each.values()):
        raise StorycError(
            f"{Path(contest.story.actions[0].file).name}: too few different lines to "
            "choose among. Add more of the story."
        )
    scenes = sum(len(entrant.split.scored) for entrant in entrants)
    return Evaluation(scores, scenes, dict(unreadable))
