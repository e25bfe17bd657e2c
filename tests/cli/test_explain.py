import runpy
import shutil
import textwrap
from random import Random
from types import SimpleNamespace

import pytest

from storyc_runtime import FixedAnswers, guide, use
from tests.example import FORMAT_1, GENERATED, KEYLESS, SCRIPT

ODO = FORMAT_1 / "character_odo.py"
ORDER = "Has someone just given an order?"


def test_explain_shows_answers_statements_and_the_lines_behind_them(storyc, tmp_path):
    module = shutil.copytree(FORMAT_1, tmp_path / "generated") / ODO.name
    (tmp_path / "examples").mkdir()
    story = shutil.copy(SCRIPT, tmp_path / "examples")
    scene = r"Tib: Help!\nMara: Start the engine. Now."
    run = storyc("explain", module, "--scene", scene)
    assert f"yes    {ORDER}" in run.stdout
    assert "Odo tends to say “Under protest”." in run.stdout
    script = SCRIPT.read_text(encoding="utf-8").splitlines()
    cited = [row.strip() for row in run.stdout.splitlines() if story in row]
    assert cited
    for row in cited:
        number, text = row.removeprefix(f"{story}:").split(": ", 1)
        assert script[int(number) - 1] == f"Odo: {text}"


def test_explain_never_runs_the_module_and_marks_an_edit(storyc, tmp_path):
    shutil.copytree(FORMAT_1, tmp_path, dirs_exist_ok=True)
    module = tmp_path / ODO.name
    source = ODO.read_text(encoding="utf-8").replace(
        "tends to say “Under protest”", "sulks"
    )
    module.write_text(source + "raise SystemExit(9)\n", encoding="utf-8")
    with use(FixedAnswers({ORDER: True}, default=False)):
        run = storyc("explain", module, "--scene", "Mara: Go.")
    assert run.exit_code == 0
    assert f"Odo sulks.\n      {ORDER} Yes.\n      No evidence" in run.stdout


def test_a_missing_module_gets_one_message(storyc, tmp_path):
    run = storyc("explain", tmp_path / "character_x.py", "--scene", "Mara: Go.")
    assert run.exit_code == 2 and "no such file" in run.stderr


@pytest.mark.parametrize("answer", [True, False, None])
@pytest.mark.parametrize("top_k", [None, 3])
@pytest.mark.parametrize(
    "folder", [KEYLESS, GENERATED / "combined", FORMAT_1], ids=lambda path: path.name
)
def test_explain_shows_the_prompt_that_guide_gives(storyc, folder, top_k, answer):
    path, scene = folder / ODO.name, "The bell rings.\nTib: Who is Beatrice?"
    module = SimpleNamespace(**runpy.run_path(str(path)))
    options = ("--chapter", 3, "--seed", 1, *(("--top-k", top_k) if top_k else ()))
    with use(FixedAnswers({}, default=answer)):
        run = storyc("explain", path, "--scene", scene, *options)
        guidance = guide(module, scene, chapter=3, rng=Random(1), top_k=top_k)
    assert run.stdout.partition("\nThe prompt\n")[2] == "".join(
        textwrap.indent(f"[{each['role']}]\n{each['content']}\n", "  ")
        for each in guidance.messages
    )
