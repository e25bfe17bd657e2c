import re
import runpy
import shutil

import pytest

from storyc_runtime import FixedAnswers, use
from tests.chat_server import fresh_replies, scripted_server  # noqa: F401

WAIT = "Odo: Rain.\nBess: Tea?\n" * 5
# Mara owns up in four scenes, and sings four times in one.
STORY = (
    "# Chapter 1\n"
    + "".join(f"Tib: Who ate bun {n}?\nMara: I confess.\n{WAIT}" for n in range(4))
    + "".join(f"Odo: Verse {n}.\nMara: La la.\n" for n in range(4))
)
SHOWN_BY = {"owns up": "I confess", "sings": "La la"}
ASKED = "Has Tib just asked?"


def revision(statement, rule=1, instead=True, question=ASKED):
    when = [{"question": question, "clause": "Tib asks", "answer": True}]
    return {"rule": rule, "instead": instead, "when": when, "statement": statement}


def numbers(pattern, text):
    return [int(n) for n in re.findall(pattern, text, re.M)]


def model(revisions, gullible):
    def marks(statement, lines):
        cue = next((x for verb, x in SHOWN_BY.items() if verb in statement), "nothing")
        shows = numbers(rf"^(\d+)[)*] .*{'' if gullible else cue}", lines)
        return {"shows": shows, "against": []}

    def reply(request):
        system, user = (each["content"] for each in request["messages"])
        if '"revisions"' in system:
            return {"revisions": revisions}
        if '"answers"' in system:
            rows = [
                {"n": int(n), "yes": numbers(rf'^Scene (\d+): .*"{who}: [^"]*"$', user)}
                for n, who in re.findall(r'^(\d+)\. "\w+ (\w+)', user, re.M)
            ]
            return {"answers": rows}
        cases = re.findall(r"(?ms)^Statement \d+: (.*?)\n(.*?)\n\n", user)
        cases += [(each, user) for each in re.findall("Habit: (.*)", user)]
        return {"marks": [{"n": n, **marks(*x)} for n, x in enumerate(cases, start=1)]}

    return reply


@pytest.fixture
def evolve(storyc, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "story.txt").write_text(STORY)

    def write(profile):
        (tmp_path / "mara.md").write_text(profile)
        assert storyc("compile", "--profile", "mara.md").exit_code == 0

    def run(*revisions, gullible=False, options=()):
        before = run.module.read_bytes()
        script = model(revisions or [revision("Mara owns up.")], gullible)
        with scripted_server(script) as server:
            named = ("--model", "m", "--base-url", server.url, *options)
            done = storyc("evolve", run.module, "story.txt", *named)
        run.requests = server.requests
        assert run.module.read_bytes() == before
        return done

    write("When Tib is near, she lies. She is tall.")
    run.write = write
    run.module = tmp_path / "generated" / "character_mara.py"
    run.versions = tmp_path / "versions" / "character_mara"
    run.first = run.versions / "0001" / "character_mara.py"
    return run


def guidance(module, answer=True, **turn):
    with use(FixedAnswers({}, answer)):
        return runpy.run_path(str(module))["parse_by_scene"]("Tib: Hello.", **turn)


def edit(module, old, new):
    module.write_text(module.read_text().replace(old, new))


def test_a_rule_that_keeps_missing_is_replaced_in_a_version(evolve):
    evolve()
    assert guidance(evolve.first) == ["Mara is tall.", "Mara owns up."]
    assert guidance(evolve.first, False) == ["Mara is tall."]
    assert guidance(evolve.first, None)[1:] == ["If Tib asks, Mara owns up."]
    diff = (evolve.versions / "0001.diff").read_text()
    assert diff.startswith("Story position: story.txt:27 (Chapter 1)")
    assert re.findall(r"Shown in (\d of \d)", diff) == ["0 of 4", "4 of 4"]
    assert '+        statements.append("Mara owns up.")' in diff
    assert len(evolve.requests) == 4


def test_no_scene_after_the_last_is_read_or_counted(evolve):
    assert "not borne out 1" in evolve(options=("--scenes", 2)).stdout
    assert "bun 1" in str(evolve.requests) and "bun 2" not in str(evolve.requests)


def test_two_revisions_with_the_same_lines_are_one(evolve):
    more = revision("Mara owns up at once.", instead=False)
    assert (
        "revised 1, covered already 1" in evolve(more, revision("Mara owns up.")).stdout
    )


def test_a_rule_that_holds_is_not_replaced(evolve):
    evolve.write("When Tib is near, she owns up.")
    assert "old rule seldom wrong 1" in evolve(revision("Mara owns up gladly.")).stdout


def test_a_revision_keeps_its_rules_chapters(evolve):
    evolve.write("Until chapter 3, she lies when Tib is near.")
    evolve()
    assert guidance(evolve.first, chapter=1) == ["Mara owns up."]
    assert guidance(evolve.first, chapter=3) == []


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
    assert guidance(evolve.module) == ["Mara is tall.", "Mara owns up."]


def test_a_hand_edit_is_never_revised_and_is_in_every_version(evolve):
    edit(evolve.module, "Mara is tall.", "Mara towers.")
    run = evolve(revision("Mara owns up."), revision("Mara owns up too.", rule=2))
    assert "revised 1, refused 1" in run.stdout
    assert sorted(guidance(evolve.first)) == ["Mara owns up.", "Mara towers."]


def test_only_a_judge_that_agrees_with_everything_gets_a_warning(evolve):
    assert "no judge" not in evolve().stderr
    assert "no judge" in evolve(gullible=True, options=("--model", "yes")).stderr


@pytest.mark.parametrize(
    ("proposed", "fate"),
    [
        (revision("Mara sings.", question="Has Odo just asked?"), "not borne out"),
        (revision("Mara bakes."), "not borne out"),
        (revision("Mara owns up.", rule=9), "refused"),
        (revision("Mara: I confess."), "refused"),
        (revision("Mara owns up.", question="Why?"), "refused"),
        ("import os", "refused"),
    ],
)
def test_one_event_or_an_unsound_revision_leaves_no_version(evolve, proposed, fate):
    assert f"Of them: {fate} 1." in evolve(proposed).stdout
    assert not evolve.versions.exists()


def test_it_needs_a_model_and_a_profiles_rules(evolve, storyc):
    assert "Pass --model" in storyc("evolve", evolve.module, "story.txt").stderr
    evolve.module.with_suffix(".lock.json").unlink()
    assert "no rule from a profile" in evolve().stderr
