import json
import os
import subprocess
import sys
from importlib.metadata import version

import pytest


@pytest.fixture
def script(tmp_path):
    path = tmp_path / "script.txt"
    path.write_text("さくら: Hi.\n" + "Mara: Go.\n" * 10, encoding="utf-8")
    return path


def test_cast_lists_the_busiest_first(storyc, script):
    run = storyc("cast", script)
    assert (run.exit_code, run.stdout, run.stderr) == (0, "10  Mara\n 1  さくら\n", "")


def test_cast_gives_json_over_several_files(storyc, script, tmp_path):
    more = tmp_path / "more.jsonl"
    more.write_text('{"speaker": "MARA", "text": "Stop."}')
    run = storyc("cast", script, more, "--json")
    assert json.loads(run.stdout) == {"Mara": 11, "さくら": 1}


def test_a_name_is_never_markup_or_a_terminal_escape(storyc, tmp_path):
    path = tmp_path / "a.json"
    path.write_text(json.dumps([{"speaker": "[/b]\x1b[2J\u202e\ud800", "text": "a"}]))
    assert storyc("cast", path).stdout == "1  [/b]\\u202e\ufffd\n"


def test_bad_input_is_one_inert_message(storyc):
    run = storyc("cast", "[red]\x1b[2J.txt")
    assert (run.exit_code, run.stdout) == (2, "")
    assert run.stderr == "[red]\\x1b[2J.txt: no such file. Check the path.\n"


@pytest.mark.parametrize(
    ("error", "code", "message"),
    [
        (OSError(28, "No space left", "out"), 2, "out: No space left."),
        (OSError("The disk is gone."), 2, "The disk is gone."),
        (KeyboardInterrupt(), 130, ""),
    ],
)
def test_a_fault_ends_with_no_traceback(storyc, monkeypatch, error, code, message):
    def fail(*arguments):
        raise error

    monkeypatch.setattr("storyc.cli.cast.read_story", fail)
    run = storyc("cast", "a.txt")
    assert (run.exit_code, run.stderr.strip()) == (code, message)


def test_the_version_is_the_installed_one(storyc):
    assert storyc("--version").stdout == f"storyc {version('storyc')}\n"


@pytest.mark.parametrize(
    ("arguments", "shown"), [(["--help"], "cast"), (["cast", "script.txt"], "\u3055")]
)
def test_help_and_cast_need_neither_torch_nor_a_unicode_console(
    script, arguments, shown
):
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "storyc", *arguments],
        cwd=script.parent,
        env={**os.environ, "PYTHONIOENCODING": "cp1252"},
        capture_output=True,
        encoding="utf-8",
        check=True,
    )
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "typer" in imported and "torch" not in imported
    assert shown in done.stdout
