"""A model's arcs in three stories, and a judge's search of real prompts for leaks.

Run `python -m tests.benchmarks.arcs_with_model WORK`, answer WORK/*/requests.jsonl, and
run it again, until it prints its counts. A prompt is taken wherever a phase begins. As
a control, every third is also taken with the words of a phase that is yet to come.
The critics have a control too: they are shown every other arc told backwards.
"""

import json
import random
import runpy
import sys
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from types import SimpleNamespace

from storyc import Server, Waiting, compile_story, read_story
from storyc.learn.arcs.arcs import arcs_in
from storyc.learn.arcs.drafts import approved, drafts_from, reconciled
from storyc.learn.arcs.reading import STREAMS, notes_on, part_of
from storyc.learn.frontend import Inputs
from storyc.learn.origins import Origin
from storyc.learn.registry import FRONT_ENDS
from storyc.llm import Chat, Prompt, together
from storyc.llm.prompts import quoted
from storyc.llm.schemas import checked, fields, listed, words
from storyc.review.evidenced import read_evidenced
from storyc.settings import Settings
from storyc_runtime import guide
from tests.benchmarks.dialogues import TUNING
from tests.benchmarks.stories import BENCHMARK
from tests.example import SCRIPT

ROUTES = {"cooperation": 1, "rivalry": 0}, {"cooperation": 0, "rivalry": 1}
STORIES = {
    "example": (SCRIPT, ("Quill", "Odo"), "", [{}]),
    "somnova": (TUNING["somnova"].files[0], ("Roman", "Eris"), "Roman", ROUTES),
    "atla": (BENCHMARK / "storylines" / "atla.json", ("Zuko",), "", [{}]),
}
LEAKS = fields(leaks=listed(fields(words=words(400), gives_away=words(240)), 5))
JUDGE = """You look for spoilers in an actor's prompt, given notes on the whole story.
A leak is anything in the prompt that tells or hints at an event, a feeling or a change
that comes only after the prompt's chapter, or only on another route. What that chapter
or an earlier one shows is no leak. Judge each prompt by itself. Copy each leak's words
exactly, and say what they give away. The list may be empty.
Reply with JSON of this shape: {shape}

{notes}"""


def on_route(conditions, variables):
    return all(test.holds_for(variables) for test in conditions)


def trials(path, inputs, routes):
    """Yield where each prompt is taken, the prompt, and the words planted in it."""
    module, rng = SimpleNamespace(**runpy.run_path(str(path))), random.Random(0)
    phases = [x for arc in arcs_in(read_evidenced(path).character) for x in arc.phases]
    numbers = inputs.story.chapters()
    starts = dict.fromkeys((x.first, x.conditions) for x in phases)
    for count, (chapter, route) in enumerate(starts):
        values = next(each for each in routes if on_route(route, each))
        own = [x for x in phases if on_route(x.conditions, values)]
        now = [x.description for x in own if x.covers(chapter)]
        later = [x.description for x in own if x.first > chapter]
        pairs = [x for x in inputs.pairs if numbers[x.action.chapter] == chapter]
        where = f"Chapter {chapter} {' and '.join(map(str, route))}".strip()
        for planted in ["", *rng.sample(later, bool(later and count % 3 == 0))]:
            scene = rng.choice(pairs or inputs.pairs[:1]).scene_text
            turn = {"chapter": chapter, "variables": values}
            given = guide(module, scene, checker=lambda *_: None, **turn)
            text = given.messages[0]["content"]
            assert {x.description for x in phases if x.description in text} == {*now}
            yield where, text.replace(now[0], planted or now[0]), planted


def backwards(draft):
    labels = reversed([each.label for each in draft.stretches])
    told = (replace(x, label=y) for x, y in zip(draft.stretches, labels, strict=True))
    return replace(draft, stretches=tuple(told))


def critics_tried(inputs, chat):
    part = part_of(inputs)
    notes = notes_on(part, inputs, chat)
    streams = ([x for x in notes if x.stream == each] for each in STREAMS)
    drafts = [x for each in streams for x in drafts_from(each, inputs, chat)]
    kept = reconciled(drafts, inputs.name, chat)
    kept[::2] = false = [backwards(each) for each in kept[::2]]
    passed = approved(kept, part, inputs.name, chat)
    return Counter(backwards=len(false), approved=len({*false} & {*passed}))


def judged(name, work):
    file, cast, narrator, routes = STORIES[name]
    settings = Settings(arcs=True, narrator=narrator, model="capable")
    server, out = Server("capable", batch=work / name), work / name / "modules"
    compiled = compile_story([file], cast, out, settings, server=server)
    story, chat, asked, trying = read_story(file), Chat(server), [], []
    for who, result in zip(cast, compiled, strict=True):
        inputs = Inputs(who, story, story.pairs_for(who), settings=settings)
        notes = notes_on(part_of(inputs), inputs, chat)
        trying.append(partial(critics_tried, inputs, chat))
        rows = (
            f"Chapter {x.line.reach.chapter} {x.line.route}: {quoted(x.text)}"
            for x in sorted(notes, key=lambda x: x.line.index)
        )
        system = JUDGE.format(shape=json.dumps(LEAKS), notes="\n".join(rows))
        for where, text, planted in trials(result.module, inputs, routes):
            user = f"{where}. The prompt: {quoted(text)}"
            asked.append((Prompt(system, user, LEAKS, 800, kind="leaks"), planted))
    replies = chat.ask_all((prompt for prompt, _ in asked), partial(checked, LEAKS))
    counts = Counter()
    for each in together(trying):
        counts.update(each)
    for (prompt, planted), reply in zip(asked, replies, strict=True):
        if planted:
            caught = any(x["words"][:30] in planted for x in reply["leaks"])
            counts.update({"planted": 1, "planted and found": caught})
        else:
            counts.update({"prompts": 1, "with a leak": bool(reply["leaks"])})
            for leak in reply["leaks"]:
                print(name, prompt.user.partition(".")[0], leak)
    print(name, dict(counts))


if __name__ == "__main__":
    # The model's rules have a benchmark of their own.
    FRONT_ENDS[:] = [each for each in FRONT_ENDS if each.origin != Origin.MODEL]
    work, *names = sys.argv[1:]
    with suppress(Waiting):
        together(partial(judged, name, Path(work)) for name in names or STORIES)
        sys.exit()
    sys.exit(3)
