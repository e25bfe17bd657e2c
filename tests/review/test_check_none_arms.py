"""None arms after an edit, with the sidecar and without it."""

import pytest

from storyc.module.emit import emit
from storyc.module.sidecar import Sidecar, dump_sidecar, sidecar_path
from storyc.review.check import check_modules
from storyc.tree import Branch, Character, Question, Section, Statement

ASKED, THANKED = "Has someone just asked a question?", "Did Tib act last?"
OLD, NEW = "Mara tends to give orders.", "Mara barks, and “means” it."
CLAUSE = "If someone has just asked a question, "


def mara(question=ASKED, yes=(OLD,), no=(), unknown=(CLAUSE + OLD,)):
    arms = (tuple(map(Statement, arm)) for arm in (yes, no, unknown))
    branch = Branch(Question(question, "answer"), *arms)
    return Character("Mara", (Section("Own", (branch,)),))


@pytest.fixture(params=["with a sidecar", "without one"])
def path(request, tmp_path):
    module = tmp_path / "character_mara.py"
    if request.param == "with a sidecar":
        sidecar_path(module).write_text(dump_sidecar(Sidecar(mara(), {})))
    return module


def checked(path, character, **options):
    path.write_text(emit(character), encoding="utf-8")
    return check_modules(path, **options)


@pytest.mark.parametrize(
    ("edit", "mended"),
    [
        ({"yes": [NEW]}, [CLAUSE + NEW]),
        ({"yes": []}, []),
        ({"yes": [], "no": [OLD]}, []),
        ({"question": THANKED}, [f"If Tib acted last, {OLD}"]),
        ({"question": THANKED, "yes": [NEW]}, [f"If Tib acted last, {NEW}"]),
    ],
)
def test_a_stale_arm_becomes_what_the_compiler_would_write(path, edit, mended):
    report = checked(path, mara(**edit), fix=True)
    assert [each.code for each in report.fixed] == ["stale-none-arm"]
    assert report.findings == ()
    # A fix leaves the wrapping of the line as it was.
    wanted = emit(mara(**edit, unknown=mended))
    assert "".join(path.read_text("utf-8").split()) == "".join(wanted.split())


@pytest.mark.parametrize(
    "edit",
    [
        {"question": "Is it raining?"},
        {"yes": ["Mara sighs."], "unknown": [CLAUSE + NEW]},
        {
            "question": "Is it raining?",
            "yes": [NEW],
            "unknown": ["If it is raining, Mara sighs."],
        },
    ],
)
def test_a_stale_arm_that_needs_or_holds_a_writers_words_is_only_reported(path, edit):
    report = checked(path, mara(**edit), fix=True)
    assert [each.code for each in report.findings] == ["stale-none-arm"]
    assert path.read_text(encoding="utf-8") == emit(mara(**edit))


@pytest.mark.parametrize(
    "edit",
    [
        {"unknown": []},
        {"unknown": ["Mara waits to see."]},
        {"yes": [NEW], "unknown": ["If in doubt, Mara waits."]},
        {"yes": [NEW], "unknown": [CLAUSE + NEW]},
        {"yes": [NEW, OLD]},
        {"unknown": [f"If that was a question, {OLD}"]},
        {"question": "Is it raining?", "unknown": [f"If it is wet, {OLD}"]},
        {"question": "Did someone just ask a question?"},
    ],
)
def test_an_arm_that_still_fits_or_is_the_writers_own_is_fine(path, edit):
    assert checked(path, mara(**edit)).findings == ()


def test_the_sidecar_tells_a_reworded_none_arm_from_a_stale_one(path):
    report = checked(path, mara(unknown=[CLAUSE + "Mara may snap."]))
    assert bool(report.findings) is not sidecar_path(path).exists()


def test_a_true_arm_in_an_if_of_its_own_still_counts(path):
    path.write_text(emit(mara()).replace("elif answer is None", "if answer is None"))
    assert check_modules(path).findings == ()
