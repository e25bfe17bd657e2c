"""`evaluate_story`: learn from first halves, and score on second halves."""

from __future__ import annotations

import logging
from collections import ChainMap
from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext
from functools import partial
from pathlib import Path

from storyc.casting import chosen_cast, read_profiles
from storyc.errors import StorycError
from storyc.evaluate import entrants as entering
from storyc.evaluate.items import Test
from storyc.evaluate.methods import (
    BASELINES,
    EvaluatedCharacter,
    questions_in,
)
from storyc.evaluate.play_test import PlayTest
from storyc.evaluate.renaming import disguise_for
from storyc.evaluate.results import Evaluation
from storyc.evaluate.scoring import (
    TOP_K,
    EvaluationSetup,
    items_of,
    summed_up,
    with_keyless,
)
from storyc.evaluate.splits import LEARN_FRACTION, split
from storyc.inputs import learning_pairs
from storyc.learn.frontend import Inputs
from storyc.learn.keyless.learner import keyless_learner
from storyc.learn.origins import Origin, part_of
from storyc.learn.passes import run_passes
from storyc.learn.recall import lines_to_recall
from storyc.learning import Task, learn_cast
from storyc.llm import Chat, Server, together
from storyc.module.numbering import as_kept
from storyc.nlp.device import on_device
from storyc.nlp.similarity import Similarity
from storyc.progress import Progress, silent
from storyc.project import encoder_in_use
from storyc.review.ranking import Rank, top_rules
from storyc.review.replay import story_checker
from storyc.settings import Settings
from storyc.story import ReadOptions, find_character, read_story
from storyc.story.storyline import is_narrated
from storyc.workers import workers
from storyc_runtime import CheckerError, NoCheckerError
from storyc_runtime.recall import Memory, memory_beside

_LOG = logging.getLogger("storyc")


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
    tests: Sequence[str] = (),
    baselines: Sequence[str] = (),
    narrator: str = "",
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
    chosen = _tests(tests, server)
    if unknown := [each for each in baselines if each not in BASELINES]:
        raise StorycError(f"--baseline {unknown[0]}: give {', '.join(BASELINES)}.")
    aliases = aliases or {}
    story = read_story(stories, aliases, reading)
    given = entering.read_modules(modules, story, aliases)
    for path, _ in list(given.values())[:1]:
        story = as_kept(story, path.parent)
    wanted = [find_character(story, aliases.get(name, name)) for name in characters]
    names = entering.long_enough(story, list(dict.fromkeys(wanted or given)), warn)
    written = chosen_cast(story, (), aliases, read_profiles(profiles, reading), warn)
    splits = {name: split(story, name, sample, seed) for name in names}
    theirs = {name: entering.published_tree(published, name) for name in names}
    for name in (each for each in names if each in given):
        for doubt in entering.doubts(*given[name], splits[name]):
            warn(doubt)

    learning = learning_pairs(story, LEARN_FRACTION)
    narrator = narrator and find_character(story, aliases.get(narrator, narrator))
    settings = Settings(learn_fraction=LEARN_FRACTION, narrator=narrator)
    play_test = None
    if server:
        actor = Chat(server)
        judging = Chat(judge) if judge else actor
        play_test = PlayTest(actor, judging, disguise_for(story), best_of)
    # One who is evaluated alone borrows from the busiest of the others.
    circle = [*names, *(name for name in story.cast() if name not in names)]
    circle = circle[: max(len(names), 2)]
    trees = {name: given[name][1].evidenced_tree for name in circle if name in given}
    with on_device(device, here=cluster is None), workers(jobs, cluster):
        tagged = any(is_narrated(learning[name]) for name in circle)
        encoder = encoder_in_use() if tagged else None
        learner = keyless_learner(story, learning, progress, encoder)
        everyone = {
            name: Inputs(name, story, learning[name], learner, settings=settings)
            for name in circle
        }
        modelled = [x for x in trees if part_of(trees[x], Origin.MODEL).sections]
        missing = [x for x in circle if x in modelled or x not in trees]
        learned = learn_cast({x: Task(everyone[x]) for x in missing}, progress)
        keyless = {x: run_passes(learned[x].tree, everyone[x]) for x in missing}
        trees = keyless | trees
        entrants = [
            EvaluatedCharacter(
                splits[name],
                trees[name],
                _memory(everyone[name], given[name][0] if name in given else None),
                trees[circle[at - 1]] if len(circle) > 1 else None,
                written.get(name),
                theirs[name],
                play_test.actor if play_test else None,
                keyless[name] if name in modelled else None,
            )
            for at, name in enumerate(names)
        ]
        setup = EvaluationSetup(story, learner, top_k, rank, ablations, baselines)
        asking = filter(None, [*trees.values(), *theirs.values()])
        asks = Test.KEYLESS in chosen and any(map(questions_in, asking))
        similarity, found = Similarity(), Evaluation({}, 0)
        try:
            with story_checker(story, progress) if asks else nullcontext():
                if play_test and chosen != [Test.KEYLESS]:
                    items = items_of(chosen, play_test, story, entrants, sample, seed)
                    briefs = together(
                        partial(setup.briefs, each, items, similarity, play_test.judge)
                        for each in entrants
                    )
                    asked = dict(ChainMap(*briefs))
                    found = summed_up(play_test.play(asked, progress, warn), asked)
                if Test.KEYLESS in chosen:
                    found = with_keyless(found, setup, entrants, similarity, progress)
        except (NoCheckerError, CheckerError) as error:
            raise StorycError(str(error)) from error
    if not (found.rows() or found.items):
        raise StorycError(
            f"{Path(story.actions[0].file).name}: too few different lines to choose "
            "among. Add more of the story."
        )
    return found


def _tests(names: Sequence[str], server: Server | None) -> list[Test]:
    for name in names:
        if name not in list(Test):
            raise StorycError(f"--test {name}: give {', '.join(Test)}.")
        if name != Test.KEYLESS and not server:
            raise StorycError(f"--test {name}: needs a player. Add --model NAME.")
    return [test for test in Test if test in names or not names]


def _memory(inputs: Inputs, module: Path | None) -> Memory:
    if module:
        return memory_beside(str(module), expected=False)
    return Memory(lines_to_recall(inputs))
