"""A team's working copy: locked files, old code pages, and names for modules."""

import io
import os
import re
import stat
from pathlib import Path

import pytest

from storyc.cli import main
from tests.example import files_in

OUT = Path("cast")
MODULE = OUT / "character_eris.py"


def write_story(count):
    rows = (f"Una: Is gate {n} shut?\nEris: Gate {n} is shut ♪" for n in range(count))
    Path("story.txt").write_text("\n".join(rows), encoding="utf-8")


@pytest.fixture
def project(storyc, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("storyc.toml").write_text(
        'stories = "story.txt"\nout = "cast"\ncast = "Eris"\naliases.Boss = "Eris"'
    )
    write_story(6)
    return storyc("compile")


@pytest.fixture
def windows(monkeypatch):
    """Refuse to replace or remove a read-only file, or one that is in `held`."""
    held = set()

    def refusing(call):
        def refused(*paths, **options):
            last = Path(paths[-1])
            locked = last.exists() and not last.stat().st_mode & stat.S_IWUSR
            if locked or last.name in held:
                raise PermissionError(13, "Access is denied", paths[0], None, str(last))
            return call(*paths, **options)

        return refused

    monkeypatch.setattr(os, "replace", refusing(os.replace))
    monkeypatch.setattr(os, "unlink", refusing(os.unlink))
    return held


@pytest.mark.parametrize("suffix", [".py", ".lock.json", ".lines.jsonl"])
def test_a_read_only_file_is_named_and_blocks_nothing_later(
    storyc, project, windows, suffix
):
    path, before = MODULE.with_suffix(suffix), files_in(OUT)
    path.chmod(0o444)
    assert storyc("compile").exit_code == 0, "nothing needs writing"
    write_story(9)
    run = storyc("compile")
    assert run.exit_code == 2 and f"{path}: is read-only. Check it out" in run.stderr
    assert files_in(OUT) == before and len(os.listdir(OUT)) == 3
    path.chmod(0o644)
    windows.add(path.name)
    assert "cannot be replaced (Access is denied). Check it" in storyc("compile").stderr
    assert not [*OUT.glob("*.tmp"), *OUT.glob("*.new")]
    windows.clear()
    assert "(updated)" in storyc("compile").stdout or suffix == ".lock.json"
    assert len(os.listdir(OUT)) == 3 and storyc("compile", "--check").exit_code == 0


def test_a_read_only_draft_that_was_left_behind_is_removed(storyc, project, windows):
    for name in (".character_eris.py.tmp", ".character_eris.lock.json.new"):
        (OUT / name).touch(0o444)
    write_story(9)
    assert storyc("compile").exit_code == 0 and len(os.listdir(OUT)) == 3


@pytest.mark.parametrize(
    "stream, command", [("stdout", "export Eris"), ("stderr", "export ♪")]
)
def test_redirected_output_is_utf_8(project, monkeypatch, stream, command):
    pipe = io.TextIOWrapper(io.BytesIO(), "cp1252", write_through=True)
    monkeypatch.setattr(f"sys.{stream}", pipe)
    with pytest.raises(SystemExit):
        main(command.split())
    assert "♪" in pipe.buffer.getvalue().decode("utf-8")


def test_the_summary_counts_the_module_as_it_was_edited(storyc, project):
    def counts(run):
        found = re.search(r"(\d+) rule.*?(\d+) statement.*?(\d+) exchange", run.stdout)
        return [*map(int, found.groups())]

    own = """\
    statements.append("Eris hums.")
    if check_scene(scene, "Is it raining?") is True:
        statements.append("Eris sulks.")
"""
    source = MODULE.read_text("utf-8").replace("import ", "import check_scene, ")
    source = re.sub(
        r"(?s)    statements.append\(\s*exchange.*?\)\s*\)\n", own, source, count=1
    )
    MODULE.write_text(source, "utf-8")
    rules, statements, exchanges = counts(project)
    assert counts(storyc("compile")) == [rules + 1, statements + 1, exchanges - 1]


@pytest.mark.parametrize(
    "command",
    [
        "export {}",
        "explain {} --scene Hello",
        "check {}",
        "diff {} {}",
        "report {} --no-story",
    ],
)
def test_a_command_finds_a_module_by_name(storyc, project, command):
    by_path = storyc(*command.replace("{}", str(MODULE)).split())
    assert by_path.exit_code == 0
    for name in ("eris", "Boss"):
        assert storyc(*command.replace("{}", name).split()) == by_path


@pytest.mark.parametrize("command", ["export", "play", "evolve", "probes make"])
def test_an_unknown_name_gets_the_names_that_there_are(storyc, project, command):
    run = storyc(*command.split(), "Erin")
    assert run.exit_code == 2 and "no such character in cast. Name eris" in run.stderr
