"""A character who is renamed keeps all that was edited and learned."""

import re
from pathlib import Path

import pytest

from storyc.inputs import Sources, read_inputs
from storyc.learn.profile.learner import learn_profile
from storyc.module.parse import parse
from storyc.progress import silent
from storyc.tree import rules_of
from tests.chat_server import scripted_server
from tests.example import files_in, guidance
from tests.modelled import HONEST

STORY, IVO, UNA = map(Path, ["story.txt", "character_ivo.py", "character_una.py"])
COMPILE = "compile", STORY, "--out", "."


def edit(path, pattern, new, count=1):
    text, made = re.subn(pattern, new, path.read_text("utf-8"), count=count)
    assert made
    path.write_text(text, "utf-8")


def rename(old, new, count=0):
    edit(STORY, rf"\b{old}\b", new, count)


def lines_of(module):
    return module.with_suffix(".lines.jsonl")


def files():
    return files_in(Path())


@pytest.fixture
def edited(storyc, tmp_path, monkeypatch):
    """Ivo and Una, each with a deleted exchange and line, and a statement added."""
    monkeypatch.chdir(tmp_path)
    rows = [
        f"Una: Ivo, where is crate number {n} now?\nIvo: Crate {n} is in the hold, Una."
        for n in range(21)
    ]
    rows += [f"Pia: The tide turns at {n} tonight.\nUna: Noted, {n}." for n in range(3)]
    STORY.write_text("\n".join(rows))
    assert storyc(*COMPILE).exit_code == 0
    for module in (IVO, UNA):
        own = '    statements.append("Ivo owes Pia a drink.")  # Ask about Ivo.\n'
        edit(module, r"(?s)    statements.append\(\s*exchange\(.*?\n    \)\n", own)
        edit(lines_of(module), r".*Crate 3 .*\n", "")
        edit(lines_of(module), r".*number 4 .*\n", "")
        edit(lines_of(module), r"number 5 now", "number five now")


@pytest.mark.parametrize("new", ["Ivo Marsh", "Ívo"])
def test_a_rename_in_the_script_changes_the_name_and_nothing_else(storyc, edited, new):
    before = files()
    rename("Ivo", new)
    assert storyc(*COMPILE, "--check").exit_code == 1 and files() == before
    run = storyc(*COMPILE)
    assert run.stdout.count("your edits kept") == 2 and "nobody" not in run.stderr
    stem = {"Ivo Marsh": "ivo_marsh", "Ívo": "ivo"}[new]
    after = files()
    assert after.keys() == {name.replace("ivo", stem) for name in before}
    for name, data in before.items():
        now = after[name.replace("ivo", stem)].decode()
        if not name.endswith(".json"):
            assert now.split() == data.decode().replace("Ivo", new).split()
    assert storyc(*COMPILE).exit_code == 0 and files() == after


def test_an_alias_changes_the_speaker_and_leaves_what_is_said(storyc, edited):
    before = lines_of(UNA).read_text(), UNA.read_text()
    assert storyc(*COMPILE, "--alias", "Ivo=Joss").exit_code == 0
    assert not IVO.exists()
    assert "Joss owes Pia a drink." in guidance("character_joss.py", "")
    rows = before[0].replace("Ivo: ", "Joss: ")
    # The row that the writer reworded is in no story, and is renamed as theirs.
    rows = re.sub("Ivo(?=.*five)", "Joss", rows)
    assert lines_of(UNA).read_text() == rows
    assert UNA.read_text() == re.sub("Ivo(?!,)", "Joss", before[1])


def test_a_profile_is_read_with_the_name_that_an_alias_gives(edited):
    Path("ivo.md").write_text("# Ivo\n\nWhen someone thanks Ivo, he blushes.")
    sources = Sources(STORY, "ivo.md", (), {"Ivo": "Joss"}, None)
    read = read_inputs(sources, Path(), None, None, False, silent)
    (section,) = learn_profile(read.tasks["Joss"].inputs).sections
    assert section.body[0].guard.text == "Has someone just thanked Joss?"
    assert section.body[0].yes[0].text == "Joss blushes."


@pytest.mark.parametrize("how", ["title", "file", "alias", "replaced"])
def test_one_with_only_a_profile_is_followed_too(storyc, tmp_path, monkeypatch, how):
    monkeypatch.chdir(tmp_path)
    profile, options = Path("a.md"), ["--alias", "Ivo=Joss"] * (how == "alias")
    profile.write_text("# Ivo\n\nIvo is a porter. He is tall.")
    assert storyc("compile", "--profile", profile, "--out", ".").exit_code == 0
    edit(IVO, "Ivo is tall", "Ivo is short")
    if how != "alias":
        edit(profile, "Ivo", "Joss", 0)
    if how == "file":
        profile = profile.rename("b.md")
    if how == "replaced":
        profile.write_text("# Joss\n\nJoss is a cook.")
    command = "compile", "--profile", profile, "--out", ".", *options
    run = storyc(*command)
    assert IVO.exists() == ("matches nobody" in run.stderr) == (how == "replaced")
    if how != "replaced":
        said = guidance("character_joss.py", "")
        assert "Joss is short." in said and "Joss is tall." not in said
    assert storyc(*command, "--check").exit_code == 0


def test_a_module_that_is_compiled_later_follows_too(storyc, edited):
    rename("Ivo", "Joss")
    run = storyc(*COMPILE, "--character", "Joss")
    assert "Renamed from character_ivo.py" in run.stdout and "nobody" not in run.stderr
    assert "Ivo" in UNA.read_text()
    assert storyc(*COMPILE).exit_code == 0
    assert "Ivo" not in UNA.read_text() + lines_of(UNA).read_text()
    assert "Crate 3 " not in lines_of(UNA).read_text()
    edit(UNA, "a drink", "a drink, and was once called Ivo")
    storyc(*COMPILE)
    assert "once called Ivo" in UNA.read_text()


def test_one_with_no_module_is_renamed_in_the_others(storyc, edited):
    edit(lines_of(UNA), r"(?=\{.*turns at 1 )", "# ")
    rename("Pia", "Bea")
    assert storyc(*COMPILE).exit_code == 0
    assert "Ivo owes Bea a drink." in guidance(UNA, "")
    (row,) = re.findall(".*turns at 1 .*", lines_of(UNA).read_text())
    assert row.startswith("# ") and "Bea: " in row


def test_files_that_were_renamed_by_hand_are_taken_up(storyc, edited):
    rename("Ivo", "Joss")
    for path in Path().glob("character_ivo.*"):
        path.rename(path.name.replace("ivo", "joss"))
    assert storyc(*COMPILE).exit_code == 0
    assert "Joss owes Pia a drink." in guidance("character_joss.py", "")


def test_a_part_split_in_two_stops_until_an_alias_says_who_it_is(storyc, edited):
    before = files()
    edit(STORY, "Ivo:", "Joss:", 10)
    rename("Ivo", "Kit")
    command = *COMPILE, "--character", "Joss", "--character", "Kit"
    run = storyc(*command)
    assert run.exit_code == 2 and files() == before
    assert "Kit or Joss" in run.stderr and '--alias "Ivo=Kit"' in run.stderr
    assert storyc(*command, "--alias", "Ivo=Joss").exit_code == 0
    assert "Joss owes Pia a drink." in guidance("character_joss.py", "")


@pytest.mark.parametrize(
    "renames, words",
    [
        ("Ivo=Joss Una=Joss", "Keep one of these modules"),
        ("Ivo=X Una=Ivo X=Una", "Rename one character in each compile"),
    ],
)
def test_two_who_merge_or_swap_names_stop_the_compile(storyc, edited, renames, words):
    before = files()
    for each in renames.split():
        rename(*each.split("="))
    run = storyc(*COMPILE)
    assert run.exit_code == 2 and words in run.stderr and files() == before


def test_a_file_under_the_new_name_is_never_replaced(storyc, edited):
    before = IVO.read_bytes()
    run = storyc(*COMPILE, "--alias", "Ivo=Una", "--take-story", "all")
    assert "character_ivo.py: matches nobody" in run.stderr
    assert "Ivo is now Una" in run.stderr and IVO.read_bytes() == before


def test_a_module_of_someone_who_has_left_is_named_and_left(storyc, edited):
    before = IVO.read_bytes()
    edit(STORY, r"Ivo: .*\n", "", 0)
    run = storyc(*COMPILE, "--take-story", "all")
    assert run.exit_code == 0 and IVO.read_bytes() == before
    assert "character_ivo.py: matches nobody in the story" in run.stderr


@pytest.mark.parametrize("by_alias", [False, True])
def test_what_a_model_learned_is_not_asked_for_again(ivo, by_alias):
    assert ivo().exit_code == 0
    learned = [text.replace("Ivo", "Joss") for text in ivo.paths if "\n" not in text]
    ivo.empty_cache()
    if not by_alias:
        edit(ivo.story, "Ivo", "Joss", 0)
    options = "--character", "Joss", *["--alias", "Ivo=Joss"] * by_alias
    with scripted_server(HONEST) as server:
        model = "--model", "m", "--base-url", server.url
        run = ivo.storyc("compile", ivo.story, "--out", ivo.folder, *options, *model)
        assert run.exit_code == 0 and not server.requests
    tree = parse((ivo.folder / "character_joss.py").read_bytes())
    texts = [rule.statement.text for rule in rules_of(tree)]
    assert len(learned) > 5 and learned == [x for x in texts if "\n" not in x]
