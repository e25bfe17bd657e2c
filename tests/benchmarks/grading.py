"""A model reads a script, and grades the statements learned from it, blind.

`python -m tests.benchmarks.grading apart WORK` grades the modules that
`tests.benchmarks.playing` left in WORK/modules, through batch files.
"""

import random
import sys
from collections import Counter
from functools import partial
from pathlib import Path

from storyc import Server, read_story
from storyc.evaluate.renaming import disguise_for
from storyc.llm import Chat, Prompt, together
from storyc.llm.prompts import quoted
from storyc.review.evidenced import read_evidenced
from storyc.tree import Exchange, rules_of
from tests.benchmarks.dialogues import GROUPS

GRADES = ("useful", "trivial", "silly", "false")
SYSTEM = """You grade statements about the characters of a script, for a writer \
who wants a model to play them. Grade each on its own, by the script alone:
useful: true, and it would help to play the character or to answer a player.
trivial: true, but of no help.
silly: no writer would put it in a character's notes.
false: the script goes against it, or does not bear it out.
Reply with JSON alone: an object from each statement's number to its grade."""


def statements_in(folder):
    for path in sorted(folder.glob("character_*.py")):
        for rule in rules_of(read_evidenced(path).character):
            if (rule.gated or not rule.path) and not isinstance(
                rule.statement, Exchange
            ):
                asked = [
                    f"{guard.text} {'Yes' if answer else 'No'}."
                    for guard, answer in rule.path
                    if not guard.text.endswith("” come up?")
                ]
                yield " ".join([*asked, rule.statement.text])


def graded(story, folder, batch):
    said = list(statements_in(folder))
    random.Random(0).shuffle(said)
    names = [read_evidenced(p).character.name for p in folder.glob("character_*.py")]
    halves = (story.pairs_for(name) for name in names)
    last = max(pairs[len(pairs) // 2].index for pairs in halves)
    lines = [quoted(each.in_scene) for each in story.actions[:last]]
    listed = [f"{number}. {quoted(text)}" for number, text in enumerate(said, 1)]
    user = disguise_for(story)("\n".join([*lines, "", "Statements:", *listed]))

    def read(reply):
        grades = [reply.get(str(number + 1)) for number in range(len(said))]
        if not all(grade in GRADES for grade in grades):
            raise ValueError("each statement needs one of the four grades")
        return list(zip(grades, said, strict=True))

    prompt = Prompt(SYSTEM, user, {"type": "object"}, 10 * len(said), kind="grade")
    return Chat(Server("capable", batch=batch)).ask(prompt, read) if said else []


if __name__ == "__main__":
    group, work = GROUPS[sys.argv[1]], Path(sys.argv[2])
    found = together(
        partial(
            graded,
            read_story(story.files, story.aliases),
            work / "modules" / name,
            work / "batches" / f"{name}-grade",
        )
        for name, story in group.items()
    )
    every = [each for story in found for each in story]
    for grade, text in sorted(each for each in every if each[0] != "useful"):
        print(grade, text)
    print(Counter(grade for grade, _ in every))
