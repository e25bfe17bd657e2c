"""Learning with a model: how rules hold on second halves, and what they cost.

`python -m tests.benchmarks.learning apart WORK` shares WORK with `playing --learn`.
Answer WORK/batches/*-learn/requests.jsonl and run it again, until it prints figures.
"""

import json
import re
import sys
from functools import partial
from pathlib import Path
from statistics import median

from storyc import Waiting
from storyc.learn.frontend import Holdout
from storyc.llm import together
from storyc.review.ranking import on_a_subject
from storyc.tree import rules_of
from tests.benchmarks.dialogues import GROUPS
from tests.benchmarks.playing import compiled


def summed(pattern, results):
    found = re.findall(pattern, " ".join(n for each in results for n in each.notes))
    return [sum(int(each[side]) for each in found) for side in (0, 1)]


def instructions(result):
    return [
        rule
        for rule in rules_of(result.character)
        if rule.gated
        and not on_a_subject(rule)
        and not rule.statement.text.startswith("Now and then")
    ]


def figures(results):
    held = sum((each.holdout for each in results), Holdout())
    rules = [rule for each in results for rule in instructions(each)]
    return {
        "rules of each": {x.character.name: len(instructions(x)) for x in results},
        "median": median(len(instructions(each)) for each in results),
        "nested": sum(len(rule.path) > 1 for rule in rules),
        "in False arms": sum(not rule.path[-1][1] for rule in rules),
        "on later scenes": held.in_words,
        "scenes with a firing": summed(r"In (\d+) of (\d+) later scenes", results),
        "decoys rejected": summed(r"rejected (\d+) of (\d+) decoys", results),
    }


if __name__ == "__main__":
    stories, work = GROUPS[sys.argv[1]].items(), Path(sys.argv[2])
    try:
        found = together(partial(compiled, *each, work, True) for each in stories)
    except Waiting:
        sys.exit(f"Requests wait in {work / 'batches'}.")
    print(json.dumps(figures([each for story in found for each in story]), indent=2))
