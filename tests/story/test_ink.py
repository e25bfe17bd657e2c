from pathlib import Path

import pytest

from storyc.story import read_story

FERRY = Path(__file__).parent / "samples" / "ferry.ink"


def last_scene(story):
    last = max(at for at, action in enumerate(story.actions) if action.spoken)
    return [action.text for action in story.scene_before(last)]


def test_logic_and_comments_make_no_speakers():
    story = read_story(FERRY)
    assert story.cast() == {"Mara": 5, "Finn": 5, "Odile": 2}
    assert not story.notes


def test_each_line_follows_the_one_played_before_it():
    actions = read_story(FERRY).actions
    before = {a.line: actions[i - a.back].line for i, a in enumerate(actions)}
    assert [before[line] for line in (14, 20, 27, 30, 35)] == [11, 15, 16, 27, 20]


@pytest.mark.parametrize(
    "line",
    [
        "Mara (O.S.): Hi #id:1 -> END",
        "* (greet) {a} {b || c} Mara: [Wave]Hi",
        "+ [Mara: Hi #id:1]",
        "- - (top) Mara: {met:Hi|Hello}",
        "{met: Mara: Hi}",
        "{ mood:\n- 1: Mara: Hi\n}",
        "# speaker: Mara\nHi",
        "<b>Mara</b>: Hi",
    ],
)
def test_speech_is_found_in_any_construct(read, line):
    assert [action.in_scene for action in read(line, "a.ink").actions] == ["Mara: Hi"]


def test_glue_keeps_the_speaker(read):
    assert read("Mara: I was <>\nonly asking.\nRain.", "a.ink").cast() == {"Mara": 2}


@pytest.mark.parametrize(
    ("script", "scene"),
    [
        ("== a\nA\n== b\n", []),
        ("A\n-> k\n== j\nJ\n-> END\n== k\n= s\n", ["A"]),
        ("A\n-> t ->\n", ["A"]),
        ("* A\n  -> out\n* B\n  -> END\n- (out)\n", ["A"]),
        ("A\n{x:\n* B -> END\n}\n* C\n", ["A", "C"]),
        ("A\n{x: B}\n{not x: C}\n", ["A"]),
    ],
)
def test_a_scene_follows_one_playthrough(read, script, scene):
    assert last_scene(read(script + "Mara: End", "a.ink")) == scene


@pytest.mark.parametrize("name", ["main.ink", "."])
def test_each_file_is_read_once_even_if_includes_loop(tmp_path, name):
    (tmp_path / "main.ink").write_text("INCLUDE a.ink\nINCLUDE ./a.ink\nMara: Hi")
    (tmp_path / "a.ink").write_text("INCLUDE main.ink\nFinn: Hi")
    assert read_story(tmp_path / name).cast() == {"Mara": 1, "Finn": 1}


def test_an_include_reaches_only_ink_files(read, tmp_path):
    (tmp_path / "diary.txt").write_text("Finn: Private")
    (tmp_path / "link.ink").symlink_to("diary.txt")
    story = read(
        "INCLUDE diary.txt\nINCLUDE link.ink\nINCLUDE x.ink\nMara: Hi", "a.ink"
    )
    assert (story.cast(), len(story.notes)) == ({"Mara": 1}, 3)


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("I wait.\n" * 50 + "Answer: none.", "storyc extract"),
        ("Mara: Hi\n/* Finn: Hi", "a.ink:2: this comment is never closed"),
        ("{x:\n" * 101, "more than 100 deep"),
        ("{x:" * 101 + "}" * 101, "more than 100 deep"),
    ],
)
def test_a_script_that_cannot_be_read_says_why(refusal, script, message):
    assert message in refusal(script, "a.ink")


def test_a_twine_story_is_explained(refusal):
    assert "storyc extract" in refusal(":: Start\nA dark room.", "a.twee")
