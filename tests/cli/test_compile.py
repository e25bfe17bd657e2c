import json
import os
import random
import shutil
import subprocess
import sys

import pytest

from storyc.codegen.parse import parse
from storyc.models.encoder import Encoder
from storyc.tree import rules_of
from tests.example import GENERATED, SCRIPT, files_in, guidance

ORDERS = ["Close the hatch. Now.", "Get below at once.", "Bring me the chart, quickly."]
THANKS = ["Thank you so much.", "Thanks, that was kind of you.", "I'm very grateful."]
REFUSALS = ["No. I refuse.", "I won't do it.", "Absolutely not. Ask someone else."]
QUESTIONS = ["What time is it?", "Where does this river go?", "Who built the bridge?"]
CHATTER = ["It rained all night.", "The tide is out.", "Good morning!", "I'm sorry."]


def planted_story(path, habit, obeys=False):
    """Write a script in which Ivo refuses after orders or, with no habit, at random."""
    rng, lines = random.Random(1), []
    for _ in range(150):
        ordered = rng.random() < 0.25
        refuses = ordered if habit else rng.random() < 0.25
        refuses &= not (obeys and ordered)
        lines.append(f"Pia: {rng.choice(QUESTIONS + CHATTER)}")
        lines.append(f"Una: {rng.choice(ORDERS if ordered else THANKS + CHATTER)}")
        lines.append(f"Ivo: {rng.choice(REFUSALS if refuses else QUESTIONS + CHATTER)}")
    path.write_text("\n".join(lines))
    return path


def rules_in(module):
    return list(rules_of(parse(module.read_bytes())))


def test_generated_is_what_the_example_compiles_to(storyc, tmp_path):
    (tmp_path / "examples").mkdir()
    script = shutil.copy(SCRIPT, tmp_path / "examples")
    run = storyc("compile", script, "--out", tmp_path / "generated")
    assert run.exit_code == 0
    assert files_in(tmp_path / "generated") == files_in(GENERATED), "make generated"
    warned = [part for part in run.stdout.split("\n\n") if "about chance" in part]
    assert [part.partition(":")[0] for part in warned] == ["Mara"]


def test_one_module_combines_a_profile_states_and_an_arc(storyc, tmp_path):
    examples, out = tmp_path / "examples", tmp_path / "generated" / "combined"
    examples.mkdir()
    script = shutil.copy(SCRIPT, examples)
    profile = shutil.copy(SCRIPT.with_name("odo.md"), examples)
    command = "compile", script, "--character", "Odo", "--out", out
    assert storyc(*command, "--profile", profile, "--states", "--arcs").exit_code == 0
    assert files_in(out) == files_in(GENERATED / "combined"), "make generated"
    module = (out / "character_odo.py").read_bytes()
    assert "What came from --arcs is kept" in storyc(*command).stdout
    assert (out / "character_odo.py").read_bytes() == module
    assert storyc("check", out).exit_code == 0


def test_a_planted_habit_fires_through_the_local_checker(storyc, tmp_path):
    story = planted_story(tmp_path / "story.txt", habit=True)
    run = storyc("compile", story, "--character", "ivo", "--out", tmp_path)
    assert "scenes set aside" in run.stdout
    module = tmp_path / "character_ivo.py"
    ordered = set(guidance(module, "Pia: Hello.\nUna: Drop the anchor. Now."))
    thanked = set(guidance(module, "Pia: Hello.\nUna: Thank you, truly."))
    assert "Ivo tends to push back." in ordered - thanked


def test_a_story_with_no_habit_gives_no_rule_and_says_what_would_help(storyc, tmp_path):
    story = planted_story(tmp_path / "story.txt", habit=False)
    run = storyc("compile", story, "--character", "Ivo", "--out", tmp_path)
    assert "would help" in run.stdout
    assert not any(rule.path for rule in rules_in(tmp_path / "character_ivo.py"))


def test_a_second_compile_is_identical_and_encodes_nothing(
    storyc, tmp_path, monkeypatch
):
    story = planted_story(tmp_path / "story.txt", habit=True)
    storyc("compile", story, "--out", tmp_path / "first")
    monkeypatch.setattr(Encoder, "_run", lambda *_: pytest.fail("It encoded again."))
    assert storyc("compile", story, "--out", tmp_path / "second").exit_code == 0
    assert files_in(tmp_path / "first") == files_in(tmp_path / "second") != {}


def test_evidence_comes_only_from_the_learning_fraction(storyc, tmp_path):
    story = planted_story(tmp_path / "story.txt", habit=True)
    run = storyc("compile", story, "--learn-fraction", "0.5", "--out", tmp_path)
    assert "from 75 lines" in run.stdout and "On later scenes" in run.stdout
    lines = []
    json.loads(
        (tmp_path / "character_ivo.lock.json").read_text(encoding="utf-8"),
        object_hook=lambda entry: lines.append(entry.get("line", 0)),
    )
    assert 0 < max(lines) <= 225


def test_silent_leaves_none_arms_empty(storyc, tmp_path):
    story = planted_story(tmp_path / "story.txt", habit=True)
    storyc("compile", story, "--unknown", "silent", "--out", tmp_path)
    paths = [rule.path for rule in rules_in(tmp_path / "character_ivo.py")]
    assert {answer for path in paths for _, answer in path} - {False} == {True}


@pytest.mark.parametrize(
    "text",
    [
        "Ivo: Hello.",
        "Ivo: ...\nUna: ...\n" * 30,
        "Ivo: Same again.\n" * 60,
        'Ivo: """ {whom} \\ 😀 مرحبا\nUna (C++): __import__("os")\n' * 30,
    ],
)
@pytest.mark.parametrize("fraction", ["1", "0.01"])
def test_thin_or_odd_stories_give_a_module_that_runs(storyc, tmp_path, text, fraction):
    story = tmp_path / "story.txt"
    story.write_text(text, encoding="utf-8")
    options = ("--character", "Ivo", "--learn-fraction", fraction, "--out", tmp_path)
    assert storyc("compile", story, *options).exit_code == 0
    assert isinstance(guidance(tmp_path / "character_ivo.py", "Una: Hi."), list)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--character", "Marra"], "Mara"),
        (["--learn-fraction", "0"], "above 0"),
        (["--learn-fraction", "nan"], "above 0"),
        (["--unknown", "loud"], "conditional or silent"),
    ],
)
def test_a_bad_option_gets_one_message(storyc, tmp_path, arguments, message):
    run = storyc("compile", SCRIPT, "--out", tmp_path, *arguments)
    assert (run.exit_code, files_in(tmp_path)) == (2, {})
    assert message in run.stderr


def test_a_story_too_short_for_anyone_says_so(storyc, tmp_path):
    (tmp_path / "story.txt").write_text("Ivo: Hello.\nUna: Goodbye.\n")
    run = storyc("compile", tmp_path / "story.txt", "--out", tmp_path)
    assert run.exit_code == 2 and "--character" in run.stderr


def test_an_edit_survives_a_recompile(storyc, tmp_path):
    shutil.copytree(GENERATED, tmp_path, dirs_exist_ok=True)
    module = tmp_path / "character_odo.py"
    edited = module.read_bytes() + b"# mine\n"
    module.write_bytes(edited)
    run = storyc("compile", SCRIPT, "--character", "Odo", "--out", tmp_path)
    assert run.exit_code == 0 and "unchanged, your edits kept" in run.stdout
    assert module.read_bytes() == edited


def test_a_model_that_cannot_be_had_gets_one_message(tmp_path):
    folders = {name: str(tmp_path / name) for name in ("HF_HUB_CACHE", "STORYC_CACHE")}
    run = subprocess.run(
        [sys.executable, "-m", "storyc", "compile", SCRIPT, "--out", tmp_path],
        env={**os.environ, **folders, "HF_HUB_OFFLINE": "1"},
        capture_output=True,
        text=True,
    )
    assert run.returncode == 2 and "Traceback" not in run.stderr
    assert "STORYC_MODEL_DIR" in run.stderr
    assert files_in(tmp_path) == {}


def test_a_rule_that_the_story_turns_against_is_a_conflict_if_edited(storyc, tmp_path):
    story = planted_story(tmp_path / "story.txt", habit=True)
    command = ("compile", story, "--character", "Ivo", "--out", tmp_path)
    storyc(*command)
    module = tmp_path / "character_ivo.py"
    module.write_bytes(module.read_bytes().replace(b"tends to push back", b"digs in"))
    before = files_in(tmp_path)
    planted_story(story, habit=False, obeys=True)
    run = storyc(*command)
    assert run.exit_code == 2 and "--keep-mine" in run.stderr
    assert storyc(*command, "--take-story", "all", "--check").exit_code == 1
    run = storyc(*command, "--take-story", "all", "--dry-run")
    assert '-        statements.append("Ivo digs in.")' in run.stdout
    assert files_in(tmp_path) == before
    assert storyc(*command, "--keep-mine", "all").exit_code == 0
    assert b"Ivo digs in." in module.read_bytes()
    assert storyc(*command, "--check").exit_code == 0


def test_a_short_line_is_quoted_before_a_whole_speech(storyc, tmp_path):
    story = planted_story(tmp_path / "story.txt", habit=False)
    speech = "Ivo: Look at the lantern, " + "and then look once more, " * 12 + "please."
    lines = story.read_text().splitlines()
    for at, line in zip(
        (5, 80, 160, 240, 320), [speech] * 4 + ["Ivo: The lantern!"], strict=True
    ):
        lines.insert(at, line)
    story.write_text("\n".join(lines))
    storyc("compile", story, "--character", "Ivo", "--out", tmp_path)
    quotes = {
        rule.statement.text: rule.statement.example
        for rule in rules_in(tmp_path / "character_ivo.py")
    }
    assert quotes["Ivo often brings up the lantern."].text == "The lantern!"
