import json
import random
import re
import runpy

import pytest

from storyc.learn.frontend import Inputs
from storyc.learn.profile.learner import learn_profile
from storyc.settings import Settings
from storyc.story import ReadOptions
from storyc.story.readers.profiles import read_profile
from storyc.tree import rules_in
from storyc_runtime import FixedAnswers, use
from tests.chat_server import fresh_replies, in_turn, scripted_server  # noqa: F401

CORNERED = "Is Mara cornered?"


@pytest.fixture
def compiled(storyc, tmp_path):
    def run(text, *options):
        (tmp_path / "mara.md").write_text(text, encoding="utf-8")
        profile = ("--profile", tmp_path / "mara.md")
        done = storyc("compile", *profile, "--out", tmp_path, *options)
        assert done.exit_code == 0, done.stderr
        run.stdout = done.stdout
        parse = runpy.run_path(str(run.module))["parse_by_scene"]

        def guidance(answers=(), **turn):
            with use(FixedAnswers(dict(answers))):
                return parse("Tib: Hello.", **turn)

        return guidance

    run.module = tmp_path / "character_mara.py"
    return run


def rules(tmp_path, text, **settings):
    (tmp_path / "mara.md").write_text(text, encoding="utf-8")
    profile = read_profile(tmp_path / "mara.md", ReadOptions())
    inputs = Inputs("Mara", profile=profile, settings=Settings(**settings))
    return [rule for s in learn_profile(inputs).sections for rule in rules_in(s)]


def test_a_conditional_has_three_arms_and_its_source(compiled, storyc):
    guidance = compiled("She is tall. If cornered, she lies; otherwise she hums.")
    assert guidance({CORNERED: True}) == ["Mara is tall.", "Mara lies."]
    assert guidance({CORNERED: False}) == ["Mara is tall.", "Mara hums."]
    assert guidance()[1] == "If Mara is cornered, Mara lies."
    assert '# "She is tall." (mara.md)' in compiled.module.read_text()
    assert "no problems" in storyc("check", compiled.module).stdout


@pytest.mark.parametrize(
    ("text", "asked"),
    [
        ("She lies when cornered.", {CORNERED: True}),
        ("When cornered:\n\n- She lies.", {CORNERED: True}),
        ("## When cornered\n\nShe lies.", {CORNERED: True}),
        ("She lies unless Odo is present.", {"Is Odo in the scene?": False}),
        ("When teased, she lies.", {"Has someone just teased Mara?": True}),
        ("If Tib apologizes, she lies.", {"Has Tib just apologised?": True}),
        ("If nobody is watching, she lies.", {"Is someone watching?": False}),
        ("If she can't see, she lies.", {"Can Mara see?": False}),
        ("When a child cries, she lies.", {"Does a child cry?": True}),
        ("When strangers come, she lies.", {"Do strangers come?": True}),
        ("If anyone thanks her, she lies.", {"Has someone just thanked Mara?": True}),
        ("When people listen, she lies.", {"Do people listen?": True}),
        ("When sailors sing, she lies.", {"Do sailors sing?": True}),
        ("When the king arrives, she lies.", {"Does the king arrive?": True}),
        ("When Ned arrives, she lies.", {"Does Ned arrive?": True}),
        ("If her crew is ill, she lies.", {"Is Mara's crew ill?": True}),
        (
            "When cornered, she lies unless it rains.",
            {CORNERED: True, "Does it rain?": False},
        ),
    ],
)
def test_a_plain_conditional_asks_a_grammatical_question(tmp_path, text, asked):
    (rule,) = (each for each in rules(tmp_path, text) if each.gated)
    assert {guard.text: answer for guard, answer in rule.path} == asked
    assert rule.statement.text == "Mara lies."


@pytest.mark.parametrize(
    "text",
    [
        "When she was a child, she stole apples.",
        "Mara knows when people lie.",
        "Mara smiles even when she is sad.",
        "Mara acts as if nothing happened.",
        "While she is kind, she is firm.",
        "If needed, she fights.",
        "When guards fled, she hid.",
        "If someone is not listening, she stops.",
        'Mara says "Run if it rains." to everyone.',
        "Mara spends half the time asleep.",
        "Mara lies more than half the time.",
        "Once in ten years, she rests.",
        "Mara lies 150% of the time.",
        "Bess is the cook. She sings when cornered.",
    ],
)
def test_anything_unsure_stays_a_trait_word_for_word(tmp_path, text):
    found = rules(tmp_path, text)
    assert not any(rule.path for rule in found)
    assert " ".join(rule.statement.text for rule in found) == text


def test_an_otherwise_that_has_no_arm_is_not_given_alone(tmp_path):
    text = "When it rains and Odo is present, she swears. Otherwise she naps."
    assert rules(tmp_path, text)[-1].statement.text == text


def test_no_word_of_a_profile_is_lost(tmp_path):
    forms = [
        "She likes W.",
        "When W is near, she hums W.",
        "She hides W unless W is here.",
        "Otherwise she eats W.",
        "One time in ten, she sings W; otherwise she eats W.",
        "If W, W; W.",
        "When W rings:",
        "W: W",
        "She sees W when",
        "She waves W 5% of the time.",
        'Mr. W says "W. W."',
        "When angry, she throws W; when sad, she mends W.",
        "W?",
        "<W>",
        "[W]: W",
        "When W is here and W is away, she pats W if tired.",
        "Unless W, *W*",
    ]
    joins = (
        " ",
        " ",
        "\n",
        "\n\n",
        "\n- ",
        "\n\n> ",
        "\n\n    ",
        "\n\n## When ill\n\n",
    )
    for seed in range(200):
        rng, numbers = random.Random(seed), iter(range(1000))
        text = "Tall. " + "".join(
            rng.choice(forms) + rng.choice(joins) for _ in "123456"
        )
        text = re.sub(r"\bW\b", lambda _, n=numbers: f"Zq{next(n)}x", f"{text}End.")
        said = " ".join(
            part.text
            for rule in rules(tmp_path, text)
            for part in (rule.statement, *(guard for guard, _ in rule.path))
        )
        assert set(re.findall(r"Zq\d+x", text)) <= set(
            re.findall(r"Zq\d+x", said)
        ), text


def test_each_chance_comes_up_within_a_point_of_what_is_stated(compiled):
    guidance = compiled(
        "One time in ten, she hums. She sighs 35% of the time. "
        "When cornered, she lies three times out of four."
    )
    rng = random.Random(0)
    said = [s for _ in range(10_000) for s in guidance({CORNERED: True}, rng=rng)]
    for verb, stated in ("hums", 0.1), ("sighs", 0.35), ("lies", 0.75):
        assert said.count(f"Mara {verb}.") / 10_000 == pytest.approx(stated, abs=0.01)


def test_a_recompile_changes_nothing_and_a_new_sentence_keeps_an_edit(compiled):
    compiled("When cornered, she lies. She is tall.")
    compiled("When cornered, she lies. She is tall.")
    assert "(unchanged)" in compiled.stdout
    edited = compiled.module.read_text().replace("Mara is tall.", "Mara towers.")
    compiled.module.write_text(edited)
    guidance = compiled("She hums.\n\nWhen cornered, she lies. She is tall.")
    assert guidance({CORNERED: True}) == ["Mara hums.", "Mara lies.", "Mara towers."]


def test_a_list_of_states_is_left_to_the_machine_only_if_one_is_wanted(tmp_path):
    text = "She is tall.\n\n## States\n\n- calm\n- cross"
    assert len(rules(tmp_path, text)) == 3
    assert len(rules(tmp_path, text, states=True)) == 1


def rule(sentence, *one_of, when=(), chance=1):
    checks = [
        {"question": x, "clause": "If she is at bay.", "answer": True} for x in when
    ]
    return {"sentence": sentence, "when": checks, "chance": chance, "one_of": one_of}


def test_a_model_may_pick_from_a_list_and_what_it_leaves_out_is_kept(compiled):
    picks = ("Mara hums.", "Mara swears.", "Mara paces.")
    reply = {"rules": [rule(1, *picks, when=["Is she cornered?"])]}
    with scripted_server(in_turn(reply)) as server:
        text = "At bay she hums, swears or paces. She is tall."
        guidance = compiled(text, "--model", "m", "--base-url", server.url)
    assert guidance({CORNERED: False}) == ["Mara is tall."]
    assert "kept as traits: 1" in compiled.stdout
    rng = random.Random(0)
    said = [s for _ in range(3000) for s in guidance({CORNERED: True}, rng=rng)]
    assert len(said) == 6000
    assert all(said.count(each) == pytest.approx(1000, rel=0.1) for each in picks)


@pytest.mark.parametrize(
    "reply",
    [
        "def parse_by_scene(scene): return []",
        {"rules": [rule(1, "Mara lies.", chance=7)]},
        {"rules": [rule(1, "Mara lies.", chance=0.9)]},
        {"rules": [rule(1, "Mara bakes.", chance=0.5)]},
        {"rules": [rule(1, "Mara lies.", when=["Why?"], chance=0.5)]},
    ],
)
def test_an_invalid_reply_is_counted_and_the_sentence_is_compiled_anyway(
    compiled, reply
):
    with scripted_server(in_turn(reply)) as server:
        text = "When cornered, she lies half the time."
        compiled(text, "--model", "m", "--base-url", server.url)
    assert "compiled without it: 1" in compiled.stdout
    assert 'chance(0.5, "lies")' in compiled.module.read_text()


@pytest.mark.parametrize(
    "wrong",
    [
        rule(1, "Mara hums, sings, whistles and dances on deck.", chance=0.6),
        rule(1, "Mara often hums."),
    ],
)
def test_a_model_may_not_make_up_odds_or_drop_most_of_a_sentence(compiled, wrong):
    with scripted_server(in_turn({"rules": [wrong]})) as server:
        text = "Mara often hums, sings, whistles and dances on deck."
        guidance = compiled(text, "--model", "m", "--base-url", server.url)
    assert "compiled without it: 1" in compiled.stdout
    assert guidance() == [text]


def test_a_question_that_storyc_cannot_turn_takes_the_models_clause(compiled):
    reply = {"rules": [rule(1, "Mara hums.", when=["Is Mara's back to the wall?"])]}
    with scripted_server(in_turn(reply)) as server:
        guidance = compiled(
            "At bay she hums.", "--model", "m", "--base-url", server.url
        )
    assert guidance() == ["If Mara is at bay, Mara hums."]


def test_the_summary_says_what_the_story_supports_and_contradicts(compiled, tmp_path):
    (tmp_path / "story.txt").write_text(
        "Tib: You trod on my foot.\nMara: I'm so sorry, Tib.\nTib: Who steers?\n"
        "Mara: I am the captain of this boat.\nTib: Ow.\nMara: I apologise.\n"
    )
    text = "She is a captain. She never apologises. She plays the violin."
    compiled(text, tmp_path / "story.txt")
    assert (
        "contradicts 1 and supports 1. Nothing found either way: 1" in compiled.stdout
    )
    assert re.search(r"Contradicted: She never.*\n +story.txt:[26]:", compiled.stdout)
    assert re.search(r"Supported: She is a captain.*\n +story.txt:4:", compiled.stdout)


@pytest.mark.parametrize(
    ("written", "told"),
    [
        ("You're shy and never lie.", "Mara is shy and never lies."),
        ("You smile, nod and wave.", "Mara smiles, nods and waves."),
        ("You don't shout or cry.", "Mara doesn't shout or cry."),
        ("You like to sit and talk.", "Mara likes to sit and talk."),
        ("You can sing and hum.", "Mara can sing and hum."),
        ("You grew up at sea.", "Mara grew up at sea."),
        ("Puns make you laugh.", "Puns make Mara laugh."),
        ("Your boat is all you have.", "Mara's boat is all Mara has."),
        ('You often say "you bet".', 'Mara often says "you bet".'),
        ("Never boast.", "Mara never boasts."),
        ("Do not swear.", "Mara does not swear."),
        ("Love is a trap.", "Love is a trap."),
    ],
)
def test_a_persona_is_retold_in_the_third_person(tmp_path, written, told):
    found = rules(tmp_path, f"You are Mara. {written}")
    assert [rule.statement.text for rule in found] == [told]


@pytest.mark.parametrize(
    "rule",
    ["When you are cornered, you lie.", "You lie if cornered.", "If cornered, lie."],
)
def test_a_personas_condition_is_a_question(compiled, rule):
    guidance = compiled(f"You are Mara, a pilot. {rule}")
    assert guidance({CORNERED: True}) == ["Mara is a pilot.", "Mara lies."]
    assert guidance({CORNERED: False}) == ["Mara is a pilot."]
    assert f'# "{rule}"' in compiled.module.read_text()


def test_a_cards_examples_are_exchanges_that_a_recompile_keeps(storyc, tmp_path):
    chats = (
        "<START>\n{{user}}: Well?\n{{char}}: Aye.\n<START>\n{{char}}: Mind the rope."
    )
    card, module = tmp_path / "c.json", tmp_path / "character_mara.py"
    card.write_text(
        json.dumps({"name": "Mara", "description": "", "mes_example": chats})
    )
    run = storyc("compile", "--profile", card, "--out", tmp_path)
    assert "0 statements and 2 exchanges" in run.stdout
    edited = module.read_text().replace('"User: Well?", "Mara: Aye."', '"Mara: No."')
    assert edited != module.read_text()
    module.write_text(edited)
    assert not storyc("compile", "--profile", card, "--out", tmp_path).exit_code
    assert module.read_text() == edited
