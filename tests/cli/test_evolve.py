import runpy
import shutil

import pytest

from storyc_runtime import FixedAnswers, use
from tests.chat_server import fresh_replies, scripted_server  # noqa: F401

STORY = """\
# Chapter 1
Tib: Did you eat it?
Mara: Yes, it was me.
Tib: And the jam?
Mara: That too.
"""
BY_TIB = {"question": "Did Tib act last?", "answer": True}
REVISED = {
    "rules": [
        {"when": [{**BY_TIB, "answer": False}], "chance": 1, "one_of": ["Mara lies."]},
        {"when": [BY_TIB], "chance": 1, "one_of": ["Mara owns up."]},
    ]
}


def model(verdict=None, blamed=1, revised=REVISED):
    def reply(request):
        system, user = (each["content"] for each in request["messages"])
        if system.startswith("You are Mara"):
            return "I confess." if "owns up" in system else "Not I."
        if '"verdict"' in system and "Ilse" in user and not verdict:
            return {"verdict": "entail" if "refuses" in user else "neutral"}
        if '"verdict"' in system:
            fair = "entail" if "I confess." in user else "contradict"
            return {"verdict": verdict or fair}
        return revised if '"one_of"' in system else {"rule": blamed}

    return reply


@pytest.fixture
def evolve(storyc, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "story.txt").write_text(STORY)
    (tmp_path / "mara.md").write_text("She lies. She is tall.")
    storyc("compile", "--profile", "mara.md")

    def run(**script):
        before = run.module.read_bytes()
        with scripted_server(model(**script)) as server, use(lambda *asked: True):
            named = ("--model", "m", "--base-url", server.url)
            done = storyc("evolve", run.module, "story.txt", *named)
        run.requests = server.requests
        assert run.module.read_bytes() == before
        return done

    run.module = tmp_path / "generated" / "character_mara.py"
    run.versions = tmp_path / "versions" / "character_mara"
    run.first = run.versions / "0001" / "character_mara.py"
    return run


def guidance(module, answer=True):
    with use(FixedAnswers({BY_TIB["question"]: answer}, answer)):
        return runpy.run_path(str(module))["parse_by_scene"]("Tib: Hello.")


def edit(module, old, new):
    module.write_text(module.read_text().replace(old, new))


def test_a_miss_is_scored_first_and_then_revised_into_a_version(evolve):
    run = evolve()
    assert "entail 1, neutral 0, contradict 1" in run.stdout and "50.0 of" in run.stdout
    assert guidance(evolve.first) == ["Mara owns up.", "Mara is tall."]
    assert guidance(evolve.first, False) == ["Mara lies.", "Mara is tall."]
    diff = (evolve.versions / "0001.diff").read_text()
    assert diff.startswith("Story position: story.txt:3 (Chapter 1)")
    assert '+        statements.append("Mara owns up.")' in diff
    assert "Yes, it was me" not in str(evolve.requests[0])


def test_a_second_run_asks_nothing_and_spares_an_edited_version(evolve):
    evolve()
    assert evolve().exit_code == 0 and not evolve.requests
    edit(evolve.first, "owns up", "confesses")
    assert "may hold your edits" in evolve().stderr
    assert "confesses" in evolve.first.read_text()


def test_an_adopted_version_outlives_a_recompile(evolve, storyc):
    evolve()
    shutil.copy(evolve.first, evolve.module)
    assert storyc("compile", "--profile", "mara.md").exit_code == 0
    assert guidance(evolve.module) == ["Mara owns up.", "Mara is tall."]


def test_a_hand_edit_is_never_blamed_and_is_in_every_version(evolve):
    edit(evolve.module, "Mara is tall.", "Mara towers.")
    evolve()
    assert "Rule 1" in str(evolve.requests) and "Rule 2" not in str(evolve.requests)
    assert guidance(evolve.first) == ["Mara owns up.", "Mara towers."]


def test_an_unreadable_verdict_is_counted_and_never_scored(evolve):
    run = evolve(verdict="perhaps")
    assert "neutral 0, contradict 0, unreadable 2" in run.stdout
    assert "Score" not in run.stdout and not evolve.versions.exists()


def test_a_judge_that_agrees_with_everything_gets_a_warning(evolve):
    assert "it said: entail, entail, entail" in evolve(verdict="entail").stderr


def test_a_judge_that_tells_right_from_wrong_gets_none(evolve):
    run = evolve()
    assert run.exit_code == 0 and "no judge" not in run.stderr


def only(statement, **more):
    return {"rules": [{"when": [], "chance": 1, "one_of": [statement], **more}]}


@pytest.mark.parametrize(
    ("script", "fate"),
    [
        ({"blamed": 0}, "no rule at fault 2"),
        ({"blamed": 9}, "blame unreadable 2"),
        ({"revised": only("Mara lies.")}, "rule left as it was 2"),
        ({"revised": only("Mara lies.", chance=-1)}, "revision refused 2"),
        ({"revised": only("Mara bakes.")}, "revision refused 2"),
        ({"revised": {"rules": []}}, "revision refused 2"),
        ({"revised": "import os"}, "revision refused 2"),
    ],
)
def test_a_miss_with_no_valid_revision_leaves_no_version(evolve, script, fate):
    assert fate in evolve(**script).stdout
    assert not evolve.versions.exists()


def test_it_needs_a_model_and_a_profiles_rules(evolve, storyc):
    assert "Pass --model" in storyc("evolve", evolve.module, "story.txt").stderr
    evolve.module.with_suffix(".lock.json").unlink()
    assert "no rule from a profile" in evolve().stderr
