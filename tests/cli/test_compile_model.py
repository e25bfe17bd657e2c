import json
import re

import pytest

import storyc_runtime
from storyc.codegen.parse import parse
from storyc.learn.llm.paper.checks import OneByOne
from storyc.models.statements import Verdict
from storyc.models.teacher import VERDICTS
from storyc.tree import rules_of
from tests.chat_server import error, fresh_replies, scripted_server  # noqa: F401
from tests.example import files_in, guidance
from tests.scripted_model import (
    ASKS,
    REFUSES,
    SINGS,
    answer,
    field,
    is_check,
    model,
    prompt_of,
    proposal,
    verdict,
    write_story,
)

HABITS = model(REFUSES, ASKS, SINGS)


@pytest.fixture(autouse=True)
def quick_local_judge(monkeypatch):
    def judge(name, action, statement):
        return VERDICTS.get(verdict(action, statement), Verdict.UNRELATED)

    oracle = OneByOne(answer, judge)
    monkeypatch.setattr("storyc.learn.llm.paper.learner.OneByOne", lambda *_: oracle)


@pytest.fixture
def compile_ivo(storyc, tmp_path):
    story = write_story(tmp_path / "story.txt")

    def run(*options, script=HABITS, name="m"):
        command = ["compile", story, "--character", "Ivo", "--out", tmp_path, *options]
        if not script:
            return storyc(*command), []
        with scripted_server(script) as server:
            command += ["--model", name, "--base-url", server.url]
            return storyc(*command), server.requests

    return run


@pytest.fixture
def module(tmp_path):
    return tmp_path / "character_ivo.py"


def paths(module):
    return {
        rule.statement.text: [(question.text, given) for question, given in rule.path]
        for rule in rules_of(parse(module.read_bytes()))
    }


def test_confirmed_proposals_join_the_keyless_rules(compile_ivo, storyc, module):
    compile_ivo(script=None)
    keyless = paths(module)
    run, requests = compile_ivo("--fresh")
    assert keyless and paths(module) == {
        **keyless,
        ASKS[1]: [],
        REFUSES[1]: [(REFUSES[0], True)],
        f"If someone has just given Ivo an order, {REFUSES[1]}": [(REFUSES[0], None)],
    }
    with storyc_runtime.use(answer):
        assert REFUSES[1] in guidance(module, "Una: Get below at once.")
        assert REFUSES[1] not in guidance(module, "Una: The tide is out.")
    assert '# "What time is it?"' in module.read_text().split("def temperament")[1]
    assert not any(map(is_check, requests))
    assert f"Model: {len(requests)} requests sent" in run.stdout
    assert re.search(r"borne out \d\d times and contradicted 0", run.stdout)
    assert storyc("check", module).exit_code == 0
    below = [each for each in requests if "do not ask again" in prompt_of(each)]
    assert below and all(ASKS[1] in prompt_of(each) for each in below)


@pytest.mark.parametrize("preset", ["default", "paper"])
def test_a_repeat_is_free_and_identical(compile_ivo, tmp_path, preset):
    options = ("--preset", preset, "--judge", "local")
    compile_ivo(*options)
    first = files_in(tmp_path)
    run, requests = compile_ivo(*options)
    assert (run.exit_code, requests, files_in(tmp_path)) == (0, [], first)
    sidecar = first["character_ivo.lock.json"].decode()
    assert json.loads(sidecar)["settings"]["preset"] == preset
    assert "127.0.0.1" not in sidecar and str(tmp_path) not in sidecar


def test_the_paper_lets_the_model_judge_and_one_line_make_a_rule(
    compile_ivo, tmp_path, module
):
    write_story(tmp_path / "story.txt", scenes=75)
    _, requests = compile_ivo("--preset", "paper", script=model(REFUSES, SINGS))
    rules = rules_of(parse(module.read_bytes()))
    assert SINGS[1] in [rule.statement.text for rule in rules if not rule.path]
    assert paths(module)[REFUSES[1]] == [(REFUSES[0], True)]
    assert "def after_una" in module.read_text()
    assert "def voice" not in module.read_text()
    assert sum(bool(field(each, "Question")) for each in requests) > 60


def test_a_rule_for_the_scenes_that_answer_no_goes_in_the_false_arm(
    compile_ivo, module
):
    compile_ivo(script=model(("Is Ivo left alone?", REFUSES[1])))
    assert paths(module)[REFUSES[1]] == [("Is Ivo left alone?", False)]


def test_a_goal_about_someone_grows_where_they_acted_last(compile_ivo, module):
    goal = "how he treats Una"
    compile_ivo("--goal", goal, script=model(ASKS, topic=goal))
    assert "def goal_how_he_treats_una" in module.read_text()
    assert paths(module)[ASKS[1]] == [("Did Una act last?", True)]


def test_too_many_candidates_are_merged(compile_ivo, module):
    guesses = iter(range(1000))

    def script(request):
        if "merge them" in prompt_of(request):
            return proposal(ASKS)
        return proposal(*[("Is it?", f"Ivo hums {next(guesses)}.") for _ in range(3)])

    compile_ivo(script=script)
    assert ASKS[1] in paths(module) and "hums" not in module.read_text()


def test_rules_and_edits_outlast_other_proposals_and_a_keyless_compile(
    compile_ivo, tmp_path, module
):
    compile_ivo()
    module.write_text(module.read_text().replace(ASKS[1], "Ivo pries."))
    edited = module.read_bytes()
    compile_ivo(script=model(SINGS), name="another")
    assert module.read_bytes() == edited
    before = files_in(tmp_path)
    run, _ = compile_ivo(script=None)
    assert files_in(tmp_path) == before and "2, kept unchecked" in run.stdout
    assert compile_ivo("--check", script=None)[0].exit_code == 0


def test_a_rule_goes_when_the_story_turns_against_it(compile_ivo, tmp_path, module):
    compile_ivo()
    write_story(tmp_path / "story.txt", refuses=False)
    assert compile_ivo("--check")[0].exit_code == 1
    compile_ivo()
    assert REFUSES[1] not in paths(module) and ASKS[1] in paths(module)


def test_dropping_a_models_rules_is_announced(compile_ivo, module):
    compile_ivo()
    run, _ = compile_ivo("--fresh", script=None)
    assert "2, dropped" in run.stdout and ASKS[1] not in paths(module)


def test_a_dry_run_estimates_and_sends_nothing(compile_ivo, module):
    run, requests = compile_ivo("--dry-run")
    assert not requests and not module.exists()
    # Four topics and one relation, each with three samples and a merge.
    assert "Ivo: about 20 requests" in run.stdout and "Not estim" not in run.stdout


@pytest.mark.parametrize("with_story", [True, False])
def test_a_dry_run_says_what_it_leaves_out(storyc, tmp_path, with_story):
    profile = tmp_path / "zed.md"
    profile.write_text("Zed lies.")
    story = [write_story(tmp_path / "story.txt")] * with_story
    options = "--profile", profile, "--states", "--arcs", "--character", "Zed"
    with scripted_server(HABITS) as server:
        named = "--model", "m", "--base-url", server.url
        run = storyc("compile", *story, *options, *named, "--dry-run")
    assert run.exit_code == 0 and not server.requests
    assert "Not estimated: the requests for --profile, --states, --arcs" in run.stdout


def test_a_spent_budget_writes_nothing_and_the_next_run_resumes(compile_ivo, module):
    run, first = compile_ivo("--max-requests", "4")
    assert run.exit_code and len(first) == 4 and not module.exists()
    run, rest = compile_ivo()
    assert ASKS[1] in paths(module)
    assert not {*map(prompt_of, first)} & {*map(prompt_of, rest)}


@pytest.mark.parametrize(
    "fault",
    [
        error(401, "Incorrect API key"),
        "import os",
        proposal(),
        proposal(("...", "...")),
        proposal(("Is it?", "Ivo " + "talks " * 99)),
        proposal(("Is it?", "Ivo \x1b[2J.")),
    ],
)
def test_one_bad_reply_writes_no_thinner_module(compile_ivo, module, fault):
    def script(request):
        return fault if field(request, "Topic") == "Ivo's ability" else HABITS(request)

    run, _ = compile_ivo(script=script)
    assert run.exit_code and run.stderr and not module.exists()


def test_a_reply_that_looks_like_code_stays_text(compile_ivo, module):
    text = 'Ivo asks."); raise SystemExit # """ {{ x }}.'
    compile_ivo(script=model(("Is it?", text)))
    with storyc_runtime.use(answer):
        assert text in guidance(module, "Una: Hello.")


@pytest.mark.parametrize(
    ("options", "script", "message"),
    [
        (["--goal", "boats"], None, "--goal: applies only to a language model"),
        (["--preset", "best"], HABITS, "give default or paper"),
        (["--judge", "nowhere"], HABITS, "no such folder"),
        (["--goal", " "], HABITS, "--goal: give each as one line"),
    ],
)
def test_bad_options_are_explained_before_any_request(
    compile_ivo, options, script, message
):
    run, requests = compile_ivo(*options, script=script)
    assert run.exit_code and message in run.stderr and not requests


def test_a_project_file_cannot_name_a_server(storyc, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "storyc.toml").write_text('base-url = "http://127.0.0.1/v1"')
    assert "storyc.toml:1: a project file cannot name" in storyc("compile").stderr
