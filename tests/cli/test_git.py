import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from storyc import compile_story
from storyc.module.branches.driver import drive
from storyc.module.branches.neighbours import merged_source
from storyc.module.lines import read_lines, row_digest
from storyc.module.parse import parse
from storyc.module.sidecar import read_sidecar
from storyc.tree import rules_of
from tests.cli.test_compile_model import DOG, WITH_A_DOG
from tests.example import SCRIPT, files_in
from tests.scripted_model import SCENES, TOLD, Model, write_story

MODULE = Path("generated/character_odo.py")
SIDECAR, LINES = MODULE.with_suffix(".lock.json"), MODULE.with_suffix(".lines.jsonl")
CHAPTERS = re.split("(?m)^(?=# Chapter)", SCRIPT.read_text("utf-8"))[1:]
IVO, UNA = (MODULE.with_name(f"character_{name}.py") for name in ("ivo", "una"))
DELETED = "Odo calls Quill “Inkpot”."
TOP = '"""Exchanges"""\n    statements: list[str] = []\n'


def git(*arguments, ok=True):
    run = subprocess.run(["git", *map(str, arguments)], capture_output=True, text=True)
    assert (run.returncode == 0) is ok, run.stdout + run.stderr
    return run.stdout + run.stderr


def edit(path, old, new):
    assert old in (text := path.read_text("utf-8"))
    path.write_text(text.replace(old, new), "utf-8")


def delete(path, words):
    rows = path.read_text("utf-8").splitlines(keepends=True)
    assert len(kept := [row for row in rows if words not in row]) < len(rows)
    path.write_text("".join(kept), "utf-8")


def enter(folder, patch):
    patch.chdir(folder)
    for role in "AUTHOR", "COMMITTER":
        patch.setenv(f"GIT_{role}_NAME", "storyc")
        patch.setenv(f"GIT_{role}_EMAIL", "storyc")
    patch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    patch.setenv("GIT_EDITOR", "true")
    git("init", "--initial-branch", "main")


@pytest.fixture
def repository(tmp_path, monkeypatch):
    enter(tmp_path, monkeypatch)


@pytest.fixture(scope="module")
def forked(tmp_path_factory):
    """Both branches add chapters and learn that Odo says “Inkpot”. One deletes it."""

    def write(*chapters):
        Path("script.txt").write_text("".join(chapters), "utf-8")
        compile_story(["script.txt"], ["Odo"])
        git("add", ".")
        git("commit", "-m", f"{len(chapters)} chapters")

    with pytest.MonkeyPatch.context() as patch:
        enter(folder := tmp_path_factory.mktemp("forked"), patch)
        patch.setenv("GIT_COMMITTER_DATE", "2020-01-01T00:00:00Z")
        Path(".gitattributes").write_text("script.txt merge=union\n")
        Path("storyc.toml").write_text('stories = ["script.txt"]\ncast = ["Odo"]\n')
        write(*CHAPTERS[:3])
        git("switch", "-c", "side")
        write(*CHAPTERS[:3], *CHAPTERS[3:7])
        delete(MODULE, DELETED)
        delete(LINES, "regatta")
        git("commit", "-a", "--amend", "--no-edit")
        git("switch", "main")
        write(*CHAPTERS[:3], *CHAPTERS[7:12])
        assert DELETED in MODULE.read_text("utf-8")
    return folder


@pytest.fixture
def branches(forked, tmp_path, monkeypatch):
    shutil.copytree(forked, tmp_path, dirs_exist_ok=True)
    enter(tmp_path, monkeypatch)


def texts(tree):
    return {rule.statement.text for rule in rules_of(tree)}


def assert_joined(storyc, own=()):
    run = storyc("compile")
    assert run.exit_code == 0, run.stderr
    said, learned = texts(parse(MODULE.read_bytes())), read_sidecar(SIDECAR)
    assert said - texts(learned.character) == set(own)
    assert texts(learned.character) - said == {DELETED}
    lines = read_lines(MODULE)
    assert len({line.chapter for line in lines}) == 11
    assert len(lines) == len(learned.recall) - 1 and "regatta" not in str(lines)
    assert set(map(row_digest, lines)) < set(learned.recall)
    return run


def test_with_the_driver_git_joins_two_branches_by_itself(branches, storyc):
    assert storyc("git-setup").exit_code == 0
    git("commit", "-am", "Set up")
    git("rebase", "side")
    assert "from git" not in assert_joined(storyc).stderr


@pytest.mark.parametrize(
    "command, done",
    [
        ("merge --squash", "nothing"),
        ("merge", "committed ours"),
        ("rebase", "took ours"),
        ("cherry-pick", "committed ours"),
    ],
)
def test_without_it_a_compile_joins_them_from_git(branches, storyc, command, done):
    assert f"conflict in {SIDECAR.as_posix()}" in git(
        *command.split(), "side", ok=False
    )
    if done != "nothing":
        git("checkout", "--ours", "generated")
        git("add", ".")
    if done == "committed ours":
        git(command, "--continue")
    before = files_in(MODULE.parent)
    run = storyc("compile", "--check")
    assert run.exit_code == 2 and "a git merge is unfinished" in run.stderr
    assert files_in(MODULE.parent) == before
    assert "joined both branches" in assert_joined(storyc).stderr


def test_two_hand_edits_in_one_place_get_gits_markers(branches, storyc):
    for branch in "side", "main":
        git("switch", branch)
        edit(MODULE, TOP, f'{TOP}    statements.append("Odo frets on {branch}.")\n')
        git("commit", "-am", "Add a rule")
    storyc("git-setup")
    assert f"conflict in {MODULE.as_posix()}" in git("merge", "side", ok=False)
    assert MODULE.read_text("utf-8").count("<<<<<<< ") == 1
    assert read_sidecar(SIDECAR).joined and storyc("compile").exit_code == 2
    for words in "<<<<<<<", "=======", ">>>>>>>", "on main":
        delete(MODULE, words)
    assert_joined(storyc, own=["Odo frets on side."])


def test_edits_that_would_break_the_module_together_get_markers(branches, storyc):
    git("switch", "main")
    storyc("git-setup")
    edit(MODULE, 'CHARACTER = "', 'MOOD = "glum"\nCHARACTER = "')
    commit_all()
    git("switch", "-c", "tidy")
    delete(MODULE, "MOOD = ")
    commit_all()
    git("switch", "main")
    edit(MODULE, TOP, f"{TOP}    statements.append(MOOD)\n")
    commit_all()
    git("merge", "tidy", ok=False)
    assert "<<<<<<< " in (text := MODULE.read_text("utf-8")) and "MOOD = " in text


def commit_all():
    git("add", ".")
    git("commit", "-m", "Work")


@pytest.fixture
def crates(repository, storyc):
    """Ivo and Una, compiled on main. The branch `side` starts there too."""
    rows = (
        f"Una: Ivo, where is crate {n}?\nIvo: Crate {n} is aft.\n" for n in range(21)
    )
    Path("script.txt").write_text("".join(rows))
    Path("storyc.toml").write_text('stories = ["script.txt"]\n')
    assert storyc("compile").exit_code == 0
    for module in IVO, UNA:
        edit(module, TOP, TOP + "".join(map(own, ("Ivo hums.", "It rains."))))
    commit_all()
    git("branch", "side")


def own(text):
    return f'    statements.append("{text}")\n'


@pytest.mark.parametrize("how", ["driver", "no renames seen", "committed"])
def test_edits_follow_a_rename_that_another_branch_made(crates, storyc, how):
    for module in IVO, UNA:
        edit(
            module, "    return statements", own("Ivo naps.") + "    return statements"
        )
    delete(IVO.with_suffix(".lines.jsonl"), "Ivo, where is crate 3?")
    commit_all()
    git("switch", "side")
    edit(Path("script.txt"), "Ivo", "Joss")
    assert storyc("compile").exit_code == 0
    commit_all()
    if how == "driver":
        storyc("git-setup")
    options = ["-Xfind-renames=100%"] * (how == "no renames seen")
    subprocess.run(["git", "merge", *options, "main"], capture_output=True)
    if how == "committed":
        git("checkout", "HEAD", "generated/character_joss.lines.jsonl")
        git("commit", "-a", "--allow-empty", "-m", "Merge")
    assert storyc("compile").exit_code == 0
    after = files_in(IVO.parent)
    assert len(after) == 6 and not any(
        b"Ivo" in after[x] for x in after if "lock" not in x
    )
    for name in "character_joss.py", "character_una.py":
        assert {"Joss naps.", "Joss hums."} < texts(parse(after[name]))
    assert b"crate 3?" not in after["character_joss.lines.jsonl"]
    assert storyc("compile", "--check").exit_code == 0


@pytest.mark.parametrize("later", ["Ivo hums.", "Ivo sings."])
def test_a_module_taken_whole_gets_what_the_other_branch_learned(crates, storyc, later):
    edit(IVO, "It rains.", "It snows.")
    commit_all()
    git("switch", "side")
    edit(IVO, "It rains.", "It hails.")
    with Path("script.txt").open("a") as script:
        script.writelines(
            f"Una: Rope {n}?\nIvo: Bless my boots, {n}.\n" for n in range(9)
        )
    assert storyc("compile").exit_code == 0
    learned = texts(read_sidecar(IVO.with_suffix(".lock.json")).character)
    commit_all()
    git("switch", "main")
    assert learned - texts(parse(IVO.read_bytes()))
    git("merge", "side", ok=False)
    git("checkout", "--ours", IVO)
    commit_all()
    edit(IVO, "Ivo hums.", later)
    assert storyc("compile").exit_code == 0
    assert texts(parse(IVO.read_bytes())) == learned | {later, "It snows."}
    assert storyc("compile", "--check").exit_code == 0


@pytest.mark.parametrize(
    "ours, theirs, merged",
    [
        ("x b", "a y", "x y"),
        ("b", "a y", "y"),
        ("a n b", "a y", "a n y"),
        ("x b", "y b", None),
        ("b", "y b", None),
        ("a n b", "a m b", None),
        ("a", "b", None),
    ],
)
def test_edits_to_neighbouring_statements_merge(ours, theirs, merged):
    def arm(words):
        return ("if scene:\n" + "".join(map(own, words.split()))).encode()

    for one, other in (ours, theirs), (theirs, ours):
        source = merged_source(arm("a b"), arm(one), arm(other), "")
        assert source == arm(merged) if merged else b"<<<<<<< " in source


@pytest.mark.parametrize("changed", ["", 'if b:\n    said.append("b")\n'])
def test_a_statement_added_to_a_deleted_or_recoded_arm_gets_markers(changed):
    first, second = f"if a:\n{own('a')}", f"if b:\n{own('b')}"
    sides = first + second, first + changed, first + second + own("c")
    assert b"<<<<<<< " in merged_source(*map(str.encode, sides), "")


def test_what_a_model_learned_on_both_branches_is_not_asked_for_again(repository, ivo):
    def commit(script):
        assert ivo(script=script).exit_code == 0
        git("add", "character_*", "story.txt")
        git("commit", "-m", "Compile")

    base = write_story(ivo.story).read_text("utf-8")
    commit(Model())
    git("switch", "-c", "side")
    grown = write_story(
        ivo.story, SCENES + 20, told=TOLD | {SCENES + 9: "Ivo's dog Biscuit!"}
    ).read_text("utf-8")
    commit(WITH_A_DOG)
    git("switch", "main")
    opening = "Pia: Who is there?\nIvo: So what?\n"
    ivo.story.write_text(opening + base, "utf-8")
    commit(Model())
    git("merge", "side", ok=False)
    ivo.story.write_text(opening + grown, "utf-8")
    ivo.empty_cache()
    assert ivo().exit_code == 0 and not ivo.requests
    assert DOG in ivo.paths and DOG in texts(read_sidecar(ivo.sidecar).character)


def test_a_sidecar_whose_commits_are_unknown_is_left_in_conflict(repository):
    files = [Path(name) for name in ("base", "ours", "theirs")]
    for file in files:
        file.write_text(f"{file}\n")
    said = []
    assert not drive(*files, SIDECAR, said.append)
    assert "run `storyc compile`" in said[0] and "<<<<" in files[1].read_text()


def test_setting_up_twice_keeps_the_users_lines(repository, storyc):
    attributes = Path(".gitattributes")
    attributes.write_bytes(b"# mine\r\n*.png binary")
    storyc("git-setup")
    once = attributes.read_bytes()
    assert storyc("git-setup").exit_code == 0 and attributes.read_bytes() == once
    assert once.startswith(b"# mine\r\n*.png binary\r\ncharacter_")
    assert git("check-attr", "merge", MODULE, SIDECAR, LINES).count(": storyc") == 3


def test_setting_up_outside_a_checkout_says_so(storyc, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run = storyc("git-setup")
    assert run.exit_code == 2 and "not in a git checkout" in run.stderr
