"""Godot's Dialogue Manager and Dialogic."""

from pathlib import Path

import pytest

from storyc.errors import StorycError
from storyc.story.reading import read_story
from storyc.story.storyline import Storyline


def read(folder: Path, files: dict[str, str]) -> Storyline:
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return read_story([folder / x for x in files if x.endswith((".dtl", ".dialogue"))])


def played(story: Storyline) -> list[str]:
    return [
        " | ".join([action.in_scene, *map(str, action.conditions)])
        for action in story.actions
    ]


@pytest.mark.parametrize(
    ("suffix", "line", "shown"),
    [
        ("dialogue", "Tove: [[Hi|Ho]], [b]you[/b].[wait=1] [ID:a]", "Tove: Hi, you."),
        ("dialogue", "Tove: [#sad, #low] [sighs] Oh.", "Tove: [sighs] Oh."),
        ("dialogue", 'Tove: A[wait=["a","b"]][do f(x[0])]\\nB', "Tove: A B"),
        ("dialogue", "Tove: [if a]Up[else]Down[/if] we go.", "Tove: Up we go."),
        ("dialogue", "Tove: [img]res://a.png[/img]Look", "Tove: Look"),
        ("dialogue", "%3 Tove (low): One\n\tand two", "Tove: One and two"),
        ("dialogue", "| old man: Me too", "old man: Me too"),
        ("dialogue", "Ask Ulf\\: he knows", "Ask Ulf: he knows"),
        ("dialogue", "\\if only", "if only"),
        ("dialogue", "using Gate\n$> open()\n# Tove: no\nelsewhere", "elsewhere"),
        ("dtl", '"Old Tove" (sad): One\\: \\\ntwo #id:1f', "Old Tove: One: two"),
        ("dtl", "Tove: <Hi/Ho>[n][color=red]you[/color]", "Tove: Hi you"),
        ("dtl", "\\[i]The \\Lock, later.", "The Lock, later."),
        ("dtl", "It read: shut", "It read: shut"),
        ("dtl", "[i]Rain.[/i]", "Rain."),
        ("dtl", '[signal arg="[1]"]\n[clear]\naudio music "a"\n\\do it', "do it"),
        ("dtl", "join\xa0Ulf left\njoiner: Glue", "joiner: Glue"),
    ],
)
def test_a_line_is_read_as_it_is_shown(
    tmp_path: Path, suffix: str, line: str, shown: str
) -> None:
    story = read(tmp_path, {f"a.{suffix}": f"{line}\nUlf: Yes."})
    assert played(story) == [shown, "Ulf: Yes."]


def test_dialogue_lines_stand_under_their_conditions(tmp_path: Path) -> None:
    script = """
if Purse.coins > 2:
\tUlf: Rich.
else if met
\tUlf: Known.
else
\tUlf: Who?
match day
\twhen 1
\t\tUlf: First.
\twhen > 5:
\t\tUlf: Late.
if key == null
\tUlf: No key.
- Pay [if paid == false /]
\tTove: Here.
\tset paid = true
- Go [if tired] => END
if trust < 3
\t=> END
Ulf: Friend.
set trust -= 1
Ulf: Or not.
"""
    assert played(read(tmp_path, {"a.dialogue": script})) == [
        "Ulf: Rich. | Purse.coins > 2",
        "Ulf: Known. | Purse.coins <= 2 | met == True",
        "Ulf: Who? | Purse.coins <= 2 | met == False",
        "Ulf: First. | day == 1",
        "Ulf: Late. | day != 1 | day > 5",
        "Ulf: No key.",
        "Pay | paid == False",
        "Tove: Here. | paid == False",
        "Go | tired == True",
        "Ulf: Friend. | trust >= 3",
        "Ulf: Or not.",
    ]


def test_random_lines_are_not_each_others_scene(tmp_path: Path) -> None:
    script = "Ulf: A\n% Ulf: B\n% Ulf: C\n\n% Ulf: D"
    story = read(tmp_path, {"a.dialogue": script})
    assert [x.text for x in story.scene_before(3)] == ["A", "C"]


def test_dialogue_is_played_from_start_and_through_imports(tmp_path: Path) -> None:
    main = """import "res://b/talk.dialogue" as talk
~ last
Ulf: Three.
=> lost
~ start
Ulf: One.
=>< talk/start
=> last
"""
    files = {
        "b/talk.dialogue": "~ start\nTove: Two.\n=> END",
        "gate.dialogue": main,
        "z/talk.dialogue": "~ start\nTove: Four.\n=> start",
    }
    story = read(tmp_path, files)
    assert [x.text for x in story.actions] == ["One.", "Two.", "Three.", "Four."]
    assert list(story.chapters()) == ["gate", "b/talk", "z/talk"]
    assert ['gate.dialogue:4: leads to "gate/lost"' in x for x in story.notes] == [True]


def test_a_name_in_a_variable_is_its_value_or_is_noted(tmp_path: Path) -> None:
    script = 'set owl = "Hollis"\n{{owl}}: Hoo.\n{{ hero }}: Me.'
    story = read(tmp_path, {"a.dialogue": script})
    assert played(story)[0] == "Hollis: Hoo."
    assert ['--alias "hero=NAME"' in x for x in story.notes] == [True]
    assert "Tove" in read_story(tmp_path / "a.dialogue", {"hero": "Tove"}).cast()


def test_timelines_are_played_through_jumps_and_returns(tmp_path: Path) -> None:
    prologue = """Ulf: One.
jump aside/joke
- Stay | [if {Town.trust} >= 2] [else="disable"]
\tUlf: Three.
\t[end_timeline]
- Go
\tset {gone} = true
if {gone}:
\tjump after/
"""
    files = {
        "after.dtl": "Ulf: Four.",
        "aside.dtl": "label joke (A joke)\nUlf: Two.\nreturn",
        "empty.dtl": "",
        "prologue.dtl": prologue,
    }
    assert played(read(tmp_path, files)) == [
        "Ulf: One.",
        "Ulf: Two.",
        "Stay | Town.trust >= 2",
        "Ulf: Three. | Town.trust >= 2",
        "Go",
        "Ulf: Four. | gone == True",
    ]


def test_a_dialogic_project_gives_names_and_defaults(tmp_path: Path) -> None:
    settings = """[dialogic]

directories/dch_directory={
"boss": "res://cast/b.dch"
}
variables={
&"Town": {
"trust": 1.0
},
"hero": "Tove",
"met": false
}

[display]
"""
    files = {
        "project.godot": settings,
        "cast/b.dch": '{\n&"display_name": "Dorit \\"Dot\\" Lund"\n}',
        "cast/me.dch": '{\n"display_name": "{hero}"\n}',
        "story/a.dtl": "boss: A\nme: B\nguest: C",
    }
    story = read(tmp_path, files)
    assert list(story.cast()) == ['Dorit "Dot" Lund', "Tove", "guest"]
    assert story.variables == {"Town.trust": 1.0, "met": False}
    assert ['--alias "guest=NAME"' in x for x in story.notes] == [True]


def test_damaged_dialogic_settings_are_noted(tmp_path: Path) -> None:
    files = {"project.godot": '[dialogic]\nvariables={\n"a": ', "a.dtl": "Ulf: A"}
    assert "variables cannot be read" in read(tmp_path, files).notes[0]


@pytest.mark.parametrize("name", ["a.dtl", "a.dialogue"])
def test_a_script_that_names_nobody_is_refused(tmp_path: Path, name: str) -> None:
    with pytest.raises(StorycError, match="no speakers are named"):
        read(tmp_path, {name: "Rain falls."})


def test_words_above_start_are_left_out_with_a_note(tmp_path: Path) -> None:
    story = read(tmp_path, {"a.dialogue": "Owner: Us\nusing Gate\n~ start\nUlf: A"})
    assert played(story) == ["Ulf: A"]
    assert ["a.dialogue:1: left out" in x for x in story.notes] == [True]
