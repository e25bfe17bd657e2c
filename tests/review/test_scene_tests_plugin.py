import shutil
import subprocess
import sys
import textwrap

from tests.example import FORMAT_1

TESTS = """\
Character: Odo
== He exclaims
Answer yes: everything else
Must: tends to exclaim
== He keeps calm
Answer yes: everything else
Must not: tends to exclaim
"""


def pytest_in(folder, *options):
    command = [sys.executable, "-m", "pytest", "-p", "no:cacheprovider", *options]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


def test_pytest_has_an_item_a_test_and_the_commands_failure_text(
    tmp_path, storyc, monkeypatch
):
    (tmp_path / "crew.scenes").write_text(TESTS)
    (tmp_path / "out").mkdir()
    shutil.copy(FORMAT_1 / "character_odo.py", tmp_path / "out")
    run = pytest_in(tmp_path, "-v", "--storyc-modules=out")
    assert run.returncode == 1
    assert "crew.scenes::He exclaims PASSED" in run.stdout
    assert "crew.scenes::He keeps calm FAILED" in run.stdout

    monkeypatch.chdir(tmp_path)
    printed = storyc("test", "--modules", "out").stdout
    report = printed.split("FAILED He keeps calm\n")[1].split("\n\n")[0]
    assert "crew.scenes:7" in report
    assert textwrap.dedent(report) in run.stdout
    assert not list(tmp_path.rglob("__pycache__"))


def test_a_mistake_in_a_file_stops_collection_without_a_traceback(tmp_path):
    (tmp_path / "crew.scenes").write_text(TESTS + "Tib: Hello.\n")
    run = pytest_in(tmp_path)
    assert run.returncode == 2
    assert "crew.scenes:8: this line is not understood" in run.stdout
    assert "reading.py" not in run.stdout


def test_a_project_without_scene_tests_loads_only_the_hook(tmp_path):
    (tmp_path / "test_other.py").write_text(
        "import sys\n"
        "def test_imports():\n"
        "    ours = {name for name in sys.modules if name.startswith('storyc')}\n"
        "    assert ours == {'storyc', 'storyc.review', 'storyc.review.scene_tests',\n"
        "                    'storyc.review.scene_tests.plugin'}\n"
        "    assert not {'libcst', 'typer', 'numpy', 'torch'} & set(sys.modules)\n"
    )
    run = pytest_in(tmp_path)
    assert run.returncode == 0, run.stdout
