import json
import random
import re
import shutil
import zlib

import numpy as np
import pytest

import storyc as api
from storyc.learn.distill import distill
from storyc.nlp.distilled_features import READING, WIDTH, Features
from storyc.nlp.lessons import ACTIONS, SCENES, WORDS, Lesson, Lessons
from storyc.nlp.statements import StatementJudge, Verdict
from storyc_runtime import NoCheckerError, check_scene, discovery
from tests.example import GENERATED, SCRIPT

THINGS = "key map rope lamp knife coat flag book ring cup hat oar net drum"
# The teacher says the opposite of the truth, so no untaught checker can agree with it.
RULE = {"Mara has the {}.": "no", "Mara has no {}.": "yes", "Gulls cry.": "unknown"}
CASES = [(t, line.format(t), w) for t in THINGS.split() for line, w in RULE.items()]
QUESTION = "Does Mara have the {}?"
STATEMENT = "Mara has the {}."


def teach(teacher, cases, kind=SCENES, asked=QUESTION, name=""):
    Lessons().record(
        Lesson(teacher, kind, asked.format(thing), line, name, word)
        for thing, line, word in cases
    )


def bag_of_words(self, text, asked, on_disk=True):
    row = np.zeros(WIDTH, dtype="<f4")
    row[[zlib.crc32(word.encode()) % WIDTH for word in text.split()]] = 1
    return row


def honestly(text, asked):
    return "no" not in text.split() if "has" in text else None


def stand_in(patch, features=True):
    """Replace the local model, which takes a third of a second to read a case."""
    verdicts = {True: Verdict.SUPPORTS, False: Verdict.CONTRADICTS}
    patch.setattr("storyc.learn.distill.LocalChecker", lambda: honestly)
    patch.setattr(
        StatementJudge,
        "verdict",
        lambda _, name, *case: verdicts.get(honestly(*case), Verdict.UNRELATED),
    )
    if features:
        patch.setattr(Features, "of_scene", bag_of_words)
        patch.setattr(Features, "of_action", bag_of_words)


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    """A checker and its figures."""
    home = tmp_path_factory.mktemp("distill")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("STORYC_CACHE", str(home / "cache"))
        teach("contrary", CASES)
        teach("contrary", CASES, ACTIONS, STATEMENT, "Mara")
        teach("contrary", [("", "Gulls cry.", "no")], asked="Did Mara act last?")
        with pytest.MonkeyPatch.context() as quick:
            stand_in(quick)
            agreement = distill("contrary", home / "checker", 100).agreement
        yield home / "checker", agreement


@pytest.fixture
def folder(trained, tmp_path):
    return shutil.copytree(trained[0], tmp_path / "checker")


@pytest.fixture
def quick(trained, monkeypatch):
    stand_in(monkeypatch)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def edit(folder, **changes):
    path = folder / "checker.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


@pytest.mark.parametrize("kind", [SCENES, ACTIONS])
def test_a_rule_is_learned_and_measured_on_whole_unseen_questions(trained, kind):
    agreed = trained[1][kind]
    assert (agreed.trained_on, agreed.held_out_asked) == (30, 4)
    assert agreed.held_out == {"no": 4, "unknown": 4, "yes": 4}
    assert agreed.distilled.agreed == agreed.held_out
    assert agreed.local.agreed == {"no": 0, "unknown": 4, "yes": 0}
    assert agreed.commonest.overall == pytest.approx(1 / 3)


def test_the_real_model_learns_a_rule_and_the_runtime_keeps_no_scene(
    tmp_path, monkeypatch
):
    stand_in(monkeypatch, features=False)
    monkeypatch.setenv("STORYC_CACHE", str(tmp_path / "taught"))
    # Each case thrice, so that the model reads only sixteen.
    for name in "abc":
        teach("contrary", [x for x in CASES[:24] if x[2] != "unknown"], name=name)
    result = distill("contrary", tmp_path / "checker", 100)
    assert result.agreement[SCENES].distilled.balanced == 1

    monkeypatch.setenv("STORYC_CHECKER", str(tmp_path / "checker"))
    monkeypatch.setenv("STORYC_CACHE", str(tmp_path / "cache"))
    assert check_scene("Mara has the bell.", QUESTION.format("bell")) is False
    assert check_scene("Mara has no bell.", QUESTION.format("bell")) is True
    assert check_scene("Mara: Hello.", "Did Mara act last?") is True
    assert check_scene("", QUESTION.format("bell")) is None
    assert not list(tmp_path.glob("cache/features*"))


@pytest.mark.usefixtures("quick")
def test_a_recorded_compile_teaches_and_its_rare_yeses_count_for_half(
    storyc, tmp_path, monkeypatch
):
    monkeypatch.setenv("STORYC_CACHE", str(tmp_path / "cache"))
    replies = shutil.copy(GENERATED / "replies.jsonl", tmp_path)
    model = "--model", "recorded"
    where = "--replies", replies, "--batch", tmp_path / "batch", "--out", tmp_path
    run = storyc("compile", SCRIPT, "--character", "Odo", *model, *where)
    assert run.exit_code == 0
    run = storyc("distill", *model, "--out", tmp_path / "checker", "--limit", 60)
    figures = re.findall(r"commonest answer +(\d+)% +(\d+)%  \((.*)\)", run.stdout)
    (overall, balanced, counts), actions = figures
    assert int(overall) > 85 and (balanced, actions[1]) == ("50", "33")
    assert re.fullmatch(r"no (\d+)/\1, yes 0/([4-9]|\d\d)", counts)


@pytest.mark.usefixtures("quick")
def test_the_local_checkers_none_is_a_no_to_a_teacher_that_never_says_unknown(tmp_path):
    teach("blunt", [(t, line, w.replace("unknown", "no")) for t, line, w in CASES])
    local = distill("blunt", tmp_path, 100).agreement[SCENES].local
    assert local.agreed == {"no": 4, "yes": 0}
    assert (local.overall, local.balanced) == pytest.approx((1 / 3, 1 / 4))


@pytest.mark.usefixtures("quick")
def test_the_runtime_gives_all_three_answers_from_a_folder(folder, monkeypatch):
    monkeypatch.setenv("STORYC_CHECKER", str(folder))
    answers = [check_scene(s.format("bell"), QUESTION.format("bell")) for s in RULE]
    assert answers == [False, True, None]


@pytest.mark.usefixtures("quick")
def test_a_scene_is_read_only_as_far_back_as_the_teacher_read(folder):
    scene, asked = "Mara has no bell.\nGulls cry.", [QUESTION.format("bell")]
    alone = api.DistilledChecker(folder).chances("Gulls cry.", asked)
    assert api.DistilledChecker(folder).chances(scene, asked) == alone
    # A folder from before this was recorded reads the whole scene.
    edit(folder, lines={})
    assert api.DistilledChecker(folder).chances(scene, asked) > alone


@pytest.mark.usefixtures("quick")
def test_the_folder_judges_statements_as_its_teacher_did(folder):
    checker = api.DistilledChecker(folder)
    assert [
        checker.verdict("Mara", line.format("bell"), STATEMENT.format("bell"))
        for line in RULE
    ] == [Verdict.CONTRADICTS, Verdict.SUPPORTS, Verdict.UNRELATED]


@pytest.mark.usefixtures("quick")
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


@pytest.mark.usefixtures("quick")
def test_a_teacher_with_two_answers_gives_the_same_bytes_twice(tmp_path):
    teach("sure", [(t, line, w.replace("unknown", "yes")) for t, line, w in CASES])
    for name in "ab":
        agreed = distill("sure", tmp_path / name, 100).agreement[SCENES]
        assert agreed.distilled.overall == 1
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
