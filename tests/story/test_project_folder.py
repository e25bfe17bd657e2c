"""Finding the story in a game's folder."""

import json
from pathlib import Path

import pytest

from storyc.errors import StorycError
from storyc.story import read_story

RPY = 'label start:\n    "Mara" "Cast off."\n'
INK = "Mara: Cast off.\n"
YARN = "title: Start\n---\nMara: Cast off.\n===\n"
ROWS = '[{"speaker": "Mara", "text": "Cast off."}]'
STRAY = "Sample: Not ours.\nSample: Nor this.\n"
STRAY_RPY = 'label other:\n    "Sample" "Not ours."\n'
TWEE = ':: StoryData\n{"ifid": "A"}\n\n:: Start\nMara: Cast off.\n'
PAGE = (
    '<tw-storydata name="Ferry" startnode="1" ifid="A">'
    '<tw-passagedata pid="1" name="Start">Mara: Cast off.</tw-passagedata>'
    "</tw-storydata>"
)
MAP = {
    "events": [
        {
            "pages": [
                {
                    "list": [
                        {"code": 101, "parameters": ["", 0, 0, 2, "Mara"]},
                        {"code": 401, "parameters": ["Cast off."]},
                    ]
                }
            ]
        }
    ]
}
UNITY = {"ProjectSettings/ProjectVersion.txt": "Version: 6\nVersion: 6.1\n"}
PROJECTS = {
    "Ren'Py": {
        "game/script.rpy": RPY,
        "game/saves/navigation.json": "{}",
        "game/notes.txt": STRAY,
        "old.rpy": STRAY_RPY,
        "renpy/common/00start.rpy": STRAY_RPY,
        "dist/game/script.rpy": RPY,
    },
    "a Ren'Py build with its export": {
        "game/archive.rpa": "",
        "renpy/common/00start.rpy": STRAY_RPY,
        "dialogue.tab": "Character\tDialogue\nMara\tCast off.\n",
    },
    "Ren'Py's SDK": {
        "renpy.py": "",
        "tutorial/game/script.rpy": STRAY_RPY,
        "ferry/game/script.rpy": RPY,
    },
    "Unity with ink": {
        **UNITY,
        "Assets/Library/quay.ink": INK,
        "Assets/Library/quay.json": '{"inkVersion": 21}',
        "Assets/Ink/Demos/story.ink": STRAY,
        "Library/PackageCache/story.ink": STRAY,
    },
    "Unity with Yarn": {
        **UNITY,
        "Assets/quay.yarn": YARN,
        "Assets/de.csv": "speaker,text\nMara,Leinen los.\n",
        "Assets/Samples/intro.yarn": YARN,
        "Assets/Spinner/package.json": "{}",
        "Assets/Spinner/Tests/case.yarn": YARN,
        "Packages/spinner/intro.yarn": YARN,
    },
    "Unity with rows": {**UNITY, "Assets/quay.json": ROWS, "Assets/ui.json": "[1]"},
    "Godot": {
        "project.godot": "",
        "quay.ink": INK,
        "addons/ink/example.ink": STRAY,
        "drafts/.gdignore": "",
        "drafts/old.ink": STRAY,
        "docs/guide.ink": STRAY,
    },
    "RPG Maker": {
        "www/data/System.json": "{}",
        "www/data/Map001.json": json.dumps(MAP),
        "www/js/plugins/help.txt": STRAY,
    },
    "Twee": {"src/quay.twee": TWEE, "index.html": PAGE, "package.json": "{}"},
    "a Twine page": {"ferry.html": PAGE, "about.html": "<p>", "notes.txt": STRAY},
    "loose files": {
        "samples/quay.txt": INK,
        "settings.json": '{"volume": 3}',
        "editor.json": "// not even JSON\n{}",
        "events.jsonl": '{"at": 1}',
        "prices.csv": "item,price\nrope,3\n",
    },
}


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """Write files into a folder called root."""
    monkeypatch.chdir(tmp_path)

    def write(files):
        for name, text in files.items():
            Path("root", name).parent.mkdir(parents=True, exist_ok=True)
            Path("root", name).write_text(text)
        return Path("root")

    return write


@pytest.mark.parametrize("project", PROJECTS)
def test_only_the_story_of_a_project_is_read(folder, project):
    story = read_story(folder(PROJECTS[project]))
    assert [action.in_scene for action in story.actions] == ["Mara: Cast off."]
    assert "Left out" in story.notes[0]


def test_one_line_says_what_was_read_and_what_was_left(folder):
    assert read_story(folder(PROJECTS["Unity with ink"])).notes[0] == (
        "root: the story is in 1 .ink file. Left out 1 .json file, and all in "
        "Assets/Ink/Demos, Library, ProjectSettings. Name a file or folder to read it."
    )


def test_what_was_left_out_is_read_or_refused_when_it_is_named(folder):
    root = folder(PROJECTS["Unity with ink"])
    assert read_story(root / "Assets/Ink/Demos").cast() == {"Sample": 2}
    with pytest.raises(StorycError, match=r"quay\.json"):
        read_story([root, root / "Assets/Library/quay.json"])


def test_a_damaged_chapter_is_not_passed_over(folder):
    with pytest.raises(StorycError, match=r"2\.json:1: not valid JSON"):
        read_story(folder({"1.json": ROWS, "2.json": ROWS[:-1]}))


def test_a_game_in_prose_is_pointed_to_extract(folder):
    with pytest.raises(StorycError, match=r"^root.a\.ink: no speakers.*storyc extract"):
        read_story(folder({"a.ink": "It rained.\n", "notes.txt": STRAY}))


def test_a_script_is_read_whatever_its_name(folder):
    assert read_story(folder({"credits.rpy": RPY})).cast() == {"Mara": 1}


def test_many_stray_files_get_a_few_notes(folder):
    stray = {f"{number}.json": "[1]" for number in range(50)}
    notes = read_story(folder({"quay.txt": INK, **stray})).notes
    assert notes[3:] == ("Left out 47 more files that are no story.",)


def test_a_folder_with_no_story_says_what_was_looked_for(storyc, folder):
    files = {"a.json": "[1]", "novel.txt": "It rained.", "addons/a.ink": INK}
    run = storyc("cast", folder(files))
    assert run.exit_code == 2
    for part in ("no story in this folder", ".rpy", "storyc extract", "addons"):
        assert part in run.stderr


@pytest.mark.parametrize(
    ("files", "names"),
    [
        ({"a/game/script.rpy": RPY, "b/project.godot": "", "b/quay.ink": INK}, "a, b"),
        ({"a.html": PAGE, "b.html": PAGE}, "a.html, b.html"),
        ({"a/main.twee": TWEE, "b/main.twee": TWEE}, "a/main.twee, b/main.twee"),
    ],
)
def test_two_games_are_named(folder, files, names):
    with pytest.raises(StorycError, match=f"holds 2 games: {names}"):
        read_story(folder(files))


def test_a_link_out_of_the_folder_is_not_followed(folder, tmp_path):
    root = folder({"quay.ink": INK, "../away/more.ink": STRAY})
    (root / "more.ink").symlink_to(tmp_path / "away/more.ink")
    (root / "away").symlink_to(tmp_path / "away")
    (root / "again.ink").symlink_to("quay.ink")
    (root / "loop").symlink_to(".")
    story = read_story(root)
    assert story.cast() == {"Mara": 1}
    assert "lead out of the folder: away, more.ink." in story.notes[0]


LONG = "word " * 20_001


@pytest.mark.parametrize(
    ("name", "content", "line"),
    [
        ("a.txt", f"{INK}Mara: {LONG}", 2),
        ("a.csv", f"speaker,text\nMara,{LONG}", 2),
        ("a.rpy", RPY.replace("Cast off.", LONG), 2),
        ("a.yarn", YARN.replace("Cast off.", LONG), 3),
        ("a.json", ROWS.replace("Cast off.", LONG), 1),
        ("a.jsonl", ROWS[1:-1].replace("Cast off.", LONG), 1),
    ],
    ids=lambda value: str(value)[:7],
)
def test_a_line_past_the_limit_is_refused(refusal, name, content, line):
    message = refusal(content, name)
    assert message.startswith(f"{name}:{line}:") and "limit is 100,000" in message


def test_a_whole_story_may_be_one_line_of_json(read):
    rows = [{"speaker": "Mara", "text": "word " * 200}] * 200
    assert read(json.dumps(rows), "a.json").cast() == {"Mara": 200}
