"""The play test of one tree under each checker, through batch files.

Run `python -m tests.benchmarks.checkers_in_play WORK`, answer WORK/*/requests.jsonl,
and run it again, until it prints its tables. The trees are the example's recorded
modules, which read the scored scenes, and a story's published trees, which did not.
"""

import json
import sys
from collections import ChainMap
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from storyc import Server, Waiting
from storyc.clauses import restated
from storyc.evaluate.items import Test, scene_items
from storyc.evaluate.methods import MODULE, Guide
from storyc.evaluate.play_test import PlayTest
from storyc.evaluate.published import read_published
from storyc.evaluate.renaming import disguise_for
from storyc.evaluate.scoring import summed_up
from storyc.evaluate.splits import split
from storyc.evaluate.table import table
from storyc.llm import Chat, Prompt, together
from storyc.nlp.checker import LocalChecker
from storyc.progress import silent
from storyc.review.evidenced import read_evidenced
from storyc.review.ranking import Rank
from storyc.story import read_story
from storyc.tree import Branch, Character, Section, mapped, rules_of
from storyc_runtime import ChatChecker, CheckerError
from storyc_runtime.checkers import exact_answer
from tests.benchmarks.stories import BENCHMARK, storyline
from tests.example import GENERATED, SCRIPT

SCENES = 7


def example():
    paths = GENERATED.glob("character_*.py")
    trees = [read_evidenced(path).evidenced_tree for path in sorted(paths)]
    story = read_story(SCRIPT)
    return story, [tree for tree in trees if story.cast()[tree.name] >= 80]


def with_none_arm(node):
    """Say all that lies under a question as conditionals, as a compiled module does."""
    if not isinstance(node, Branch):
        return node
    rules = rules_of(Character("", (Section("", (node,)),)))
    sure = [rule for rule in rules if all(answer for _, answer in rule.path)]
    return replace(node, unknown=tuple(restated(x.path, x.statement) for x in sure))


def published():
    paths = sorted((BENCHMARK / "published-trees" / "afterglow").glob("*.json"))
    return storyline("afterglow"), [
        replace(tree, sections=tuple(mapped(x, with_none_arm) for x in tree.sections))
        for tree in map(read_published, paths)
    ]


def through(chat):
    """Return a ChatChecker whose requests go to the batch files."""

    def transport(url, body, headers, timeout):
        system, user = (each["content"] for each in json.loads(body)["messages"])
        text = chat.ask(Prompt(system, user, None, 2000, kind="check"), str)
        return 200, json.dumps({"choices": [{"message": {"content": text}}]}).encode()

    return ChatChecker("http://batch", "capable", transport=transport)


def by_levels(guide, tree, chat):
    """Return the guidance, with each level's open questions asked in one batch."""
    known, checker = {}, through(chat)

    def answer(scene, question):
        exact = exact_answer(scene, question)
        if exact is None and (scene, question) not in known:
            unasked.setdefault(scene, []).append(question)
        return known.get((scene, question), False) if exact is None else exact

    def settle(scene, questions):
        try:
            answers = checker.batch(scene, questions)
        except CheckerError as error:
            raise error.__cause__ or error from None
        known.update({(scene, q): a for q, a in zip(questions, answers, strict=True)})

    while True:
        unasked = {}
        found = replace(guide, checker=answer, _answers={}).walked(tree)
        if not unasked:
            return found
        together(partial(settle, *each) for each in unasked.items())


def briefs_of(story, tree, own, items, chat, local):
    items = [item for item in items if item.name == tree.name]
    scored = replace(own, scored=tuple(item.pair for item in items))
    guide = partial(Guide, story, scored, None, Rank.USABILITY)
    methods = {
        MODULE: guide(exact_answer).walked(tree),
        "local checker": guide(local).walked(tree),
        "ChatChecker": by_levels(guide(), tree, chat),
    }
    return {
        item: {method: briefs[at] for method, briefs in methods.items()}
        for at, item in enumerate(items)
    }


def played(story, trees, folder):
    chat, load = Chat(Server("capable", batch=folder)), cache(LocalChecker)
    kept = folder.with_suffix(".json")
    answers = json.loads(kept.read_text()) if kept.exists() else {}

    def local(scene, question):
        if (exact := exact_answer(scene, question)) is not None:
            return exact
        if (key := f"{scene}\n{question}") not in answers:
            answers[key] = load()(scene, question)
            kept.write_text(json.dumps(answers))
        return answers[key]

    splits = [split(story, tree.name, None, 0) for tree in trees]
    tests = Test.MID_SCENE, Test.COLD_OPEN
    items = [item for test in tests for item in scene_items(test, splits, SCENES, 0)]
    briefs = together(
        partial(briefs_of, story, tree, own, items, chat, local)
        for tree, own in zip(trees, splits, strict=True)
    )
    asked = dict(ChainMap(*briefs))
    test = PlayTest(chat, chat, disguise_for(story))
    return test.play(asked, silent, print), asked


if __name__ == "__main__":
    groups = {}
    for source in example, published:
        with suppress(Waiting):
            groups[source.__name__] = played(
                *source(), Path(sys.argv[1], source.__name__)
            )
    if len(groups) < 2:
        sys.exit(3)
    items, asked = zip(*groups.values(), strict=True)
    groups["both"] = items[0] + items[1], asked[0] | asked[1]
    for name, group in groups.items():
        print(f"{name}, where `module` has no checker:", table(summed_up(*group)), "\n")
