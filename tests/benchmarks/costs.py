"""One character of 78 pairs, learned by a model: the cost, growth, and true rules kept.

`python -m tests.benchmarks.costs WORK`. Answer WORK/batches/*/requests.jsonl and run it
again, until it prints figures. Use an empty STORYC_CACHE: cached replies are free.
"""

import json
import shutil
import sys
from dataclasses import asdict, replace
from pathlib import Path

from storyc import Server, Settings, Waiting, compile_story
from storyc.compile import estimate_story
from storyc.learn.frontend import Inputs
from storyc.learn.llm.deciding import decide
from storyc.learn.llm.evidence import answer, questions_of, try_rules
from storyc.learn.llm.ledger import Candidate, Gate, Kind, Ledger
from storyc.learn.llm.script import CharacterScript
from storyc.learn.llm.testing import ModelJudge
from storyc.llm import Chat, together
from storyc.tree import Exchange, rules_of
from tests.benchmarks.playing import MODEL
from tests.benchmarks.stories import labels, storyline

STORY, NAME, PAIRS = "roselia", "Sayo", 78


def first_part(work, pairs):
    """Write the story up to one of the character's lines."""
    story = storyline(STORY)
    actions = story.actions[: story.pairs_for(NAME)[pairs - 1].index + 1]
    chapters = {}
    for each in actions:
        row = {"action": each.in_scene, "characters": list(each.performers)}
        chapters.setdefault(each.chapter, []).append(row)
    (work / "story.json").write_text(json.dumps(chapters))
    return work / "story.json"


def compiled(work, pairs, out):
    path, settings = first_part(work, pairs), Settings(model=MODEL)
    (guess,) = estimate_story(path, [NAME], settings, out=out)
    server = Server(MODEL, batch=work / "batches" / out.name)
    (result,) = compile_story(path, [NAME], out, server=server)
    rules = (x for x in rules_of(result.character) if x.gated or not x.path)
    said = {x for x in rules if not isinstance(x.statement, Exchange)}
    return {"estimate": asdict(guess), "cost": asdict(result.usage)}, said


def growth(work):
    for out in "first", "grown":
        shutil.rmtree(work / out, ignore_errors=True)
    first, before = compiled(work, PAIRS, work / "first")
    shutil.copytree(work / "first", work / "grown")
    grown, after = compiled(work, round(PAIRS * 1.05), work / "grown")
    return {"first": first, "grown": grown, "stand": [len(before & after), len(before)]}


def true_rules(work):
    """Put the labelled candidates through the test, as if a reading had given them."""
    story = storyline(STORY)
    inputs = Inputs(NAME, story, story.pairs_for(NAME)[:PAIRS])
    script = CharacterScript(replace(inputs, settings=Settings(learn_fraction=0.5)))
    rules = [
        Candidate(
            kind=Kind.RULE,
            text=row["statement"],
            gates=[Gate(question=row["question"], clause=row["question"])],
        )
        for row in labels("candidates")
    ]
    ledger = Ledger(readings=[script.keys_of(script.learning)], candidates=rules)
    judge = ModelJudge(Chat(Server(MODEL, batch=work / "batches" / "candidates")))
    answer(judge, script, ledger, script.learning, questions_of(script, rules))
    try_rules(judge, script, ledger, rules, script.learning)
    decide(script, ledger)
    return [f"{each.fate}: {each.text} {each.why}" for each in rules]


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    folder.mkdir(parents=True, exist_ok=True)
    try:
        found = together([lambda: growth(folder), lambda: true_rules(folder)])
    except Waiting:
        sys.exit(f"Requests wait in {folder / 'batches'}.")
    print(json.dumps(found, indent=2))
