import re
import shutil
import subprocess
import sys

import pytest

from tests.benchmarks.check import hundred_gates
from tests.example import FORMAT_1, ROOT, SCRIPT, files_in

CONFLICT = b"<<<<<<< HEAD\n1\n=======\n2\n>>>>>>> theirs\n"


@pytest.fixture
def out(tmp_path):
    return shutil.copytree(FORMAT_1, tmp_path / "out")


def edit(path, old, new):
    assert old in path.read_bytes()
    path.write_bytes(path.read_bytes().replace(old, new, 1))


def reported(run):
    return re.findall(r"(?m)^.*character_(\S+?):\d+:\d+: ([\w-]+): ", run.stdout)


def test_the_compiled_example_is_clean_with_or_without_sidecars(storyc, out):
    assert storyc("check", out).exit_code == 0
    for sidecar in out.glob("*.lock.json"):
        sidecar.unlink()
    assert storyc("check", out).stdout == "Checked 5 modules: no problems.\n"


def test_one_run_reports_every_file_and_changes_none_that_it_cannot_read(storyc, out):
    edit(out / "character_bess.py", b"FORMAT = ", b"FORMAT = 9")
    edit(out / "character_mara.py", b"is True:", b"is True")
    edit(out / "character_odo.lock.json", b"{\n", b"{\n" + CONFLICT)
    edit(out / "character_quill.py", b"FORMAT", CONFLICT + CONFLICT + b"FORMAT")
    edit(out / "character_tib.py", b"is False:", b"is True:")
    (out / "character_tib.lock.json").write_text("{")
    before = files_in(out)
    run = storyc("check", out, "--fix")
    assert reported(run) == [
        ("bess.py", "newer-format"),
        ("mara.py", "syntax-error"),
        ("odo.lock.json", "conflict-marker"),
        *[("quill.py", "conflict-marker")] * 2,
        ("tib.py", "repeated"),
        ("tib.lock.json", "broken-sidecar"),
    ]
    assert run.exit_code == 2 and files_in(out) == before


@pytest.mark.parametrize(
    ("data", "code"),
    [
        (b"", "not-a-module"),
        (b"\x00\xff\xfe", "syntax-error"),
        ("FORMAT = 1".encode("utf-16"), "syntax-error"),
        (b"x = " + b"-" * 5000 + b"1", "unreadable"),
        (b"#" * 2_000_000, "unreadable"),
    ],
    ids=["empty", "binary", "utf-16", "deep", "large"],
)
def test_a_file_that_is_no_module_gets_one_error(storyc, tmp_path, data, code):
    (tmp_path / "character_x.py").write_bytes(data)
    run = storyc("check", tmp_path)
    assert (run.exit_code, reported(run)) == (2, [("x.py", code)])


def test_a_folder_with_no_module_is_an_error(storyc, tmp_path):
    assert storyc("check", tmp_path).exit_code == 2


def test_a_conflict_in_a_docstring_is_found_and_an_underline_is_not(storyc, out):
    module = out / "character_mara.py"
    edit(module, b'"""How', b'"""Captain\n=======\nHow')
    assert storyc("check", module).exit_code == 0
    edit(module, b"=======\n", CONFLICT)
    run = storyc("check", module)
    assert (run.exit_code, reported(run)) == (1, [("mara.py", "conflict-marker")])


@pytest.mark.parametrize(
    ("start", "newline"), [(b"", b"\n"), (b"\xef\xbb\xbf", b"\r\n")]
)
def test_fix_undoes_slips_byte_for_byte_and_only_once(storyc, out, start, newline):
    module = out / "character_mara.py"
    edit(module, b"\nCHARACTER = ", b" # \xc3\xa9  \x0c\nCHARACTER=")
    sound = start + module.read_bytes().replace(b"\n", newline)
    edit(module, b"from storyc_runtime import check_scene\n\n", b"")
    module.write_bytes(start + module.read_bytes().replace(b"\n", newline))
    edit(module, b"    return statements" + newline, b"")
    sound = sound.replace(
        newline * 2 + b"    return statements" + newline,
        newline + b"    return statements" + newline * 2,
        1,
    )
    module.chmod(0o750)
    run = storyc("check", module, "--fix")
    assert run.exit_code == 0 and "2 fixed" in run.stdout
    assert module.read_bytes() == sound and module.stat().st_mode & 0o777 == 0o750
    written = module.stat().st_mtime_ns
    assert storyc("check", module, "--fix").stdout.endswith(": no problems.\n")
    assert module.stat().st_mtime_ns == written


def test_a_module_named_along_with_its_sidecar_is_checked_once(storyc, out):
    run = storyc("check", out / "character_odo.lock.json", out / "character_odo.py")
    assert run.stdout == "Checked 1 module: no problems.\n"


def test_with_no_path_the_projects_folder_is_checked(storyc, out, monkeypatch):
    (out.parent / "storyc.toml").write_text('out = "out"')
    monkeypatch.chdir(out.parent)
    assert "Checked 5 modules" in storyc("check").stdout


def test_the_module_never_runs_and_its_text_stays_inert(storyc, out):
    module = out / "character_mara.py"
    edit(module, b"FORMAT", b"raise SystemExit(9)\nFORMAT")
    edit(
        module, b'("Mara tends to give orders', b'("Mara \\x1b[2J tends to give orders'
    )
    run = storyc("check", module)
    assert run.exit_code == 1 and "\\x1b[2J" in run.stdout and "\x1b" not in run.stdout


def test_a_missing_story_is_one_message(storyc, out):
    run = storyc("check", out, "--story", SCRIPT.with_name("lost.txt"))
    assert run.exit_code == 2 and "no such file" in run.stderr


def test_a_plain_check_loads_no_heavy_library(tmp_path):
    command = [sys.executable, "-X", "importtime", "-m", "storyc", "check"]
    run = subprocess.run(
        [*command, hundred_gates(tmp_path)], capture_output=True, text=True, check=True
    )
    loaded = set(re.findall(r"(?m)\| +(\w+)$", run.stderr))
    assert "libcst" in loaded and not loaded & {"torch", "numpy", "scipy", "black"}


def test_the_hook_takes_modules_and_sidecars_only():
    hook = (ROOT / ".pre-commit-hooks.yaml").read_text()
    (pattern,) = re.findall(r"files: '(.*)'", hook)
    assert f"files: '{pattern}'" in (ROOT / "docs" / "editing.md").read_text("utf-8")
    assert all(re.search(pattern, f"cast/{name}") for name in files_in(FORMAT_1))
    assert not re.search(pattern, "tests/test_character_mara.py")
