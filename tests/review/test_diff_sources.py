import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from tests.example import ROOT
from tests.review.diff_module import MODULE, edited

LAUGHS = edited(("denies it", "laughs"))


def git(*arguments):
    who = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    command = ["git", *who, "-c", "commit.gpgsign=false", *arguments]
    return subprocess.check_output(command, text=True).strip()


def write(path, source):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(source, encoding="utf-8")


def statuses(run):
    modules = json.loads(run.stdout)["modules"]
    return {module["character"]: module["status"] for module in modules}


@pytest.fixture(autouse=True)
def game(tmp_path, monkeypatch):
    (tmp_path / "game").mkdir()
    monkeypatch.chdir(tmp_path / "game")
    for name in ("Mara", "Finn", "Odo", "有咲"):
        write(f"generated/character_{name.lower()}.py", MODULE.replace("Mara", name))
    write("src/character_controller.py", "SPEED = 1\n")
    git("init", "--quiet", "--initial-branch=main")
    git("add", ".")
    git("commit", "--quiet", "--message=Start")
    shutil.copytree(".", "../before")


@pytest.mark.parametrize(
    ("folder", "arguments"),
    [
        (".", ["../before", "."]),
        (".", ["--git", "HEAD"]),
        (".", ["--git", ":/Start", "generated"]),
        ("generated", ["--git", "main"]),
        ("src", ["--git", "HEAD", "../generated"]),
        ("..", ["--git", "HEAD", "game/generated"]),
    ],
)
def test_added_deleted_and_renamed_modules_are_told_apart(
    storyc, monkeypatch, folder, arguments
):
    write("generated/character_mara.py", LAUGHS)
    write("generated/crew/character_tib.py", MODULE.replace("Mara", "Tib"))
    write("src/character_controller.py", "SPEED = 2\n")
    write("generated/character_mara.lock.json", "{ broken")
    os.remove("generated/character_有咲.py")
    os.rename("generated/character_odo.py", "generated/character_engineer.py")
    monkeypatch.chdir(folder)
    run = storyc("diff", *arguments, "--format", "json")
    expected = {"Mara": "changed", "Tib": "added", "有咲": "removed", "Odo": "same"}
    assert (run.exit_code, statuses(run)) == (1, expected)
    assert json.loads(run.stdout)["unchanged"] == 2


def test_a_renamed_file_is_mentioned_but_is_no_change(storyc):
    git("mv", "generated", "cast")
    run = storyc("diff", "--git", "HEAD")
    assert run.exit_code == 0
    assert "The file was generated/character_odo.py." in run.stdout


def test_a_path_may_be_one_file_or_no_longer_exist(storyc):
    write("generated/character_mara.py", LAUGHS)
    arguments = ["diff", "--git", "HEAD", "--format", "json"]
    assert statuses(storyc(*arguments, "generated/character_odo.py")) == {}
    mara = [*arguments, "generated/character_mara.py"]
    assert statuses(storyc(*mara)) == {"Mara": "changed"}
    shutil.rmtree("generated")
    assert statuses(storyc(*mara)) == {"Mara": "removed"}
    assert len(statuses(storyc(*arguments, "generated"))) == 4


def test_the_default_path_is_the_projects_and_ignored_files_are_left_out(
    storyc, monkeypatch
):
    write("build/character_mara.py", LAUGHS)
    write(".gitignore", "build\n")
    assert storyc("diff", "--git", "HEAD").exit_code == 0
    write("storyc.toml", 'out = "generated"\n')
    write("src/character_tib.py", MODULE.replace("Mara", "Tib"))
    write("generated/character_mara.py", LAUGHS)
    monkeypatch.chdir("src")
    run = storyc("diff", "--git", "HEAD", "--format", "json")
    assert statuses(run) == {"Mara": "changed"}


@pytest.mark.parametrize(
    "revision", ["nowhere", "--all", "--output=x", "", "a..b", "HEAD..HEAD"]
)
def test_an_unknown_revision_is_an_error_and_never_an_option(storyc, revision):
    run = storyc("diff", f"--git={revision}")
    assert run.exit_code == 2 and "no such revision" in run.stderr


def test_a_revision_may_start_with_a_dash(storyc):
    git("update-ref", "refs/heads/-old", "HEAD")
    write("generated/character_mara.py", LAUGHS)
    assert "Mara laughs." in storyc("diff", "--git", "-old").stdout


def test_every_broken_module_is_named_with_its_revision(storyc):
    write("generated/character_odo.py", MODULE + "<<<<<<< HEAD\n")
    git("commit", "--quiet", "--all", "--message=Break")
    write("generated/character_odo.py", MODULE)
    write("generated/character_mara.py", "")
    run = storyc("diff", "--git", "HEAD")
    assert run.exit_code == 2
    assert [line.split(": ")[0] for line in run.stderr.splitlines()] == [
        "generated/character_mara.py:1",
        "HEAD:generated/character_odo.py:30",
    ]


def test_without_a_checkout_or_git_the_message_offers_folders(storyc, monkeypatch):
    shutil.rmtree(".git")
    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(Path.cwd().parent))
    assert "Run this in a git checkout" in storyc("diff", "--git", "HEAD").stderr
    monkeypatch.setenv("PATH", "")
    assert "git was not found" in storyc("diff", "--git", "HEAD").stderr


@pytest.mark.parametrize(
    ("source", "posted"), [(LAUGHS, True), ("(", False)], ids=["edit", "broken"]
)
def test_the_documented_workflow_posts_the_diff_and_runs_none_of_the_pull_request(
    tmp_path, source, posted
):
    git("switch", "--quiet", "--create", "release")
    write("generated/character_wren.py", LAUGHS.replace("Mara", "Wren"))
    git("add", ".")
    git("commit", "--quiet", "--message=Release")
    git("switch", "--quiet", "--create", "proposal")
    trap = f"open({str(tmp_path / 'ran')!r}, 'w')\n"
    write("generated/character_mara.py", source + trap)
    for name in ("storyc.py", "sitecustomize.py", "libcst.py"):
        write(name, trap)
    git("add", ".")
    git("commit", "--quiet", "--message=Propose")
    head = git("rev-parse", "HEAD")
    git("switch", "--quiet", "release")
    write("generated/character_finn.py", LAUGHS.replace("Mara", "Finn"))
    git("commit", "--quiet", "--all", "--message=Move on")
    base = git("rev-parse", "HEAD")
    git("switch", "--quiet", "main")
    git("clone", "--quiet", "--no-local", "--single-branch", ".", "../runner")
    write(
        "../bin/gh", '#!/bin/sh\ncat "$RUNNER_TEMP/diff.md" > "$RUNNER_TEMP/posted"\n'
    )
    os.chmod("../bin/gh", 0o755)

    manual = (ROOT / "docs" / "reviewing.md").read_text(encoding="utf-8")
    workflow = yaml.safe_load(re.search(r"```yaml\n(.*?)```", manual, re.DOTALL)[1])
    path = [tmp_path / "bin", Path(sys.executable).parent, os.environ["PATH"]]
    environment = os.environ | {
        "PATH": os.pathsep.join(map(str, path)),
        "BASE_SHA": base,
        "HEAD_SHA": head,
        "PR": "1",
        "RUNNER_TEMP": str(tmp_path),
        "GITHUB_STEP_SUMMARY": str(tmp_path / "summary"),
    }
    script = "\n".join(s["run"] for s in workflow["jobs"]["diff"]["steps"][-2:])
    run = subprocess.run(["bash", "-ec", script], cwd="../runner", env=environment)

    assert (run.returncode == 0, (tmp_path / "posted").exists()) == (posted, posted)
    assert not (tmp_path / "ran").exists()
    if posted:
        comment = (tmp_path / "posted").read_text(encoding="utf-8")
        assert '- now "Mara laughs."' in comment and "Finn" not in comment
        assert "Wren" not in comment
        given = workflow["jobs"]["diff"]["steps"][-2]["env"]["BASE_SHA"]
        assert "pull_request.base.sha" in given


def recalls(folder, *rows):
    rows = (json.dumps({"chapter": n, "says": text}) for n, text in rows)
    write(f"{folder}/character_mara.lines.jsonl", "\n".join(rows))


@pytest.mark.parametrize(
    "arguments",
    [
        ["../before", "."],
        ["../before/generated/character_mara.py", "generated/character_mara.py"],
        ["--git", "HEAD"],
        ["--git", "HEAD", "generated/character_mara.py"],
    ],
)
def test_a_change_to_the_recalled_lines_alone_is_counted(storyc, arguments):
    old = (1, "Aye."), (1, "No."), (1, "Soon.")
    recalls("generated", *old)
    recalls("../before/generated", *old)
    git("add", ".")
    git("commit", "--quiet", "--message=Lines")
    recalls("generated", *reversed(old))
    assert storyc("diff", *arguments).exit_code == 0
    recalls("generated", (1, "Aye."), (2, "Soon."), (2, "Why?"), (2, "Go."))
    run = storyc("diff", *arguments)
    assert run.exit_code == 1
    assert "Lines to recall: 2 added, 1 removed, 1 moved to another" in run.stdout
    (module,) = json.loads(storyc("diff", *arguments, "--format", "json").stdout)[
        "modules"
    ]
    assert module["recall"] == {"added": 2, "removed": 1, "moved": 1}


def test_a_folder_can_lose_its_lines_but_a_module_copied_alone_has_not(storyc):
    recalls("../before/generated", (1, "Aye."))
    assert "Lines to recall: 1 removed." in storyc("diff", "../before", ".").stdout
    name = "generated/character_mara.py"
    assert storyc("diff", f"../before/{name}", name).exit_code == 0
