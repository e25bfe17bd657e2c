"""Codifying profiles and evolving one, through batch files.

Run `python -m tests.benchmarks.profiles_with_model WORK [CARD...]`, answer
WORK/*/requests.jsonl, and run it again, until it exits with 0. Keep apart those who
write, test, grade and play, and give each kind of "play-" request its own player.
"""

import json
import sys
from collections import Counter
from dataclasses import replace
from functools import partial
from pathlib import Path

from storyc import Server, Waiting, compile_story, evolve_module
from storyc.evaluate.items import Test, scene_items
from storyc.evaluate.methods import MODULE, Guide, questions_in
from storyc.evaluate.play_test import PlayTest
from storyc.evaluate.renaming import disguise_for
from storyc.evaluate.scoring import summed_up
from storyc.evaluate.splits import split
from storyc.evaluate.table import table
from storyc.learn.llm.testing import ModelJudge
from storyc.learn.profile.sentences import sentences_of
from storyc.llm import Chat, Prompt, together
from storyc.llm.prompts import quoted
from storyc.llm.schemas import FLAG, NUMBER, checked, fields, listed, words
from storyc.module.parse import parse
from storyc.progress import silent
from storyc.review.ranking import Rank
from storyc.story import ReadOptions, read_story
from storyc.story.readers.profiles import read_profile
from storyc.tree import Exchange, rules_of

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
STORY = EXAMPLES / "night-ferry.txt"
GRADES = fields(
    sentences=listed(fields(n=NUMBER, landed=FLAG, condition=FLAG), 100),
    invented=listed(NUMBER, 100),
    faults=words(600),
)
GRADING = (
    "You grade rules against the profile that they were made from. For each sentence, "
    '"landed" is whether the rules say all of it, and "condition" whether they give it '
    "under just the conditions and odds that it states, or none if it states none. "
    '"invented" numbers each rule that holds a fact, a condition or odds that the '
    f"profile does not. Reply with JSON of this schema: {json.dumps(GRADES)}"
)


def tree_in(module):
    return parse(module.read_bytes(), str(module))


def graded(chat, source, module):
    profile = read_profile(source, ReadOptions())
    groups = sentences_of(profile.paragraphs, profile.name)
    sentences = [quoted(each.written) for group in groups for each in group]
    rules = [
        "".join(f"{quoted(x.text)} {'Yes' if yes else 'No'}: " for x, yes in rule.path)
        + quoted(rule.statement.text)
        for rule in rules_of(tree_in(module))
        if (rule.gated or not rule.path) and not isinstance(rule.statement, Exchange)
    ]
    shown = "\n\n".join(
        "\n".join([title, *(f"{n}. {row}" for n, row in enumerate(rows, start=1))])
        for title, rows in ((f"{profile.name}:", sentences), ("Rules:", rules))
    )
    prompt = Prompt(GRADING, shown, GRADES, 2000, kind="grade")
    reply = chat.ask(prompt, partial(checked, GRADES))
    counts = Counter(sentences=len(sentences), rules=len(rules))
    for grade in reply["sentences"]:
        counts.update(landed=int(grade["landed"]), condition=int(grade["condition"]))
    print(module, {**counts, "invented": len(reply["invented"])}, reply["faults"])


def codified(work, grader, source):
    server = Server("capable", batch=work / source.stem)
    compile_story([], out=work / source.stem, server=server, profiles=[source])
    (module,) = (work / source.stem).glob("character_*.py")
    jobs = [partial(graded, grader, source, module)]
    together(jobs + [partial(evolved, work, module)] * (source.name == "mara.md"))


def evolved(work, module):
    """Evolve on the first half of the character's scenes, and play the second."""
    story, before = read_story(STORY), tree_in(module)
    own = split(story, before.name)
    server = Server("capable", batch=work / "evolve")
    scenes = sum(bool(pair.scene) for pair in own.learning)
    done = evolve_module(module, STORY, server, work / "versions", scenes=scenes)
    print(dict(done.fates), *(each.rule for each in done.versions), sep="\n")
    trees = {MODULE: tree_in(done.versions[-1].module), "before": before}

    tests = Test.MID_SCENE, Test.COLD_OPEN
    items = [item for test in tests for item in scene_items(test, [own], None, 0)]
    chat = Chat(Server("capable", batch=work / "play"))
    yes = ModelJudge(chat).answers(
        [item.pair.scene_text for item in items],
        [question for tree in trees.values() for question in questions_in(tree)],
    )
    scored = replace(own, scored=tuple(item.pair for item in items))
    guide = Guide(story, scored, None, Rank.USABILITY, lambda x, q: x in yes[q])
    briefs = {method: guide.walked(tree) for method, tree in trees.items()}
    asked = {
        item: {method: each[at] for method, each in briefs.items()}
        for at, item in enumerate(items)
    }
    played = PlayTest(chat, chat, disguise_for(story)).play(asked, silent, print)
    print("`module` is the last version:", table(summed_up(played, asked)))


if __name__ == "__main__":
    work, *cards = map(Path, sys.argv[1:])
    sources = [EXAMPLES / "mara.md", EXAMPLES / "odo.md", *cards]
    grader = Chat(Server("capable", batch=work / "grades"))
    try:
        together(partial(codified, work, grader, source) for source in sources)
    except Waiting:
        sys.exit(3)
