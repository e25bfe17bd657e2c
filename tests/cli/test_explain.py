import shutil

from storyc_runtime import FixedAnswers, use
from tests.example import GENERATED, SCRIPT

ODO = GENERATED / "character_odo.py"
ORDER = "Has someone just given an order?"


def test_explain_shows_answers_statements_and_the_lines_behind_them(storyc):
    run = storyc("explain", ODO, "--scene", r"Tib: Help!\nMara: Start the engine. Now.")
    assert f"yes    {ORDER}" in run.stdout
    assert "Odo tends to say “Under protest”." in run.stdout
    script = SCRIPT.read_text(encoding="utf-8").splitlines()
    cited = [row.strip() for row in run.stdout.splitlines() if str(SCRIPT) in row]
    assert cited
    for row in cited:
        number, text = row.removeprefix(f"{SCRIPT}:").split(": ", 1)
        assert script[int(number) - 1] == f"Odo: {text}"


def test_explain_never_runs_the_module_and_marks_an_edit(storyc, tmp_path):
    shutil.copytree(GENERATED, tmp_path, dirs_exist_ok=True)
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
