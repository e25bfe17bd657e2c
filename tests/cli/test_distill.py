import json
import random
import re
import shutil

import pytest

import storyc as api
from storyc.learn.distill import distill
from storyc.llm import Chat, Server
from storyc.nlp.distilled_features import READING, Features
from storyc.nlp.lessons import ACTIONS, SCENES, WORDS, Lesson, Lessons
from storyc.nlp.statements import Verdict
from storyc.nlp.teacher import Teacher
from storyc_runtime import NoCheckerError, check_scene, discovery
from tests.chat_server import scripted_server

THINGS = "key map rope lamp knife coat flag book ring cup hat oar net drum"
# The teacher says the opposite of the truth, so no untaught checker can agree with it.
RULE = {"Mara has the {}.": "no", "Mara has no {}.": "yes", "Gulls cry.": "unknown"}
CASES = [(t, line.format(t), w) for t in THINGS.split() for line, w in RULE.items()]
QUESTION = "Does Mara have the {}?"
# Worded as the question's claim is, so that the model reads it only once.
STATEMENT = "Mara does have the {}."


def by_the_rule(request):
    asked = request["messages"][-1]["content"]
    return {"answer": next(word for _, line, word in CASES if line in asked)}


def teach(teacher, cases, kind=SCENES, asked=QUESTION):
    Lessons().record(
        Lesson(teacher, kind, asked.format(thing), line, "", word)
        for thing, line, word in cases
    )


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    """A checker and its figures, distilled after the teacher's server has gone."""
    home = tmp_path_factory.mktemp("distill")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("STORYC_CACHE", str(home / "cache"))
        with scripted_server(by_the_rule) as server:
            teacher = Teacher(Chat(Server("contrary", server.url)))
            teacher.scenes([(line, QUESTION.format(t)) for t, line, _ in CASES])
            teacher.actions([("Mara", s, STATEMENT.format(t)) for t, s, _ in CASES])
            teacher.scenes([("Gulls cry.", "Did Mara act last?")])
        yield home / "checker", distill("contrary", home / "checker", 100).agreement


@pytest.fixture
def folder(trained, tmp_path):
    return shutil.copytree(trained[0], tmp_path / "checker")


@pytest.fixture
def no_comparison(trained, monkeypatch):
    """Spare a test the local checker's passes. Its features are cached already."""
    monkeypatch.setattr("storyc.learn.distill.LocalChecker", lambda: lambda *_: None)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def edit(folder, **changes):
    path = folder / "checker.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


@pytest.mark.parametrize("kind", [SCENES, ACTIONS])
def test_a_rule_is_learned_and_measured_on_whole_unseen_questions(trained, kind):
    agreed = trained[1][kind]
    assert (agreed.trained_on, agreed.held_out, agreed.held_out_asked) == (30, 12, 4)
    assert agreed.distilled >= 11
    assert agreed.commonest == 4
    assert agreed.local <= 4


def test_the_runtime_answers_from_a_folder_and_keeps_no_scene(folder, monkeypatch):
    monkeypatch.setenv("STORYC_CHECKER", str(folder))
    monkeypatch.setenv("STORYC_CACHE", str(folder.parent / "cache"))
    answers = [check_scene(s.format("bell"), QUESTION.format("bell")) for s in RULE]
    assert answers == [False, True, None]
    assert check_scene("Mara: Hello.", "Did Mara act last?") is True
    assert check_scene("", QUESTION.format("bell")) is None
    assert not list(folder.parent.glob("cache/features*"))


def test_the_folder_judges_statements_as_its_teacher_did(folder):
    checker = api.DistilledChecker(folder)
    assert [
        checker.verdict("Mara", line.format("bell"), STATEMENT.format("bell"))
        for line in RULE
    ] == [Verdict.CONTRADICTS, Verdict.SUPPORTS, Verdict.UNRELATED]


@pytest.mark.usefixtures("no_comparison")
def test_a_teacher_with_no_rule_gets_a_low_figure_and_replaces_ours(folder, storyc):
    chance = random.Random(0)
    teach("dice", [(thing, line, chance.choice(WORDS)) for thing, line, _ in CASES])
    (folder / "notes.txt").write_text("mine")
    before = contents(folder)
    run = storyc("distill", "--model", "dice", "--out", folder)
    assert int(re.search(r"distilled checker +(\d+)%", run.stdout)[1]) < 70
    assert "Actions: left to the local checker (0 answers" in run.stdout
    assert contents(folder).keys() & before.keys() == {"checker.json", "notes.txt"}
    assert len(contents(folder)) == 3


@pytest.mark.usefixtures("no_comparison")
def test_a_teacher_with_two_answers_gives_the_same_bytes_twice(tmp_path):
    teach("sure", [(t, line, w.replace("unknown", "yes")) for t, line, w in CASES])
    for name in "ab":
        assert distill("sure", tmp_path / name, 100).agreement[SCENES].distilled == 12
    assert contents(tmp_path / "a") == contents(tmp_path / "b")


def test_saved_heads_still_get_the_features_they_were_trained_on(trained):
    features = Features()
    scene = features.of_scene("Finn: Catch!\nMara has the key.", "Is Mara glad?", False)
    action = features.of_action("Mara has the key.", "Mara owns the key.")
    found = [row[i] for row in (scene, action) for i in (0, 1, READING, READING + 1)]
    in_format_1 = [-8.64, 0.12, -8.57, 0.18, 4.93, -0.2, -7.17, -0.03]
    assert found == pytest.approx(in_format_1, abs=0.02)


@pytest.mark.parametrize(
    ("cases", "model", "message"),
    [
        ([], "small", "no model's answers are here"),
        (CASES, "smal", "Give --model one of: small."),
        (CASES[:30], "small", "30 answers to 10 questions, and it takes 40 to 8"),
        ([(t, s, "yes") for t, s, _ in CASES], "small", 'to train on is "yes"'),
    ],
)
def test_too_little_to_learn_from_is_explained(
    storyc, tmp_path, monkeypatch, cases, model, message
):
    monkeypatch.setenv("STORYC_CACHE", str(tmp_path))
    teach("small", cases)
    run = storyc("distill", "--model", model, "--out", tmp_path / "out")
    assert run.exit_code == 2 and message in run.stderr
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("name", ["notes.txt", "checker.json"])
def test_someone_elses_folder_or_file_is_left_alone(trained, storyc, tmp_path, name):
    (tmp_path / name).write_text('{"format": 1}')
    for out in (tmp_path, tmp_path / name):
        run = storyc("distill", "--model", "contrary", "--out", out)
        assert run.exit_code == 2 and "Nothing was written" in run.stderr
    assert contents(tmp_path) == {name: b'{"format": 1}'}


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda f: edit(f, format=2), "Upgrade storyc"),
        (lambda f: edit(f, format="1"), "not a distilled checker"),
        (lambda f: edit(f, base="other"), "another model"),
        (lambda f: edit(f, weights="../heads.npz"), "names no file"),
        (lambda f: edit(f, answers={SCENES: ["yes"]}), "do not fit"),
        (lambda f: edit(f, answers=3), "broken"),
        (lambda f: (f / "checker.json").write_text("{"), "not a distilled checker"),
        (lambda f: next(f.glob("*.npz")).write_bytes(b"PK"), "have been changed"),
        (lambda f: next(f.glob("*.npz")).unlink(), "broken"),
    ],
)
def test_a_broken_or_newer_folder_is_explained(folder, monkeypatch, damage, message):
    damage(folder)
    with pytest.raises(api.StorycError, match=message):
        api.DistilledChecker(folder)
    monkeypatch.setenv("STORYC_CHECKER", str(folder))
    with pytest.raises(NoCheckerError, match=message):
        discovery.default_checker()
