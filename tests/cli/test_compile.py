import json
import os
import re
import shutil
import subprocess
import sys

import pytest

from storyc import compile_story, read_story
from storyc.learn.spoilers import as_learned
from storyc.module.parse import parse
from storyc.tree import Exchange, rules_of
from tests.example import FORMAT_1, GENERATED, KEYLESS, ROOT, SCRIPT, files_in, guidance
from tests.planted import planted_story, write_rows


def rules_in(module):
    return list(rules_of(parse(module.read_bytes())))


def test_the_recorded_replies_give_generated_with_no_key_and_no_cache(
    storyc, tmp_path, monkeypatch
):
    monkeypatch.setenv("STORYC_CACHE", str(tmp_path / "cache"))
    for name in ("OPENAI_API_KEY", "OPENAI_BASE_URL"):
        monkeypatch.delenv(name, raising=False)
    (tmp_path / "examples").mkdir()
    script, out = shutil.copy(SCRIPT, tmp_path / "examples"), tmp_path / "generated"
    replies = shutil.copy(GENERATED / "replies.jsonl", tmp_path)
    command = "compile", script, "--out", out, "--model", "recorded"
    assert storyc(*command, "--replies", replies).exit_code == 0
    assert files_in(out) == files_in(GENERATED), "make generated"
    assert storyc(*command).exit_code == 0
    assert files_in(out) == files_in(GENERATED), "a second compile changes nothing"
    assert storyc("check", out).exit_code == 0


def test_generated_is_what_the_example_compiles_to(storyc, tmp_path):
    (tmp_path / "examples").mkdir()
    script = shutil.copy(SCRIPT, tmp_path / "examples")
    out = tmp_path / KEYLESS.relative_to(ROOT)
    assert storyc("compile", script, "--out", out).exit_code == 0
    assert files_in(out) == files_in(KEYLESS), "make generated"
    assert storyc("check", out).exit_code == 0


def test_a_dialogue_compiles_with_no_local_model_and_never_imports_torch(tmp_path):
    folders = {name: str(tmp_path / name) for name in ("HF_HUB_CACHE", "STORYC_CACHE")}
    command = [sys.executable, "-X", "importtime", "-m", "storyc", "compile"]
    run = subprocess.run(
        [*command, SCRIPT, "--out", tmp_path],
        env={**os.environ, **folders, "HF_HUB_OFFLINE": "1"},
        capture_output=True,
        text=True,
        check=True,
    )
    loaded = set(re.findall(r"(?m)\| +(\w+)$", run.stderr))
    assert "storyc" in loaded and not loaded & {"torch", "transformers"}


def test_one_who_speaks_gets_real_exchanges_and_no_tagged_rule(storyc, tmp_path):
    story = planted_story(tmp_path / "story.jsonl", speaks=True)
    assert storyc("compile", story, "--out", tmp_path).exit_code == 0
    module = tmp_path / "character_ivo.py"
    assert b"FORMAT = 2" in module.read_bytes()
    rules = rules_in(module)
    assert not any(rule.path or "push" in rule.statement.text for rule in rules)
    examples = [x.statement for x in rules if isinstance(x.statement, Exchange)]
    script = "\n".join(action.in_scene for action in read_story(story).actions)
    assert examples
    for example in examples:
        assert example.text in script and example.lines[-1].startswith("Ivo: ")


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


def test_one_who_is_narrated_gets_traits_and_no_rule(tmp_path):
    story = planted_story(tmp_path / "story.jsonl")
    [ivo] = compile_story(story, ["Ivo"], tmp_path)
    assert "Ivo is not afraid to say no." in guidance(ivo.module, "Pia: Hello.")
    assert not any(rule.path for rule in rules_in(ivo.module))
    assert (ivo.holdout.fired, ivo.holdout.lift) == (0, 0)


def test_a_compile_with_no_model_says_what_would_help(storyc, tmp_path):
    run = storyc("compile", SCRIPT, "--seed", 3, "--out", tmp_path)
    assert run.exit_code == 0 and "add --model" in run.stdout


def test_a_trait_outlasts_the_bar_that_let_it_in_unless_fresh(storyc, tmp_path):
    story = tmp_path / "story.jsonl"
    command = ("compile", story, "--character", "Ivo", "--out", tmp_path)
    lines = [action.in_scene for action in read_story(planted_story(story)).actions]
    storyc(*command)
    write_rows(story, lines + ["Una refuses."] * 80)
    for options, stays in ((), True), (["--fresh"], False):
        assert storyc(*command, *options).exit_code == 0
        assert (b"say no" in (tmp_path / "character_ivo.py").read_bytes()) is stays


@pytest.mark.parametrize("number", [1, 2])
def test_a_recompile_drops_tagged_rules_and_an_edited_one_is_a_conflict(
    storyc, tmp_path, number
):
    out = shutil.copytree(FORMAT_1, tmp_path / "out")
    module, sidecar = out / "character_odo.py", out / "character_odo.lock.json"
    document = json.loads(sidecar.read_bytes())
    sidecar.write_text(json.dumps({**document, "format": number}))
    edited = module.read_bytes().replace(b'"Odo tends to say no."', b'"Odo digs in."')
    module.write_bytes(edited)
    command = ("compile", SCRIPT, "--character", "Odo", "--out", out)
    run = storyc(*command)
    assert run.exit_code == 2 and "--keep-mine" in run.stderr
    assert module.read_bytes() == edited
    assert storyc(*command, "--keep-mine", "all").exit_code == 0
    assert b"Odo digs in." in module.read_bytes()
    topics = {rule.topic for rule in rules_in(module) if as_learned(rule).gated}
    assert topics == {"Personality"}


def test_a_second_compile_is_identical_and_encodes_nothing(
    storyc, tmp_path, monkeypatch
):
    story = planted_story(tmp_path / "story.jsonl")
    storyc("compile", story, "--out", tmp_path / "first")
    monkeypatch.setattr(
        "storyc.nlp.encoder.model_folder", lambda *_: pytest.fail("It encoded again.")
    )
    assert storyc("compile", story, "--out", tmp_path / "second").exit_code == 0
    assert files_in(tmp_path / "first") == files_in(tmp_path / "second") != {}


def test_evidence_comes_only_from_the_learning_fraction(storyc, tmp_path):
    story = planted_story(tmp_path / "story.jsonl")
    run = storyc("compile", story, "--learn-fraction", "0.5", "--out", tmp_path)
    assert "from 75 lines" in run.stdout
    lines = []
    json.loads(
        (tmp_path / "character_ivo.lock.json").read_text(encoding="utf-8"),
        object_hook=lambda entry: lines.append(entry.get("line", 0)),
    )
    assert 0 < max(lines) <= 225


def test_silent_leaves_none_arms_empty(ivo):
    assert ivo("--unknown", "silent").exit_code == 0
    answers = {answer for path in ivo.paths.values() for _, answer in path}
    assert answers - {False} == {True}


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
    storyc("compile", SCRIPT, "--character", "Odo", "--out", tmp_path)
    module = tmp_path / "character_odo.py"
    edited = module.read_bytes() + b"# mine\n"
    module.write_bytes(edited)
    run = storyc("compile", SCRIPT, "--character", "Odo", "--out", tmp_path)
    assert run.exit_code == 0 and "unchanged, your edits kept" in run.stdout
    assert module.read_bytes() == edited


def test_a_model_that_cannot_be_had_gets_one_message(tmp_path):
    story = planted_story(tmp_path / "story.jsonl")
    folders = {name: str(tmp_path / name) for name in ("HF_HUB_CACHE", "STORYC_CACHE")}
    run = subprocess.run(
        [sys.executable, "-m", "storyc", "compile", story, "--out", tmp_path],
        env={**os.environ, **folders, "HF_HUB_OFFLINE": "1"},
        capture_output=True,
        text=True,
    )
    assert run.returncode == 2 and "Traceback" not in run.stderr
    assert "STORYC_MODEL_DIR" in run.stderr
    assert files_in(tmp_path) == {}


def test_a_trait_that_the_story_turns_against_is_a_conflict_if_edited(storyc, tmp_path):
    story = planted_story(tmp_path / "story.jsonl")
    command = ("compile", story, "--character", "Ivo", "--out", tmp_path)
    storyc(*command)
    module = tmp_path / "character_ivo.py"
    module.write_bytes(
        module.read_bytes().replace(b"is not afraid to say no", b"digs in")
    )
    before = files_in(tmp_path)
    planted_story(story, obeys=True)
    run = storyc(*command)
    assert run.exit_code == 2 and "--keep-mine" in run.stderr
    assert storyc(*command, "--take-story", "all", "--check").exit_code == 1
    run = storyc(*command, "--take-story", "all", "--dry-run")
    assert '-    statements.append("Ivo digs in.")' in run.stdout
    assert files_in(tmp_path) == before
    assert storyc(*command, "--keep-mine", "all").exit_code == 0
    assert b"Ivo digs in." in module.read_bytes()
    assert storyc(*command, "--check").exit_code == 0


def test_a_short_line_is_quoted_before_a_whole_speech(storyc, tmp_path):
    story = planted_story(tmp_path / "story.jsonl", speaks=True)
    speech = "Ivo: Look at Harwick, " + "and then look once more, " * 12 + "please."
    lines = [action.in_scene for action in read_story(story).actions]
    for at, line in zip(
        (5, 80, 160, 240, 320), [speech] * 4 + ["Ivo: Off to Harwick!"], strict=True
    ):
        lines.insert(at, line)
    storyc("compile", write_rows(story, lines), "--character", "Ivo", "--out", tmp_path)
    quotes = {
        rule.statement.text: rule.statement.example
        for rule in rules_in(tmp_path / "character_ivo.py")
    }
    assert quotes["Ivo often brings up Harwick."].text == "Off to Harwick!"
