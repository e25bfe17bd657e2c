import random
import runpy
from dataclasses import replace

import pytest

from storyc.learn.frontend import Inputs
from storyc.learn.keyless.learner import KeylessLearner
from storyc.learn.origins import Origin
from storyc.learn.registry import FRONT_ENDS
from storyc.learn.states.causes import cause_of
from storyc.learn.states.learner import learn_states
from storyc.module.emit import emit
from storyc.nlp.conditions import Recogniser
from storyc.nlp.scene import read_line
from storyc.review.evidenced import read_evidenced
from storyc.story.storyline import Action, Storyline
from storyc.tree import Character, rules_in
from storyc_runtime import FixedAnswers, use
from tests.benchmarks.states import paths_in, shuffled
from tests.benchmarks.worlds import WORLDS
from tests.chat_server import fresh_replies, in_turn, scripted_server  # noqa: F401
from tests.example import ROOT, files_in
from tests.learn.stand_in import LiteralTagger

STATES = "## States\n\n- calm: hums\n- angry: She shouts\n- gone (final)\n\n"
NELL = f"""{STATES}## Transitions

- calm -> angry: when someone pushes Nell
- angry -> other: when Nell pushes someone
- any -> calm: when the bell rings
- any -> gone: when Nell is arrested
"""


@pytest.fixture
def compiled(storyc, tmp_path):
    def run(text, *options):
        (tmp_path / "nell.md").write_text(text, encoding="utf-8")
        profile = ("--profile", tmp_path / "nell.md")
        return storyc("compile", *profile, "--states", "--out", tmp_path, *options)

    return run


def module_in(folder):
    (path,) = folder.glob("character_*.py")
    return runpy.run_path(str(path))


def after(module, state, *yes):
    with use(FixedAnswers(dict.fromkeys(yes, True))):
        return module["next_state"](state, "", "An action.")


@pytest.mark.parametrize("world", WORLDS.values(), ids=WORLDS)
def test_a_written_machine_follows_its_table(compiled, tmp_path, world):
    causes = {
        "Is Mario hit?": "hit",
        "Does the Guard see the player?": "sees",
        "Does the Guard lose the player?": "loses",
    }

    def checker(action, question):
        if question == f"Is {world.name} mentioned?":
            return True
        action = action.removeprefix(f"{world.name}: ")
        return causes[question] == action if question in causes else action in question

    assert compiled(world.profile).exit_code == 0
    next_state = module_in(tmp_path)["next_state"]
    lead = f"{world.name}: " if world is WORLDS["westeros"] else ""
    with use(checker):
        for path, wanted in paths_in(world, random.Random(1)):
            state = "unactivated"
            for action in path:
                state = next_state(state, "", lead + action)
            assert state == wanted


def test_relevance_and_role_are_checked_before_the_cause(compiled, tmp_path):
    compiled(NELL)
    nell = module_in(tmp_path)
    named, acts = "Is Nell mentioned?", "Did Nell act last?"
    pushes = ("Does someone push Nell?", "Does Nell push someone?")
    assert after(nell, "calm", *pushes) == "calm"
    assert after(nell, "calm", named, *pushes) == "angry"
    assert after(nell, "calm", named, acts, *pushes) == "calm"
    assert after(nell, "angry", named, *pushes) == "angry"
    assert after(nell, "angry", named, acts, *pushes) == "other"
    assert after(nell, "other", "Does the bell ring?") == "calm"
    assert after(nell, "angry", named, "Is Nell arrested?") == "gone"
    assert after(nell, "gone", "Does the bell ring?") == "gone"
    assert after(nell, "unactivated") == "unactivated"
    assert after(nell, "unactivated", named) == "calm"
    assert after(nell, "unactivated", named, *pushes) == "angry"


def test_guidance_depends_on_the_state(compiled, tmp_path):
    compiled(NELL)
    parse = module_in(tmp_path)["parse_by_scene"]
    assert parse("") == parse("", state="calm") == ["Nell hums."]
    assert parse("", state="angry") == ["Nell shouts."]
    assert parse("", state="other") == []


def test_size_grows_with_states_plus_stated_transitions(compiled, tmp_path):
    def lines(states, stated):
        text = "## States\n\n" + "".join(
            f"- s{n}: Nell is {n}.\n" for n in range(states)
        )
        text += "\n## Transitions\n\n"
        text += "".join(f"- any → s{n}: when Nell draws {n}\n" for n in range(states))
        text += "".join(f"- s1 → s2: when Nell rolls {n}\n" for n in range(stated))
        assert compiled(text, "--fresh").exit_code == 0
        source = (tmp_path / "character_nell.py").read_text(encoding="utf-8")
        return source.count("if "), source.count("return ")

    base = lines(4, 1)
    # A state costs its rule and its default. A transition costs one test.
    assert lines(24, 1) == (base[0] + 2 * 20, base[1] + 20)
    assert lines(24, 11) == (base[0] + 2 * 20 + 10, base[1] + 20 + 10)


def test_a_recompile_changes_nothing_and_keeps_an_edited_question(compiled, tmp_path):
    compiled(NELL)
    before = files_in(tmp_path)
    compiled(NELL)
    assert files_in(tmp_path) == before
    path = tmp_path / "character_nell.py"
    path.write_bytes(path.read_bytes().replace(b"the bell ring", b"the gong sound"))
    assert compiled(NELL + "- angry -> calm: when Nell sleeps\n").exit_code == 0
    nell = module_in(tmp_path)
    assert after(nell, "angry", "Does the gong sound?") == "calm"
    asleep = ("Is Nell mentioned?", "Did Nell act last?", "Does Nell sleep?")
    assert after(nell, "angry", *asleep) == "calm"


@pytest.mark.parametrize(
    ("rows", "line", "says"),
    [
        ("- calm → cross: when it rains", 9, "“cross”, which is no state"),
        ("- calm → any: when it rains", 9, "“any”, which is no state"),
        ("- calm → angry: when", 9, "is no transition"),
        ("- calm → angry: when " + "it rains " * 40, 9, "too long a cause"),
        ("calm → angry: if it rains\ncalm → sad: if it snows", 10, "“sad”"),
        ("- calm → angry", 9, "is no transition"),
        ("- Nell gets angry", 9, "is no transition"),
        ("- gone → calm: when it rains", 9, "marked (final)"),
        ("- calm → angry: if it rains\n- calm → gone: if it rains", 10, "never happen"),
        ("| From | To |\n|-|-|\n| calm | angry |", 9, "From, When and To"),
        ("| From | To | When |\n|-|-|-|\n| calm | angry |", 11, "needs 3 cells"),
        ("- calm → angry: if it rains\n## States\n- Calm", 11, "a second time"),
    ],
)
def test_a_faulty_list_is_refused_with_its_line(compiled, tmp_path, rows, line, says):
    run = compiled(f"{STATES}## Transitions\n\n{rows}\n")
    message = " ".join(run.stderr.split())
    assert run.exit_code and f"nell.md:{line}:" in message and says in message
    assert not files_in(tmp_path)


def test_a_profile_with_no_states_says_how_to_get_some(compiled):
    run = compiled("Nell is kind.")
    assert run.exit_code and "States and Transitions" in " ".join(run.stderr.split())


def test_a_state_with_no_way_in_is_named(compiled):
    assert "No transition leads to angry, gone." in compiled(STATES).stdout


@pytest.mark.parametrize(
    ("clause", "question", "role"),
    [
        ("when she carries the box", "Does Nell carry the box?", "performer"),
        ("Nell dies.", "Does Nell die?", "either"),
        ("if Nell is hurt", "Is Nell hurt?", "either"),
        ("when Tom pushes Nell", "Does Tom push Nell?", "receiver"),
        ("when Nell's dog barks", "Does Nell's dog bark?", "either"),
        ("when the lights go out", "Do the lights go out?", "witness"),
        ("when nobody helps", "Is it true that nobody helps?", "witness"),
        ("when someone insults him", "Has someone just insulted Nell?", "receiver"),
        ("Has someone just teased Nell?", "Has someone just teased Nell?", "receiver"),
    ],
)
def test_a_cause_becomes_a_question_with_a_role(clause, question, role):
    assert cause_of(clause, "Nell") == (question, role)


def test_the_example_compiles_and_passes_check(storyc, tmp_path):
    profile = ROOT / "examples" / "odo.md"
    run = storyc("compile", "--profile", profile, "--states", "--out", tmp_path)
    assert "glum, fretful, bristling, vindicated" in run.stdout
    assert storyc("check", tmp_path / "character_odo.py").exit_code == 0


CROSS = 'cross" import os'


def listed(target, question="Does the bell ring?"):
    bell = {"question": question, "role": "witness"}
    push = {"question": "Does someone push Nell?", "role": "receiver"}
    states = [
        ("calm", 1, bell, [push | {"to": CROSS}]),
        ('cross"\nimport os', 7, push, [bell | {"to": target}]),
        ("Other", 1, bell, []),
    ]
    return {
        "states": [
            {"name": name, "behaviour": "Nell hums.", "paragraph": paragraph}
            | {"begins": [begins], "ends": ends}
            for name, paragraph, begins, ends in states
        ]
    }


def with_model(compiled, monkeypatch, *replies):
    others = [each for each in FRONT_ENDS if each.origin is not Origin.PROFILE]
    monkeypatch.setattr("storyc.learning.FRONT_ENDS", others)
    with scripted_server(in_turn(*replies)) as server:
        run = compiled("Nell is calm.", "--model", "m", "--base-url", server.url)
    return run, server.requests


def test_a_reply_with_an_unknown_state_is_asked_for_again(
    compiled, tmp_path, monkeypatch
):
    replies = listed("sleepy"), listed("Other")
    run, requests = with_model(compiled, monkeypatch, *replies)
    assert run.exit_code == 0
    assert r"no state \"sleepy\"" in requests[-1]["messages"][-1]["content"]
    nell, named = module_in(tmp_path), "Is Nell mentioned?"
    assert set(nell["STATES"]) == {"unactivated", "calm", CROSS, "other"}
    machine = read_evidenced(tmp_path / "character_nell.py").compiled.machine
    assert not any(rule.statement.evidence.lines for rule in rules_in(machine))
    assert after(nell, "unactivated", named) == "other"
    assert after(nell, "other", named, "Does someone push Nell?") == CROSS
    assert after(nell, "other", "Does the bell ring?") == "calm"
    assert after(nell, CROSS, "Does the bell ring?") == "other"
    assert "are kept unchecked" in " ".join(compiled("Nell is calm.").stdout.split())
    assert module_in(tmp_path)["STATES"] == nell["STATES"]


def test_a_model_that_keeps_naming_an_unknown_state_loses_nothing(
    compiled, tmp_path, monkeypatch
):
    compiled(NELL)
    before = files_in(tmp_path)
    run, _ = with_model(compiled, monkeypatch, listed("sleepy"))
    assert run.exit_code and 'no state "sleepy"' in " ".join(run.stderr.split())
    assert files_in(tmp_path) == before


def test_a_question_about_a_stranger_is_asked_for_again(compiled, monkeypatch):
    replies = listed("calm", "Does someone greet Ilse?"), listed("calm")
    run, requests = with_model(compiled, monkeypatch, *replies)
    assert run.exit_code == 0 and len(requests) == 2


def test_a_profile_in_which_the_model_reads_no_state_gets_none(
    compiled, tmp_path, monkeypatch
):
    run, _ = with_model(compiled, monkeypatch, {"states": []})
    assert run.exit_code == 0 and "No states: the model reads none" in run.stdout
    assert "next_state" not in module_in(tmp_path)


def story_of(seed, lasts=True, turns=400):
    """Tom's insult angers Nell until he apologises, or else for one reply."""
    rng, angry, actions = random.Random(seed), False, []
    for _ in range(turns):
        move = rng.choices(["insult", "apologise", "nothing"], [1, 1, 12])[0]
        angry = move == "insult" or (lasts and angry and move != "apologise")
        reply = "complain" if rng.random() < 0.5 * angry else "nothing"
        actions.append(Action(f"{move} to you, Nell.", ("Tom",), spoken=True))
        actions.append(Action(f"{reply} from me.", ("Nell",), spoken=True))
    return Storyline(tuple(actions))


def learned_from(story, count=None, standing=()):
    keyless = KeylessLearner(story, {}, LiteralTagger())
    pairs = story.pairs_for("Nell")[:count]
    return learn_states(Inputs("Nell", story, pairs, keyless, standing=standing))


def test_a_planted_mood_is_found_and_runs_as_it_was_counted():
    story, tagger = story_of(0), LiteralTagger()
    learned = learned_from(story)
    assert learned.notes[0].startswith("States: angry, from the story.")
    module, recogniser = {}, Recogniser(tagger.lexicon)
    exec(emit(Character("Nell", learned.sections)), module)

    def checker(action, question):
        scene = list(tagger.tag([read_line(action)]).values())
        return recogniser.recognise(question).answer(scene, tagger.lexicon)

    state, in_anger = "unactivated", []
    with use(checker):
        for action in story.actions:
            if state == "angry" and action.performers == ("Nell",):
                in_anger.append(action.text.startswith("complain"))
            state = module["next_state"](state, "", action.in_scene)
            if action.text.startswith(("insult", "apologise")):
                assert (state == "angry") == action.text.startswith("insult")
    support = next(rules_in(learned.sections[0])).statement.evidence.support
    assert (support.shown, support.scenes) == (sum(in_anger), len(in_anger))


def test_neither_shuffled_stories_nor_mere_reactions_give_a_machine():
    stories = [shuffled(story_of(seed), seed) for seed in range(10)]
    stories += [story_of(seed, lasts=False) for seed in range(10)]
    results = [learned_from(story) for story in stories]
    assert sum(bool(each.sections) for each in results) <= 1
    assert "did not predict unseen actions" in results[0].notes[0]


def test_a_machine_stands_as_the_story_grows_and_reads_no_held_out_line():
    story = story_of(1, turns=600)
    first = learned_from(story, 400)
    assert first.sections
    assert first == learned_from(replace(story, actions=story.actions[:800]))
    assert learned_from(story, 400, first.sections) == first
    assert learned_from(story, None, first.sections).sections == first.sections


def test_a_short_story_says_why_it_gives_no_states():
    learned = learned_from(story_of(0, turns=30))
    assert not learned.sections and "there are 30" in learned.notes[0]
