"""The file of lines beside a module, and what a recompile does with edits to it."""

import json
import runpy
from pathlib import Path
from types import SimpleNamespace

import pytest

from storyc_runtime import guide

STORY = Path("story.txt")
MODULE = Path("generated", "character_odo.py")
LINES = Path("generated", "character_odo.lines.jsonl")
SISTER = "My sister keeps bees in Harwick."
BOILER = "The boiler needs more coal tonight."
SCRIPT = f"""\
# Chapter 1
I hid my trumpet under the stairs.
Tib: Any family?
Odo: {SISTER}
Tib: (He smells of paraffin.)
Odo: (Nobody knows that I cannot swim.)
# Chapter 2
Tib: Why so slow?
Odo: {BOILER}
Tib: And then?
Odo: Then we rust quietly at anchor.
"""


@pytest.fixture
def compile_odo(storyc, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    STORY.write_text(SCRIPT)

    def run(*options, code=0):
        done = storyc("compile", STORY, "--character", "Odo", *options)
        assert done.exit_code == code, done.stderr
        return done

    run()
    return run


def rows():
    return LINES.read_text("utf-8-sig").splitlines()


def row_with(words):
    (row,) = (each for each in rows() if words in each)
    return row


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def recalled(scene, **options):
    module = SimpleNamespace(**runpy.run_path(str(MODULE.resolve())))
    lines = guide(module, scene, **options).brief.recalled
    return " ".join(line.text for line in lines)


def test_each_line_is_a_row_with_its_chapter_and_is_recalled(compile_odo):
    assert json.loads(row_with("bees")) == {"chapter": 1, "says": SISTER}
    assert json.loads(row_with("coal")) == {"chapter": 2, "says": BOILER}
    assert BOILER in recalled("Tib: Is there coal?")
    assert BOILER not in recalled("Tib: Is there coal?", chapter=1)


def test_a_character_knows_their_own_thoughts_and_nobody_elses(compile_odo):
    assert json.loads(row_with("swim"))["thinks"] == "Nobody knows that I cannot swim."
    assert "paraffin" not in LINES.read_text()


def test_only_the_narrator_knows_the_narration_and_stays_named(compile_odo):
    compile_odo("--narrator", "Tib")
    assert "trumpet" not in LINES.read_text()
    compile_odo("--narrator", "odo")
    assert "thinks" in json.loads(row_with("trumpet"))
    assert "under the stairs" in recalled("Tib: Where is the trumpet?")
    compile_odo("--check")
    assert "Odo" in compile_odo("--narrator", "Oddo", code=2).stderr


def test_narration_in_the_first_person_gets_a_hint(compile_odo):
    assert "--narrator" not in compile_odo().stderr
    STORY.write_text(SCRIPT + "".join(f"\nI count {n} gulls.\n" for n in range(30)))
    assert "--narrator NAME" in compile_odo().stderr
    assert "--narrator" not in compile_odo("--narrator", "Odo").stderr


def test_lines_that_are_held_out_are_not_recalled(compile_odo):
    compile_odo("--learn-fraction", 0.5)
    assert SISTER in LINES.read_text() and "coal" not in LINES.read_text()


OWN = '{"chapter": 1, "thinks": "My sister owes me ninepence."}'
EDITS = {
    "deleted": lambda row: "",
    "commented out": lambda row: f"# {row}\n",
    "reworded": lambda row: f"{row.replace('bees', 'goats')}\n",
    "put off": lambda row: f"{row.replace('1', '9')}\n",
    "followed by a row": lambda row: f"{row}\n{OWN}\n",
    "given a note": lambda row: f"{row}\n# Ask Jo about this.\n",
}


@pytest.mark.parametrize("change", EDITS)
def test_an_edit_survives_recompiles_as_the_story_grows(compile_odo, change):
    edit(LINES, f"{row_with('bees')}\n", EDITS[change](row_with("bees")))
    mine = rows()
    compile_odo("--check")
    for number in range(2):
        new = f"Odo: Gasket {number} has perished.\n"
        edit(STORY, "Tib: Any family?", f"{new}Tib: Any family?")
        compile_odo()
        assert row_with(f"Gasket {number}")
        assert [row for row in rows() if "Gasket" not in row] == mine
    kept = change in ("followed by a row", "given a note")
    assert (SISTER in recalled("Tib: Your sister?", chapter=2)) is kept


def test_a_deleted_row_stays_out_when_its_line_moves(compile_odo):
    edit(LINES, f"{row_with('bees')}\n", "")
    STORY.write_text(SCRIPT.replace(f"Odo: {SISTER}\n", "") + f"Odo: {SISTER}\n")
    compile_odo()
    assert "bees" not in LINES.read_text()


def test_a_deleted_row_stays_out_after_a_compile_that_did_not_see_its_line(compile_odo):
    edit(LINES, f"{row_with('coal')}\n", "")
    compile_odo("--learn-fraction", 0.5)
    compile_odo()
    assert "coal" not in LINES.read_text() and row_with("anchor")


def test_a_line_that_leaves_the_story_leaves_the_file(compile_odo):
    edit(STORY, "more coal", "less water")
    before = rows()
    assert "less water" in compile_odo("--dry-run").stdout and rows() == before
    compile_odo("--check", code=1)
    compile_odo()
    assert row_with("less water") and "coal" not in LINES.read_text()


def test_a_file_saved_on_windows_is_left_as_it_is(compile_odo):
    saved = b"\xef\xbb\xbf" + LINES.read_bytes().replace(b"\n", b"\r\n")
    LINES.write_bytes(saved)
    compile_odo("--check")
    compile_odo()
    assert LINES.read_bytes() == saved


def test_a_lost_file_is_compiled_afresh(compile_odo):
    before = rows()
    LINES.unlink()
    compile_odo("--check", code=1)
    compile_odo()
    assert rows() == before


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b'# Mine\n{"says": \n', ":2: it is not a row"),
        (b"\xff\xfe#\0", ":1: not UTF-8"),
    ],
)
def test_a_broken_file_stops_the_compile_and_is_left_alone(compile_odo, data, message):
    LINES.write_bytes(data)
    edit(STORY, "more coal", "less water")
    module = MODULE.read_bytes()
    assert f"{LINES}{message}" in compile_odo(code=2).stderr
    assert (LINES.read_bytes(), MODULE.read_bytes()) == (data, module)
