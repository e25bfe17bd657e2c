import json
import shutil
import subprocess
import sys

import pytest

from storyc import vendoring
from tests.example import FORMAT_1


@pytest.fixture
def source(tmp_path, monkeypatch):
    """The installed runtime, which a test may upgrade."""
    path = shutil.copytree(
        vendoring.RUNTIME_FOLDER, tmp_path / "site" / "storyc_runtime"
    )
    monkeypatch.setattr(vendoring, "RUNTIME_FOLDER", path)
    return path


@pytest.fixture
def copy(storyc, source, tmp_path):
    assert storyc("vendor", tmp_path / "game").exit_code == 0
    return tmp_path / "game" / "storyc_runtime"


def append(path, text):
    path.write_bytes(path.read_bytes() + text.encode())


def files(folder):
    return {p.name: (p.read_bytes(), p.stat().st_mtime_ns) for p in folder.iterdir()}


def test_the_copy_runs_a_module_with_nothing_installed(copy):
    assert "MIT" in (copy / "LICENSE").read_text()
    shutil.copy(FORMAT_1 / "character_mara.py", copy.parent)
    code = (
        "import character_mara as mara, storyc_runtime as r\n"
        "print(r.guide(mara, 'Tib: Why?', checker=r.FixedAnswers({})).text)"
    )
    command = [sys.executable, "-S", "-E", "-X", "utf8", "-c", code]
    said = subprocess.check_output(command, cwd=copy.parent).splitlines()
    assert said[0].startswith(b"Mara") and said[-1].startswith(b"If ")


def test_a_second_run_touches_nothing_whatever_git_did_to_line_ends(storyc, copy):
    for path in copy.iterdir():
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    before = files(copy)
    run = storyc("vendor", copy.parent)
    assert (run.stdout, run.stderr) == (f"{copy} is up to date\n", "")
    assert files(copy) == before


def test_an_upgrade_adds_replaces_and_removes_around_a_persons_work(
    storyc, source, copy
):
    append(copy / "chat.py", "# Mine.\n")
    (copy / "mine.py").write_text("# Mine.\n")
    (copy / "remote.py").unlink()
    append(source / "cache.py", "# Newer.\n")
    (source / "budget.py").rename(source / "limits.py")
    run = storyc("vendor", copy.parent)
    assert run.exit_code == 0 and "chat.py: kept" in run.stderr
    for name in ("cache.py", "limits.py", "remote.py"):
        assert (copy / name).read_bytes() == (source / name).read_bytes()
    assert not (copy / "budget.py").exists()
    assert all(
        "# Mine." in (copy / n).read_text("utf-8") for n in ("chat.py", "mine.py")
    )


@pytest.mark.parametrize(
    "upgrade", [lambda p: append(p, "# Newer.\n"), lambda p: p.unlink()]
)
def test_an_upgrade_that_meets_an_edit_writes_nothing(storyc, source, copy, upgrade):
    append(copy / "chat.py", "# Mine.\n")
    storyc("vendor", copy.parent)
    upgrade(source / "chat.py")
    append(source / "cache.py", "# Newer.\n")
    before = files(copy)
    run = storyc("vendor", copy.parent)
    assert run.exit_code == 2 and run.stderr.startswith(f"{copy / 'chat.py'}: ")
    assert files(copy) == before
    (copy / "chat.py").unlink()
    assert storyc("vendor", copy.parent).exit_code == 0


def test_an_interrupted_upgrade_is_finished_by_the_next_run(storyc, source, copy):
    for path in (source / "cache.py", source / "chat.py", copy / "cache.py"):
        append(path, "# Newer.\n")
    assert storyc("vendor", copy.parent).exit_code == 0
    assert (copy / "chat.py").read_bytes() == (source / "chat.py").read_bytes()


def test_a_copy_made_by_hand_is_adopted_only_if_it_is_the_same(storyc, copy):
    (copy / "vendored.json").unlink()
    assert storyc("vendor", copy.parent).exit_code == 0
    (copy / "vendored.json").unlink()
    append(copy / "chat.py", "# Mine.\n")
    assert "chat.py: may hold your edits" in storyc("vendor", copy.parent).stderr


@pytest.mark.parametrize("record", ["", "[]", '{"sha256": 3}', "<<<<<<< HEAD"])
def test_a_damaged_record_is_named(storyc, copy, record):
    (copy / "vendored.json").write_text(record)
    run = storyc("vendor", copy.parent)
    assert run.exit_code == 2 and "vendored.json: damaged" in run.stderr


def test_a_record_cannot_remove_a_file_outside_the_copy(storyc, copy):
    outside = shutil.copy(copy / "chat.py", copy.parent / "game.py")
    digests = json.loads((copy / "vendored.json").read_text())["sha256"]
    digests["../game.py"] = digests["chat.py"]
    (copy / "vendored.json").write_text(json.dumps({"sha256": digests}))
    assert storyc("vendor", copy.parent).exit_code == 0
    assert outside.exists()


def test_a_wrong_place_is_refused(storyc, source, copy):
    assert "not a folder" in storyc("vendor", copy / "chat.py").stderr
    assert "the folder above" in storyc("vendor", copy).stderr
    assert "own runtime" in storyc("vendor", source.parent).stderr
