"""States learned from first halves, and tested on second halves, through batch files.

Run `python -m tests.benchmarks.states_in_play WORK`, answer WORK/*/requests.jsonl, and
run it again, until it prints its table. The modules are keyless, with and without the
machine. Only scenes in some state are played, since elsewhere the prompts are the same.
"""

import sys
from collections import ChainMap
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path

from storyc import Server, Waiting
from storyc.compile import compile_story
from storyc.evaluate.items import Test, scene_items
from storyc.evaluate.methods import MODULE, Guide
from storyc.evaluate.play_test import PlayTest
from storyc.evaluate.renaming import disguise_for
from storyc.evaluate.scoring import summed_up
from storyc.evaluate.splits import LEARN_FRACTION, split
from storyc.evaluate.table import table
from storyc.learn.frontend import Inputs
from storyc.learn.llm.ledger import Candidate, Kind
from storyc.learn.llm.script import CharacterScript
from storyc.learn.llm.testing import ModelJudge
from storyc.learn.llm.wording import SOMETIMES
from storyc.learn.states.findings import Findings
from storyc.learn.states.learner import learn_states
from storyc.llm import Chat, together
from storyc.progress import silent
from storyc.review.evidenced import read_evidenced
from storyc.review.ranking import Rank
from storyc.review.timeline import moments_of
from storyc.settings import Settings
from storyc.story import read_story
from storyc_runtime import use
from storyc_runtime.checkers import exact_answer
from storyc_runtime.recall import memory_beside
from tests.benchmarks.stories import path_of
from tests.example import ROOT

CAST = {
    ROOT / "examples" / "night-ferry.txt": ("Mara", "Quill", "Tib"),
    path_of("poppin-party"): ("Arisa",),
    path_of("roselia"): ("Sayo",),
    path_of("afterglow"): ("Ran",),
}
HALF = Settings(learn_fraction=LEARN_FRACTION)


def followed(story, own, chat):
    """Return the machine, a checker for its questions, and the unseen lines' marks."""
    inputs = Inputs(own.name, story, own.learning, chat=chat, settings=HALF)
    learned, script = learn_states(inputs), CharacterScript(inputs)
    found, judge = Findings(**learned.memory), ModelJudge(chat, purpose="unseen-")
    print(own.name, *learned.notes, file=sys.stderr)
    later = [each.in_scene for each in story.actions[inputs.until :]]
    habits = [Candidate(kind=Kind.TRAIT, text=x.behaviour) for x in found.states]
    yes, *marks = together(
        [partial(judge.answers, later, list(found.yes))]
        + [
            partial(judge.marks, script, x, habits)
            for x in script.windows(script.unseen)
        ]
    )
    for question, keys in found.yes.items():
        earlier = (at for at in script.learning if script.keys[at] in keys)
        yes[question] |= {story.actions[at].in_scene for at in earlier}
    shows = {
        x.name: set().union(*(each[x.behaviour][0] for each in marks))
        for x in found.states
    }
    return learned.sections, lambda line, question: line in yes[question], shows


def guided(path, story, name, work, chat):
    """Return the briefs with and without the machine, and what each line showed."""
    own = split(story, name)
    sections, checker, shows = followed(story, own, chat)
    (compiled,) = compile_story([path], [name], work / "modules" / name, HALF)
    plain = read_evidenced(compiled.module).evidenced_tree
    tree = replace(plain, sections=(*plain.sections, *sections))
    with use(checker):
        states = [x.state for x in moments_of(tree, story, own.unseen, silent)]
    rows = [
        (name, state, now == state, pair.index in places)
        for state, places in shows.items()
        for pair, now in zip(own.unseen, states, strict=True)
    ]
    inside = {
        x.index for x, now in zip(own.unseen, states, strict=True) if now in shows
    }
    stated = replace(own, unseen=tuple(x for x in own.unseen if x.index in inside))
    items = [
        item
        for test in (Test.MID_SCENE, Test.COLD_OPEN)
        for item in scene_items(test, [stated], None, 0)
    ]
    scored = replace(own, scored=tuple(item.pair for item in items))
    memory = memory_beside(str(compiled.module), expected=False)
    guide = Guide(story, scored, None, Rank.USABILITY, exact_answer, memory)
    with use(checker):
        briefs = zip(items, guide.walked(tree), guide.walked(plain), strict=True)
    return {
        item: {MODULE: on, "no states": off, "unhedged": unhedged(on)}
        for item, on, off in briefs
    }, rows


def unhedged(brief):
    return brief._replace(now=[each.removeprefix(SOMETIMES) for each in brief.now])


def played(path, names, work, chat):
    story = read_story(path)
    briefs, rows = zip(
        *together(partial(guided, path, story, name, work, chat) for name in names),
        strict=True,
    )
    asked, player = dict(ChainMap(*briefs)), Chat(
        Server("capable", batch=work / path.stem)
    )
    test = PlayTest(player, player, disguise_for(story))
    return test.play(asked, silent, print), asked, [*chain(*rows)]


def shares(rows):
    """Say how often the behaviours show, in their states and outside them."""
    sides = ([row[3] for row in rows if row[2] is side] for side in (True, False))
    return " against ".join(f"{sum(each)} of {len(each)}" for each in sides)


if __name__ == "__main__":
    work = Path(sys.argv[1])
    chat = Chat(Server("capable", batch=work / "learn"))
    try:
        results = together(partial(played, *each, work, chat) for each in CAST.items())
    except Waiting:
        sys.exit(3)
    items, asked, rows = zip(*results, strict=True)
    rows = [*chain(*rows)]
    for key in dict.fromkeys(row[:2] for row in rows):
        print(*key, shares([row for row in rows if row[:2] == key]))
    print("All:", shares(rows))
    print(table(summed_up([*chain(*items)], dict(ChainMap(*reversed(asked))))))
