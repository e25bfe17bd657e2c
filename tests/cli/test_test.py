import os
import py_compile
import re
import shutil
from pathlib import Path

import pytest

from storyc_runtime import FixedAnswers, use
from tests.example import FORMAT_1, GENERATED, ROOT

PLANS = "Are plans being made?"
BY_HAND = """\
from storyc_runtime import check_scene

FORMAT = 1
CHARACTER = "Odo"


def parse_by_scene(scene):
    {}
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(FORMAT_1 / "character_odo.py", tmp_path)


@pytest.fixture
def run(storyc):
    """Run one test, whose own lines start at line 4. Open questions get a no."""

    def one(*lines, checker=None):
        head = ["== The test", "Character: Odo", "> Mara: We could use smoke."]
        Path("crew.scenes").write_text("\n".join([*head, *lines]), "utf-8")
        with use(checker or FixedAnswers({}, default=False)):
            return storyc("test")

    return one


def by_hand(*lines):
    Path("character_odo.py").write_text(BY_HAND.format("\n    ".join(lines)))


def edit(old, new):
    module = Path("character_odo.py")
    assert old in module.read_text("utf-8")
    module.write_text(module.read_text("utf-8").replace(old, new), "utf-8")


def test_a_scene_is_put_to_the_local_checker(storyc):
    Path("crew.scenes").write_text(
        "== Odo obeys\nCharacter: Odo\n> Mara: Get below and fix it. Now.\n"
        'Must: tends to say "Under protest"\nMust not: answer with facts and reasons'
    )
    assert "1 passed, 0 failed" in storyc("test").stdout


def test_the_example_passes_on_the_modules_that_it_names(storyc):
    result = storyc("test", ROOT / "examples" / "night-ferry.scenes")
    assert result.exit_code == 0, result.stdout


def test_the_docs_example_passes(storyc):
    manual = (ROOT / "docs" / "editing.md").read_text("utf-8")
    page = manual.partition("## Scene tests")[2]
    Path("docs.scenes").write_text(re.search("```text\n(.*?)```", page, re.S)[1])
    assert "2 passed, 0 failed" in storyc("test", "--modules", GENERATED).stdout


def test_the_words_of_an_exchange_neither_meet_nor_break_an_expectation(run):
    by_hand("from storyc_runtime import exchange", 'return [exchange("Odo: Rust.")]')
    assert run("Must: Rust").exit_code == 1
    assert "must not come out" not in run("Must not: Rust").stdout


def test_case_spacing_and_the_style_of_quotes_do_not_matter(run):
    assert run('Must: ODO  calls tib "Sprat"').exit_code == 0
    assert run('Must not: ODO  calls tib "Sprat"').exit_code == 1


def test_a_failure_shows_the_line_the_nearest_the_answers_and_what_came_out(run):
    result = run("Answer yes: has someone just given an order", "Must: tends to exlaim")
    assert result.exit_code == 1
    for line in (
        "crew.scenes:5: must come out, but did not: tends to exlaim",
        "Nearest: Odo tends to exclaim.",
        f"It needs yes to: {PLANS}",
        "yes    Has someone just given an order? (fixed)",
        f"no     {PLANS}",
        "Odo tends to say “Under protest”.",
    ):
        assert f" {line}\n" in result.stdout


def test_the_current_checker_gets_the_scene_and_only_the_open_questions(run):
    asked = {}

    def checker(scene, question):
        asked[question] = scene
        return True

    lines = f"Answer no: {PLANS}", "Must: tends to say no", "Must not: exclaim"
    assert run(*lines, checker=checker).exit_code == 0
    assert PLANS not in asked
    assert set(asked.values()) == {"Mara: We could use smoke."}


@pytest.mark.parametrize(
    ("line", "code"),
    [
        ("Must: tends to exclaim", 1),
        ("Must not: tends to exclaim", 1),
        ("Must: If plans are being made", 0),
        ("Must: short temper", 0),
    ],
)
def test_an_unsure_answer_passes_only_a_test_that_asks_for_it(run, line, code):
    result = run(f"Answer unsure: {PLANS}", line)
    assert result.exit_code == code
    assert ("An unsure answer gave" in result.stdout) == bool(code)


def test_a_reworded_unsure_arm_is_still_unsure_and_a_plain_if_is_not(run):
    edit("If plans are being made, Odo", "Given a plan, Odo")
    edit("Odo has a short temper.", "If crossed, Odo shouts.")
    unsure = f"Answer unsure: {PLANS}"
    assert run(unsure, "Must: tends to exclaim").exit_code == 1
    assert run(unsure, "Must: Given a plan, Odo tends to exclaim").exit_code == 0
    assert run(unsure, "Must: Odo shouts").exit_code == 0


def test_a_hand_written_if_sentence_is_unsure_too(run):
    by_hand(
        "late = check_scene(scene, 'Is it late?')",
        "return ['Odo yawns.' if late else 'If it is late, Odo yawns.']",
    )
    assert run("Answer unsure: Is it late?", "Must: Odo yawns").exit_code == 1
    assert run("Answer yes: Is it late?", "Must: Odo yawns").exit_code == 0


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("Must not: tends to exlaim", "can never fail. .* Odo tends to exclaim."),
        ("Must not: pigeon-chested paperclip", "can never fail"),
        ("Answer yes: Are plans made?", f"does nothing. .* {PLANS}"),
    ],
)
def test_a_line_that_matches_nothing_in_the_module_is_an_error(run, line, message):
    result = run(line, "Must: short temper")
    assert result.exit_code == 2
    assert re.search(f"crew.scenes:4: .*{message}", result.stdout)


def test_hand_written_code_counts_and_what_it_might_build_only_warns(run):
    by_hand("return [f'Odo glares at {scene.split(\":\")[0]}.']")
    assert run("Must not: glares at Mara").exit_code == 1
    result = run("Must: glares at Mara", "Must not: glares at Tib")
    assert result.exit_code == 0
    assert "can never fail unless hand-written code builds it" in result.stdout


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("return [{}['mood']]", "character_odo.py:8: KeyError: 'mood'"),
        ("raise SystemExit(0)", "character_odo.py:8: SystemExit: 0"),
        ("import no_lore", "character_odo.py:8: ModuleNotFoundError"),
        ("return 'x'", "returned 'x', not a list of statements"),
        ("return ['\\x1b[2J\\n']", "\\x1b[2J\\n"),
    ],
)
def test_what_goes_wrong_in_a_module_is_that_tests_failure(run, code, message):
    by_hand(code)
    result = run("Must: x")
    assert result.exit_code == 1
    assert message in result.stdout


def test_a_broken_checker_or_module_file_is_an_error(run):
    result = run("Must: temper", checker=lambda scene, question: "yes")
    assert result.exit_code == 2
    assert "crew.scenes:1: the checker gave no answer" in result.stdout
    by_hand("return [")
    result = run("Must: temper")
    assert result.exit_code == 2
    assert "character_odo.py:8" in result.stdout


def test_bytecode_is_neither_read_nor_written_and_no_state_is_kept(run):
    by_hand("from lore import moods", "return [moods.ALL.pop() + ' one']")
    Path("lore").mkdir()
    moods = Path("lore", "moods.py")
    moods.write_text("ALL = ['glad']")
    assert [run("Must: glad one").exit_code for _ in range(2)] == [0, 0]
    assert not list(Path().rglob("__pycache__"))

    for file, old, new in (
        (moods, "glad", "grim"),
        (Path("character_odo.py"), "one", "two"),
    ):
        py_compile.compile(file)
        before = file.stat()
        file.write_text(file.read_text().replace(old, new))
        os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert run("Must: grim two").exit_code == 0


def test_modules_come_from_the_option_the_line_beside_the_file_or_the_project(storyc):
    def source(head="", *options):
        body = "== T\nCharacter: Odo\n> Tib: Hi.\nMust not: from"
        Path("tests", "crew.scenes").write_text(f"{head}\n{body}")
        return storyc("test", *options).stdout

    for name in ("option", "line", "tests", "generated"):
        Path(name).mkdir()
        Path(name, "character_odo.py").write_text(
            BY_HAND.format(f"return ['from {name}']")
        )
    Path("story.txt").write_text("Odo: Hello.")
    Path("storyc.toml").write_text('stories = ["story.txt"]\nout = "generated"\n')
    assert "from option" in source("Modules: ../line", "--modules", "option")
    assert "from line" in source("Modules: ../line")
    assert "crew.scenes:3: there is no character_odo.py" in source("Modules: gone")
    assert "from tests" in source()
    Path("tests", "character_odo.py").unlink()
    assert "from generated" in source()


def test_a_bad_file_does_not_stop_the_others_and_none_runs_twice(storyc):
    good = "== T\nCharacter: Odo\nAnswer no: everything else\nMust: temper"
    Path(".hidden").mkdir()
    for name, text in (("a", "Odo: Hi."), ("b", good), (".hidden/c", good)):
        Path(f"{name}.scenes").write_text(text)
    result = storyc("test", ".", "b.scenes")
    assert result.exit_code == 2
    assert result.stdout.endswith("1 passed, 0 failed, 1 with errors.\n")


@pytest.mark.parametrize(
    ("path", "message"),
    [
        (".", "no scene tests in this folder"),
        ("gone.scenes", "no such file"),
        ("character_odo.py", "not a file of scene tests"),
    ],
)
def test_finding_no_tests_is_an_error(storyc, path, message):
    result = storyc("test", path)
    assert result.exit_code == 2
    assert message in result.stderr
