"""Written machines against their true tables, and moods against shuffled stories.

For ChatChecker, run `python -m tests.benchmarks.states WORK`, answer
WORK/requests.jsonl, and run it again, until it prints its figures.
"""

import json
import logging
import random
import runpy
import sys
from dataclasses import replace
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace

from storyc import Server
from storyc.compile import compile_story
from storyc.inputs import learning_pairs
from storyc.learn.frontend import Inputs
from storyc.learn.keyless.learner import keyless_learner
from storyc.learn.states.learner import learn_states
from storyc.llm import Chat
from storyc.nlp.checker import LocalChecker
from storyc.settings import Settings
from storyc.story.storyline import Storyline
from storyc.tree import UNACTIVATED
from storyc_runtime import advance
from tests.benchmarks.checkers_in_play import through
from tests.benchmarks.stories import scored_cast, storyline
from tests.benchmarks.worlds import WORLDS

PATHS_A_STATE = 100
LENGTHS = range(1, 11)
SHUFFLES = 5


def paths_in(world, rng):
    """Return random paths from the start, as many ending in each state."""
    found = {state: [] for state in world.table}
    while any(len(each) < PATHS_A_STATE for each in found.values()):
        path = rng.choices(list(world.wordings), k=rng.choice(LENGTHS))
        state = next(iter(world.table))
        for action in path:
            state = world.table[state].get(action, state)
        if len(found[state]) < PATHS_A_STATE:
            found[state].append(path)
    return [(path, state) for state, paths in found.items() for path in paths]


def module_of(world):
    with TemporaryDirectory() as folder:
        profile = Path(folder, "profile.md")
        profile.write_text(world.profile, encoding="utf-8")
        settings = Settings(states=True)
        (compiled,) = compile_story([], out=folder, settings=settings, profiles=profile)
        return SimpleNamespace(**runpy.run_path(str(compiled.module)))


def world_scores(world, checker):
    module, rng = module_of(world), random.Random(0)
    paths, start = paths_in(world, rng), next(iter(world.table))
    # Each question is about the action alone, so a step need be taken only once.
    steps = {
        (state, line): advance(module, state, line, checker=checker)
        for state in (UNACTIVATED, *world.table)
        for lines in (*world.wordings.values(), world.bystanders)
        for line in lines
    }

    def right(word, begin=start):
        count = 0
        for path, wanted in paths:
            state = begin
            for action in path:
                state = steps[state, word(world.wordings[action])].state
            # Nothing has concerned the character yet, and the guidance is the start's.
            count += (start if state == UNACTIVATED else state) == wanted
        return count / len(paths)

    def misread(line, action=None):
        return any(
            steps[state, line].state != moves.get(action, state)
            for state, moves in world.table.items()
        )

    others = [(x, a) for a, lines in world.wordings.items() for x in lines[1:]]
    return {
        "paths": len(paths),
        "plain": right(lambda lines: lines[0]),
        "plain, from unactivated": right(lambda lines: lines[0], UNACTIVATED),
        "other wordings": right(lambda lines: rng.choice(lines[1:])),
        "other wordings tried": len(others),
        "misread": [line for line, action in others if misread(line, action)],
        "bystanders' lines": len(world.bystanders),
        "wrongly heeded": [line for line in world.bystanders if misread(line)],
        "unanswered": sum(bool(step.failure) for step in steps.values()),
    }


def tables(checker):
    return {name: world_scores(world, checker) for name, world in WORLDS.items()}


def moods(stories=None, shuffles=SHUFFLES):
    kept, tried, in_shuffled = {}, 0, 0
    for title in stories or scored_cast():
        story = storyline(title)
        keyless = keyless_learner(story, learning_pairs(story, 1))
        for seed in (None, *range(shuffles)):
            told = story if seed is None else shuffled(story, seed)
            for name in scored_cast()[title]:
                lesson = learn_states(Inputs(name, told, told.pairs_for(name), keyless))
                tried += seed is None
                in_shuffled += bool(lesson.sections) and seed is not None
                if lesson.sections and seed is None:
                    kept[name] = lesson.notes[0]
    return {
        "characters": tried,
        "with a machine": len(kept),
        "shuffled trials": tried * shuffles,
        "with a machine, shuffled": in_shuffled,
        "machines": kept,
    }


def shuffled(story, seed):
    actions = random.Random(seed).sample(story.actions, len(story.actions))
    return Storyline(tuple(replace(each, back=1) for each in actions))


def measure():
    return {**tables(cache(LocalChecker())), "moods": moods()}


if __name__ == "__main__":
    logging.getLogger("storyc_runtime").setLevel(logging.ERROR)
    scores = tables(through(Chat(Server("capable", batch=Path(sys.argv[1])))))
    if any(each["unanswered"] for each in scores.values()):
        sys.exit(3)
    print(json.dumps(scores, indent=2))
