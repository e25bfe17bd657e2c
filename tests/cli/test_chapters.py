import json
import shutil
from pathlib import Path

import pytest

from storyc import ReadOptions, compile_story
from storyc.evaluate.probes.subject import read_subject
from storyc.story import read_story
from tests.example import ROOT

GAME = """\
define m = Character("Mara")
define o = Character("Odo")
default trust = 2
label afterword:
    m "The harbour sleeps."
    return
label start:
    "Fog lies on the river."
    m "Raise the anchor."
    o "The engine coughs."
    menu:
        "North":
            jump north
        "South":
            jump south
label north:
    m "Icebergs drift past."
    jump storm
label south:
    m "Parrots circle overhead."
    jump storm
label storm:
    m "Lightning splits the mast."
    jump afterword
"""
WORDS = ("harbour", "anchor", "Icebergs", "Parrots", "Lightning")
COMPILE = ("compile", "--character", "Mara")
ACTS = (
    '[chapters]\nOpening = "start"\nVoyage = ["north", "south"]\nHome = "afterword"\n'
)


@pytest.fixture(autouse=True)
def game(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("game.rpy").write_text(GAME)
    configure()


def configure(more="", story="game.rpy"):
    Path("storyc.toml").write_text(f'stories = "{story}"\n{more}')


def recalled(name="mara", words=WORDS):
    text = Path(f"generated/character_{name}.lines.jsonl").read_text()
    rows = [json.loads(row) for row in text.splitlines()]
    return [next(x["chapter"] for x in rows if w in x.get("says", "")) for w in words]


def written():
    return {path: path.read_bytes() for path in Path("generated").iterdir()}


def listed(storyc):
    outline = json.loads(storyc("cast", "--chapters", "--json").stdout)
    return [(each["number"], each["name"]) for each in outline["chapters"]]


def tell(*headings):
    scenes = (f"# {x}\n\nMara: Look, {x.lower()}!\nOdo: Aye.\n\n" for x in headings)
    Path("tale.txt").write_text("".join(scenes))
    configure(story="tale.txt")


def test_cast_lists_chapters_narration_and_variables(storyc):
    shown = storyc("cast", "--chapters").stdout
    assert "3  afterword: 1 line, from game.rpy:5" in shown
    assert "trust = 2" in shown and "Lines of narration: 3" in shown
    assert listed(storyc) == [(1, "start"), (2, "storm"), (3, "afterword")]
    assert json.loads(storyc("cast", "--json").stdout) == {"Mara": 5, "Odo": 1}


def test_named_chapters_group_labels_and_routes(storyc):
    configure(ACTS)
    assert listed(storyc) == [(1, "Opening"), (2, "Voyage"), (3, "Home")]
    assert storyc(*COMPILE).exit_code == 0
    assert recalled() == [3, 1, 2, 2, 2]
    reading = ReadOptions(chapters={"One": "start", "Two": "storm"})
    compile_story("game.rpy", ["Mara"], reading=reading, chapter_numbers="new")
    assert recalled() == [2, 1, 1, 1, 2]


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ('A = "start"\nB = "strom"', 'Chapter "B" starts at "strom", but no line'),
        ('A = "start"\nB = "start"', 'storyc.toml:2: chapters: "start" is given twice'),
        ("A = 1", "storyc.toml:2: chapters must be a table"),
        ("A = []", "storyc.toml:2: chapters must be a table"),
    ],
)
def test_a_wrong_start_is_pointed_out(storyc, table, message):
    configure(f"[chapters]\n{table}\n")
    assert message in storyc("cast").stderr


def test_grouping_released_chapters_stops_until_the_new_are_accepted(storyc):
    storyc(*COMPILE)
    before = written()
    configure(ACTS)
    run = storyc(*COMPILE, "--fresh")
    assert run.exit_code and "north: 1 -> 2" in run.stderr and written() == before
    assert "--chapter-numbers keep" in run.stderr
    assert storyc(*COMPILE, "--chapter-numbers", "new").exit_code == 0
    assert recalled() == [3, 1, 2, 2, 2]
    assert storyc(*COMPILE, "--check").exit_code == 0


def test_kept_numbers_last_and_reach_a_newcomer(storyc):
    tell("Docks", "Reef")
    storyc(*COMPILE)
    tell("Docks", "Reef", "Island")
    assert storyc(*COMPILE).exit_code == 0
    tell("Docks", "Market", "Reef", "Island")
    assert "Reef: 2 -> 3" in storyc(*COMPILE).stderr
    assert storyc(*COMPILE, "--chapter-numbers", "keep").exit_code == 0
    tell("Prison", "Docks", "Market", "Shoals", "Island")
    assert storyc(*COMPILE).exit_code == 0
    words = ("prison", "docks", "market", "island")
    assert recalled(words=words) == [5, 1, 4, 3]
    assert (3, "Island") in listed(storyc)
    storyc("compile", "--character", "Odo")
    odo = Path("generated/character_odo.lines.jsonl").read_text()
    assert '{"chapter": 3, "hears": "Mara: Look, island!"}' in odo


def test_a_module_of_format_1_keeps_its_numbers_in_file_order(storyc):
    storyc(*COMPILE)
    Path("generated/character_mara.lines.jsonl").unlink()
    path = Path("generated/character_mara.lock.json")
    sidecar = json.loads(path.read_text())
    old = {key: sidecar[key] for key in ("character", "settings", "sections")}
    path.write_text(json.dumps({**old, "format": 1, "chapters": 5}))
    before = written()
    assert "afterword: 1 -> 3" in storyc(*COMPILE).stderr and written() == before
    assert storyc(*COMPILE, "--chapter-numbers", "keep").exit_code == 0
    assert storyc(*COMPILE, "--check").exit_code == 0
    assert recalled() == [1, 2, 3, 4, 5]


def test_a_chapter_put_before_the_arc_of_a_format_1_module_is_noticed(storyc):
    shutil.copytree(ROOT / "tests/formats/1/combined", "generated")
    ferry = (ROOT / "examples/night-ferry.txt").read_text(encoding="utf-8")
    Path("ferry.txt").write_text(ferry, encoding="utf-8")
    tell(*"ABCDEFGHIJ")
    run = storyc("compile", "tale.txt", "ferry.txt", "--character", "Odo")
    assert run.exit_code and "too old to list the numbers" in run.stderr


def test_probes_use_the_kept_numbers():
    shutil.copytree(ROOT / "generated/combined", "generated")
    path = Path("generated/character_odo.lock.json")
    story = read_story(ROOT / "examples/night-ferry.txt")
    kept = {name: number + 1 for name, number in story.chapters().items()}
    numbering = {"numbering": {"kept": True, "places": kept}}
    path.write_text(json.dumps(json.loads(path.read_text()) | numbering))
    assert read_subject("generated/character_odo.py", story).numbers == kept
