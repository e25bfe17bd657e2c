"""The play test, pooled over a group of stories, through batch files.

`python -m tests.benchmarks.playing apart WORK` compiles the first halves into
WORK/modules and evaluates them. Answer WORK/batches/*/requests.jsonl and run it again,
until it prints the table. With --learn, a model learns the characters too.
"""

import argparse
import sys
from dataclasses import replace
from pathlib import Path

from storyc import Server, Settings, Waiting, compile_story, evaluate_story
from storyc.evaluate.results import Evaluation
from storyc.evaluate.table import table
from tests.benchmarks.dialogues import GROUPS
from tests.benchmarks.stories import BENCHMARK

MODEL = "capable"


def quiet(note):
    pass


def compiled(name, story, work, learn):
    out = work / "modules" / name
    server = Server(MODEL, batch=work / "batches" / f"{name}-learn") if learn else None
    settings = Settings(learn_fraction=0.5, narrator=story.narrator)
    common = {"aliases": story.aliases, "warn": quiet, "server": server, "fresh": True}
    return compile_story(story.files, story.cast, out, settings, **common)


def played(name, story, work, options):
    published = BENCHMARK / "published-trees" / name
    return evaluate_story(
        story.files,
        [each.module for each in compiled(name, story, work, options.learn)],
        aliases=story.aliases,
        narrator=story.narrator,
        published=published if published.exists() else None,
        server=Server(MODEL, batch=work / "batches" / name),
        tests=options.test or ["mid-scene", "cold-open", "canon"],
        baselines=options.baseline or ["random exchanges"],
        sample=options.sample,
        warn=quiet,
    )


def pooled(group, work, options):
    """Return one evaluation of all the stories, or None while requests wait."""
    items, waiting = [], False
    for name, story in GROUPS[group].items():
        try:
            found = played(name, story, work, options).items
            items += [replace(x, character=f"{name}/{x.character}") for x in found]
        except Waiting as error:
            waiting = True
            print(str(error).partition(". ")[0], file=sys.stderr)
    everyone = {item.character: {} for item in items}
    return None if waiting else Evaluation(everyone, len(items), items=items)


def arguments():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("group", choices=GROUPS)
    parser.add_argument("work", type=Path)
    parser.add_argument("--learn", action="store_true")
    parser.add_argument("--sample", type=int, default=10)
    parser.add_argument("--test", action="append")
    parser.add_argument("--baseline", action="append")
    return parser.parse_args()


if __name__ == "__main__":
    options = arguments()
    evaluation = pooled(options.group, options.work, options)
    print(table(evaluation)) if evaluation else sys.exit(3)
