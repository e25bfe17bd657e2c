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


def conditions(story):
    return {a.text: " & ".join(map(str, a.conditions)) for a in story.actions}


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ("{n > 2: A|B}\nC", {"A": "n > 2", "B": "n <= 2", "C": ""}),
        ("{n > 2:\nA\n- else:\nB\n}\nC", {"A": "n > 2", "B": "n <= 2", "C": ""}),
        ("{\n- n > 2: A\n- met: B\n}", {"A": "n > 2", "B": "n <= 2 & met == True"}),
        ("{n:\n- 1: A\n- else: B\n}", {"A": "n == 1", "B": "n != 1"}),
        ("* {met} {n > 2} A\n* B\n- C", {"A": "met == True & n > 2", "B": "", "C": ""}),
        ("A{met: B}\nC", {"A B": "met == True", "C": ""}),
        ("{n > 2: -> k}\nA\n== k\nB", {"A": "n <= 2", "B": "n > 2"}),
        ("A {n > 2: -> k}\nB\n== k\nC", {"A": "", "B": "n <= 2", "C": "n > 2"}),
        ("{n > 2: -> k}\n== k\n~ n--\nA", {"A": ""}),
        ("{n > 2: -> k}\n== k\n~ f()\nA\n== function f\n~ n = 0\nB", {"A": ""}),
        ("== k\n{k > 1: A}\n* (seen) {not seen} B", {"A": "", "B": ""}),
        ("~ temp t = 1\n{t: A}", {"A": ""}),
        ("{stopping:\n- A\n- B\n}", {"A": "", "B": ""}),
    ],
)
def test_a_line_carries_the_conditions_that_it_stands_under(read, script, expected):
    story = read("Mara: Hi\n" + script, "a.ink")
    assert conditions(story) == {"Hi": "", **expected}


def test_play_runs_from_the_top_of_the_main_file_across_files(tmp_path):
    (tmp_path / "a.ink").write_text(
        "Mara: 1\n== last\nMara: 4\n== first\nMara: 3\n->->"
    )
    (tmp_path / "main.ink").write_text("INCLUDE a.ink\nMara: 2\n-> first -> last")
    story = read_story(tmp_path)
    assert [action.text for action in story.actions] == ["1", "2", "3", "4"]


def test_separate_stories_may_share_the_name_of_a_knot(tmp_path):
    for name in ("Ada", "Brom"):
        script = f"{name}: Hi\n-> intro\n== intro\n{name}: Bye"
        (tmp_path / f"{name}.ink").write_text(script)
    assert last_scene(read_story(tmp_path)) == ["Hi"]
    assert len({action.chapter for action in read_story(tmp_path).actions}) == 3


def test_only_a_missing_target_is_noted(read):
    script = "VAR to = -> k\nMara: Hi\n* A -> to\n* B -> nowhere\n* -> DONE\n== k\n-> k"
    (note,) = read(script, "a.ink").notes
    assert note.startswith('a.ink:4: leads to "nowhere"')


def test_defaults_are_known_but_for_names(read):
    script = 'CONST TOP = 3\nVAR n = TOP\nVAR who = "Tib"\n{who}: Hi'
    assert read(script, "a.ink").variables == {"TOP": 3, "n": 3}


@pytest.mark.parametrize(
    ("script", "speakers"),
    [
        ("A #speaker:Ada\n* [Go]\n  B\n- C #speaker:\nD", "Ada - Ada - -"),
        ("A #speaker:Ada\nB\nC #speaker:narrator", "Ada Ada -"),
        ("A #speaker:Ada\nB #speaker:Ada\nC", "Ada Ada -"),
        ("* [Ask] A #speaker:Ada", "- Ada"),
        ("A #left:Ada #right:Brom #speaking:right\nB #speaking:left", "Brom Ada"),
        ("A #speaking:npc #portrait:brom-sad", "Brom"),
        ("A #s:Ada #bg:Dock\nB #s:Brom #bg:Inn\nC #s:Ada #bg:Inn", "Ada Brom Ada"),
        ("Ada: A #Happy\nAda: B #Sad\nAda: C #Happy\nD", "Ada Ada Ada -"),
        ('~ who = "Ada"\n{who}: A\n~ who = "Brom"\nB #speaker:{who}', "Ada Brom"),
    ],
)
def test_speakers_are_read_as_the_game_gives_them(read, script, speakers):
    actions = read(script, "a.ink").actions
    assert " ".join("".join(a.performers) or "-" for a in actions) == speakers


@pytest.mark.parametrize("script", ["{who}: Hi", "Hi #speaking:npc"])
def test_a_name_that_cannot_be_known_is_noted(read, script):
    (note,) = read(script, "a.ink").notes
    assert "--alias" in note


def test_effects_are_dropped_and_other_brackets_kept(read):
    story = read("Ada: <speed=2><jig>A</jig> [wave]B[/wave] <sigh> [sic]", "a.ink")
    assert story.actions[0].text == "A B <sigh> [sic]"
