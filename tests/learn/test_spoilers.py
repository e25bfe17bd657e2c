"""Nothing of another route, or of a later chapter, reaches a prompt."""

import random
import runpy
import shutil
from dataclasses import replace
from types import SimpleNamespace

import pytest

from storyc import compile_story, read_story
from storyc.learn.frontend import Inputs
from storyc.learn.spoilers import with_spoiler_guards, without_spoiler_guards
from storyc.module.parse import parse
from storyc.module.sidecar import read_sidecar, sidecar_path
from storyc.module.write import plan_modules, write_plans
from storyc.settings import Settings
from storyc.tree import Evidence, Section, SourceLine, Statement, Tally, rules_in
from storyc_runtime import guide
from storyc_runtime.words import subjects_in
from tests.benchmarks.dialogues import TUNING
from tests.example import FORMAT_1, GENERATED, SCRIPT, files_in

SOMNOVA = TUNING["somnova"].files[0]
NORTH, SOUTH = {"trust": 3}, {"trust": 0}
SHARED = "I have not set foot in Greenway for eleven years."


def loaded(path):
    return SimpleNamespace(**runpy.run_path(str(path)))


def prompt(module, scene, answer=None, **turn):
    """Return all that the playing model reads, but for the scene itself."""
    guidance = guide(module, scene, checker=lambda *_: answer, **turn)
    said = "\n".join(each["content"] for each in guidance.messages)
    return said.replace(scene, "").replace(scene.partition(": ")[2], "")


def leaks(module, story, allowed, count, **turn):
    """Ask about forbidden lines in their own words, and return those that come back."""
    known = "\n".join(each.text for each in story.actions if allowed(each))
    hidden = [x.text for x in story.actions if len(x.text) > 25 and x.text not in known]
    # A long speech is recalled in parts.
    marks = {x for text in hidden for x in (text[:40], text[-40:]) if x not in known}
    found = set()
    for text in random.Random(0).sample(hidden, min(count, len(hidden))):
        for line in (text, f"What about {' '.join(subjects_in(text))}?"):
            said = prompt(module, f"Player: {line}", **turn)
            found |= {mark for mark in marks if mark in said}
    return found


def on_route(variables):
    """A route is the outermost condition, with all the branches within it."""
    return lambda action: all(x.holds_for(variables) for x in action.conditions[:1])


def talk(place, indent):
    for number in range(30):
        yield f'{indent}"Tib" "Have you seen the {place} lamp, number {place}{number}?"'
        yield f'{indent}"Odo" "That {place}{number} lamp will be the death of us all."'


@pytest.fixture(scope="module")
def game(tmp_path_factory):
    """A story of two chapters that all see, and a third with two routes."""
    folder = tmp_path_factory.mktemp("game")
    pad = " " * 8
    scripts = {
        "a": ["default trust = 0", "label start:", *talk("quay", "    "), "    jump b"],
        "b": ["label b:", *talk("lock", "    "), "    jump c"],
        "c": [
            *("label c:", "    if trust >= 3:", *talk("north", pad)),
            *(f'{pad}"Odo" "{SHARED}"', "    else:", *talk("south", pad)),
            f'{pad}"Odo" "{SHARED}"',
        ],
    }
    for name, rows in scripts.items():
        (folder / f"{name}.rpy").write_text("\n".join(rows) + "\n")
    files = sorted(folder.glob("*.rpy"))
    compile_story(files, ["Odo"], folder)
    return files, read_story(files), folder / "character_odo.py"


@pytest.mark.parametrize(("own", "other"), [(NORTH, SOUTH), (SOUTH, NORTH)])
def test_a_route_gets_its_own_lines_and_the_shared_ones(game, own, other):
    _, story, path = game
    module = loaded(path)
    assert not leaks(module, story, on_route(own), 10, variables=own)
    assert leaks(module, story, on_route(own), 10, variables=other)
    assert SHARED in prompt(module, "Tib: Been to Greenway?", variables=own)
    exchanges = module.parse_by_scene("", variables=own)
    assert 9 <= len(exchanges) <= 12
    assert any(("north" if own is NORTH else "south") in each for each in exchanges)


def test_an_early_chapter_has_a_voice_and_nothing_later(game):
    _, story, path = game
    module, first = loaded(path), story.actions[0].chapter
    assert not leaks(module, story, lambda x: x.chapter == first, 10, chapter=1)
    assert leaks(module, story, lambda x: x.chapter == first, 10)
    assert len(module.parse_by_scene("", chapter=1)) >= 4
    assert module.parse_by_scene("", chapter=99) == module.parse_by_scene("")


def test_a_second_compile_changes_nothing(game):
    files, _, path = game
    before = files_in(path.parent)
    compile_story(files, ["Odo"], path.parent)
    assert files_in(path.parent) == before


@pytest.mark.parametrize(
    ("text", "cited", "conditions"),
    [
        ("Odo frets.", ["north1 ", "north2 "], ["trust >= 3"]),
        ("Odo frets.", ["north1 ", "south2 "], []),
        ("Odo frets.", ["Greenway"], []),
        ("Odo says “south4 lamp”.", ["quay1 "], ["trust < 3"]),
    ],
)
def test_a_rule_stands_under_what_its_evidence_shares(game, text, cited, conditions):
    story = game[1]
    actions = (next(x for x in story.actions if word in x.text) for word in cited)
    lines = tuple(SourceLine(x.text, x.chapter, x.file, x.line) for x in actions)
    said = Statement(text, evidence=Evidence("model:", Tally(), Tally(), lines))
    (held,) = with_spoiler_guards((Section("Mood", (said,)),), Inputs("Odo", story))
    *routes, (chapters, _) = next(rules_in(held)).path
    assert [str(guard.comparison) for guard, _ in routes] == conditions
    assert chapters.last == 2


def test_a_fact_waits_for_its_last_part():
    odo = loaded(GENERATED / "character_odo.py")
    said = {n: prompt(odo, "Bess: Hello.", chapter=n) for n in (1, 15, 16)}
    assert "Odo is the engineer" in said[1]
    assert ["fifth husband" in each for each in said.values()] == [False, False, True]


def test_an_edited_module_takes_the_guards_and_keeps_its_edits(tmp_path):
    last = read_sidecar(GENERATED / "character_odo.lock.json")
    sections = without_spoiler_guards(last.character.sections)
    tree = replace(last.character, sections=sections)
    write_plans(plan_modules(tmp_path, [replace(last, character=tree, recall=())]))
    path = tmp_path / "character_odo.py"
    deleted = "Odo hopes that Gant's harmonium gets the damp."
    text = path.read_text("utf-8")
    for old, new in [
        (f'statements.append("{deleted}")', "pass"),
        ("ends up as her fifth husband", "marries her"),
        ("brushes off the praise", "ducks the praise"),
        ('broken up for scrap.")', 'broken up for scrap.")  # Ask Ann.'),
        ("said_sorry", "apology"),
    ]:
        assert old in text
        text = text.replace(old, new)
    path.write_text(text, "utf-8")
    for _ in range(2):
        compile_story(SCRIPT, ["Odo"], tmp_path)
        text = path.read_text("utf-8")
        assert not [
            x for x in (deleted, 'fifth husband."\n', "brushes off") if x in text
        ]
        for kept in (
            "marries her",
            "ducks the praise",
            "# Ask Ann.",
            "apology is True",
        ):
            assert text.count(kept) == 1
    scene = "Tib: Is the new engine Young Beatrice?"
    assert "never leaks" in prompt(loaded(path), scene, True)
    assert "never leaks" not in prompt(loaded(path), scene, True, chapter=2)


def test_an_edited_module_of_format_1_takes_the_guards(tmp_path):
    path = shutil.copytree(FORMAT_1, tmp_path / "1") / "character_odo.py"
    assert parse(path.read_bytes()) == read_sidecar(sidecar_path(path)).character
    text = path.read_text("utf-8").replace("calls Tib “sprat”", "calls Tib “minnow”")
    path.write_text(text.replace('statements.append("Odo calls Quill', '("'), "utf-8")
    compile_story(SCRIPT, ["Odo"], path.parent)
    said = "\n".join(loaded(path).parse_by_scene("Tib: Hi."))
    assert "“minnow”" in said and "“sprat”" not in said and "“Inkpot”" not in said
    assert "if not in_chapters(1, " in path.read_text("utf-8")


@pytest.mark.skipif(not SOMNOVA.exists(), reason="BENCHMARK_GAMES lacks Somnova")
def test_somnova_gives_away_neither_the_other_route_nor_a_later_chapter(tmp_path):
    story = read_story(SOMNOVA)
    compile_story(SOMNOVA, [], tmp_path, Settings(narrator="Roman"))
    routes = [{**story.variables, name: 3} for name in ("cooperation", "rivalry")]
    numbers = story.chapters()

    def early(action):
        return numbers[action.chapter] <= 2

    for name in ("roman", "eris", "parker"):
        module = loaded(tmp_path / f"character_{name}.py")
        for own, other in (routes, routes[::-1]):
            assert not leaks(module, story, on_route(own), 100, variables=own)
            assert leaks(module, story, on_route(own), 10, variables=other)
        assert not leaks(module, story, early, 100, chapter=2)
        assert leaks(module, story, early, 10)
