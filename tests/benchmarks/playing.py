"""`storyc eval --model` on the benchmark, beside a check of the judge itself.

It runs as `python -m tests.benchmarks.playing`. BENCHMARK_MODEL names the player, and
BENCHMARK_JUDGE another judge. The server is OPENAI_BASE_URL. With no options it plays
every later scene of all 45 characters.
"""

import argparse
import json
import os
import random
import sys
import tempfile
from collections import Counter
from dataclasses import replace

from storyc import Server, StorycError
from storyc.evaluate.evaluating import evaluate_story
from storyc.evaluate.renaming import swapped
from storyc.evaluate.results import Evaluation
from storyc.evaluate.showing import table
from storyc.evaluate.splits import split
from storyc.models import roleplay
from storyc.models.chat import Chat
from tests.benchmarks.evaluation import profile_of
from tests.benchmarks.stories import path_of, scored_cast, storyline


def judge_check(judge, cast, sample):
    """Offer the judge each true action, and one of another's from the first half."""
    cases = {"the true action": [], "an unrelated action": []}
    for story, names in cast.items():
        for name in names:
            halves = split(storyline(story), name, sample)
            earlier = storyline(story).actions[: halves.unseen[0].index]
            others = [a for a in earlier if a.performers and name not in a.performers]
            for pair in halves.scored:
                other = random.Random(pair.index).choice(others)
                real = pair.action.in_scene
                unrelated = swapped(other.in_scene, other.performers[0], name)
                offers = real, unrelated
                for prompts, offer in zip(cases.values(), offers, strict=True):
                    prompts.append(roleplay.judging_prompt(name, real, offer))
    verdicts = {kind: roleplay.judge(Chat(judge), each) for kind, each in cases.items()}
    return {
        kind: {"score": roleplay.mean_score(each), **Counter(each)}
        for kind, each in verdicts.items()
    }


def played(player, judge, cast, sample, best_of):
    characters, scenes, unreadable = {}, 0, Counter()
    for story, names in cast.items():
        with tempfile.TemporaryDirectory() as folder:
            result = evaluate_story(
                path_of(story),
                characters=names,
                profiles=[profile_of(story, name, folder) for name in names],
                sample=sample,
                server=player,
                judge=judge,
                best_of=best_of,
            )
        characters |= {f"{story}/{n}": each for n, each in result.characters.items()}
        scenes += result.scenes
        unreadable.update(result.unreadable)
    return Evaluation(characters, scenes, unreadable)


def cast_options(parser):
    """Parse the command line, and return its options with the cast that they choose."""
    parser.add_argument("--story", choices=scored_cast())
    parser.add_argument("--character", action="append", help="repeat it for more")
    parser.add_argument("--sample", type=int, help="scenes a character")
    options = parser.parse_args()
    cast = {
        story: wanted
        for story, names in scored_cast().items()
        if options.story in (None, story)
        if (wanted := [n for n in names if n in (options.character or names)])
    }
    if not cast:
        parser.error("name characters of the benchmark's cast.json")
    return options, cast


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--best-of", type=int, default=1)
    parser.add_argument("--concurrency", type=int, default=Server.concurrency)
    parser.add_argument("--judge-only", action="store_true")
    options, cast = cast_options(parser)
    if not os.environ.get("BENCHMARK_MODEL"):
        parser.error("set BENCHMARK_MODEL to the model that plays")
    player = Server(
        os.environ["BENCHMARK_MODEL"], concurrency=options.concurrency, timeout=600
    )
    judge = replace(player, model=os.environ.get("BENCHMARK_JUDGE", player.model))
    print(json.dumps(judge_check(judge, cast, options.sample), indent=2), flush=True)
    if not options.judge_only:
        print(table(played(player, judge, cast, options.sample, options.best_of)))


if __name__ == "__main__":
    try:
        main()
    except StorycError as error:
        sys.exit(str(error))
