"""States that a model draws: recorded runs on the example, and scripted faults."""

import json
import random
import re
from dataclasses import replace
from types import SimpleNamespace

import pytest

from storyc import Server
from storyc.learn.frontend import Inputs
from storyc.learn.origins import Origin
from storyc.learn.states.learner import learn_states
from storyc.llm import Chat
from storyc.module.branches.learned import joined_sidecar
from storyc.module.emit import emit
from storyc.module.sidecar import Sidecar
from storyc.settings import Settings
from storyc.story import ReadOptions, read_story
from storyc.story.readers.profiles import read_profile
from storyc.story.storyline import Action, Storyline
from storyc.tree import Character, rules_in
from storyc_runtime import FixedAnswers, advance, guide
from tests.chat_server import fresh_replies, scripted_server  # noqa: F401
from tests.example import ROOT, SCRIPT
from tests.stateful import loaded

RECORDED = ROOT / "tests" / "recorded" / "states" / "replies.jsonl"


@pytest.fixture
def recorded(tmp_path):
    replies = tmp_path / "replies.jsonl"
    replies.write_bytes(RECORDED.read_bytes())
    return Chat(Server("capable", batch=tmp_path))


def module_of(name, learned):
    return loaded(emit(Character(name, learned.sections)))


def after(module, state, *yes):
    checker = FixedAnswers(dict.fromkeys(yes, True))
    return advance(module, state, "An action.", checker=checker).state


def told(module, state, chapter=None):
    return " ".join(guide(module, "", state=state, chapter=chapter).statements)


def test_maras_profile_gives_states_that_end_and_none_for_a_reaction(recorded):
    profile = read_profile(ROOT / "examples" / "mara.md", ReadOptions())
    learned = learn_states(Inputs("Mara", profile=profile, chat=recorded))
    mara = module_of("Mara", learned)
    assert set(mara.STATES) - {"unactivated", "other"} == {
        "someone hurt",
        "running late",
    }
    assert after(mara, None, "Does something delay the boat?") == "running late"
    assert "says how late the boat is" in told(mara, "running late")
    assert after(mara, "running late", "Does the boat arrive?") == "other"


def test_the_example_gives_quill_one_state_of_three_from_its_first_half(recorded):
    story = read_story(SCRIPT)
    pairs = story.pairs_for("Quill")[:108]
    half = Settings(learn_fraction=0.5)
    learned = learn_states(Inputs("Quill", story, pairs, chat=recorded, settings=half))
    assert learned.notes == (
        "States: evasive, from the story. Of 3 that the model proposed, 1 held.",
    )
    quill = module_of("Quill", learned)
    begins = "Does Quill urge turning back or taking another route?"
    assert after(quill, None, begins) == after(quill, "evasive") == "evasive"
    assert after(quill, "evasive", "Does Quill openly admit to something?") == "other"
    evidence = next(rules_in(learned.sections[0])).statement.evidence
    assert (evidence.support.shown, evidence.support.scenes) == (6, 8)
    first = story.chapters()[evidence.lines[0].chapter]
    assert "flimsy excuses" in told(quill, "evasive", first)
    assert not told(quill, "evasive", first - 1) and not told(quill, "other", first)


def story_of(seed, lasts=True, turns=150, rates=(0.05, 0.75)):
    """Tom's insult angers Nell until he apologises, or else for one reply."""
    rng, angry, actions = random.Random(seed), False, []
    for turn in range(turns):
        move = rng.choices(["insult", "sorry", "nothing"], [1, 2, 8])[0]
        angry = move == "insult" or (lasts and angry and move != "sorry")
        reply = "snap" if rng.random() < rates[angry] else "nothing"
        for who, text in ("Tom", move), ("Nell", reply):
            actions.append(Action(f"{text} {turn}.", (who,), spoken=True))
    actions.append(Action("Ilse did it.", ("Tom",), chapter="Later", spoken=True))
    return Storyline(tuple(actions))


ANGRY = {
    "name": "Angry",
    "behaviour": "Nell is apt to snap.",
    "begins": ["Is there an insult?", "Does someone say nothing?"],
    "ends": ["Does someone say sorry?"],
    "lines": [2],
}


def literal(*states):
    """A model that proposes these, and finds each text's last word in the lines."""

    def reply(request):
        user = request["messages"][1]["content"]
        if "Find up to" in user:
            return {"states": states}
        lines = re.findall(r'(?m)^(?:Scene )?(\d+)[:*]? "(.*)"$', user)
        asked = re.findall(r'(?m)^(\d+)\. .* (\w+)[.?]"$', user)
        rows = [
            (int(n), [int(at) for at, line in lines if word in line])
            for n, word in asked
        ]
        return {
            "answers": [{"n": n, "yes": some} for n, some in rows],
            "marks": [{"n": n, "shows": some, "against": []} for n, some in rows],
        }

    return reply


@pytest.fixture
def model():
    with scripted_server(literal(ANGRY)) as server:
        chat = Chat(Server("m", server.url))

        def learn(story, last=None, chat=chat):
            inputs = Inputs("Nell", story, story.pairs_for("Nell"), chat=chat)
            if last:
                memory = json.loads(json.dumps(last.memory))
                inputs = replace(inputs, standing=last.sections, memory=memory)
            return learn_states(inputs)

        yield SimpleNamespace(learn=learn, server=server)


def test_a_planted_state_keeps_its_true_cause_and_runs_as_it_was_counted(model):
    story = story_of(0)
    learned = model.learn(story)
    nell, state, in_anger = module_of("Nell", learned), None, []
    assert after(nell, None, "Does someone say nothing?") == "unactivated"
    for action in story.actions:
        if state == "angry" and action.performers == ("Nell",):
            in_anger.append(action.text.startswith("snap"))
        state = advance(
            nell, state, action.text, checker=lambda x, q: q.split()[-1][:-1] in x
        ).state
    support = next(rules_in(learned.sections[0])).statement.evidence.support
    assert (support.shown, support.scenes) == (sum(in_anger), len(in_anger))


@pytest.mark.parametrize("kind", [{"lasts": False}, {"rates": (0.6, 0.6)}])
def test_neither_a_mere_reaction_nor_a_usual_manner_is_a_state(model, kind):
    results = [model.learn(story_of(seed, **kind)) for seed in range(3)]
    assert not any(each.sections for each in results)
    assert "Of 1 that the model proposed, 0 held" in results[0].notes[0]


def test_a_cause_that_names_someone_from_a_later_chapter_is_dropped(model):
    begins = ["Does Ilse utter an insult?"]
    model.server.reply = literal(ANGRY | {"begins": begins})
    assert not model.learn(story_of(0)).sections


def test_a_state_that_one_of_two_branches_found_stays_after_their_merge(model):
    found, none = model.learn(story_of(0)), model.learn(story_of(0, lasts=False))
    sides = [
        Sidecar(Character("Nell", x.sections), {}, memory={Origin.STATES: x.memory})
        for x in (found, none)
    ]
    model.server.requests.clear()
    for ours, theirs in sides, sides[::-1]:
        joined = joined_sidecar(Sidecar(Character("Nell"), {}), ours, theirs, print)
        last = replace(found, memory=joined.memory[Origin.STATES])
        assert model.learn(story_of(0), last).sections == found.sections != ()
    assert not model.server.requests


def test_a_recompile_asks_only_about_new_lines_and_keeps_the_words(model):
    first = model.learn(story_of(0))
    model.server.requests.clear()
    model.server.reply = literal(ANGRY | {"name": "cross"})
    again = model.learn(story_of(0), first, Chat(Server("new", model.server.url)))
    assert again == first and not model.server.requests
    grown = model.learn(story_of(0, turns=170), first)
    assert grown.sections == first.sections and len(model.server.requests) == 2
    assert "nothing 100." not in str(model.server.requests)
    unchecked = model.learn(story_of(0), first, None)
    assert (unchecked.sections, unchecked.memory) == (first.sections, first.memory)
    assert "kept unchecked" in unchecked.notes[0]
