from pathlib import Path

import pytest

from storyc.story import read_story

FERRY = Path(__file__).parent / "samples" / "ferry.yarn"


def node(body, title="Start"):
    return f"title: {title}\n---\n{body}\n===\n"


def last_scene(story):
    return [action.text for action in story.scene_before(len(story.actions) - 1)]


def test_headers_commands_and_options_make_no_speakers():
    story = read_story(FERRY)
    assert story.cast() == {"Mara": 5, "Finn": 4, "Odile": 1}
    assert not story.notes


def test_each_line_follows_the_one_played_before_it():
    actions = read_story(FERRY).actions
    before = {a.line: actions[i - a.back].line for i, a in enumerate(actions)}
    assert [before[line] for line in (12, 18, 29, 31, 35)] == [8, 11, 13, 29, 20]


@pytest.mark.parametrize(
    ("line", "shown"),
    [
        ("Mara: [wave size=2]Hi[/wave]#line:1 // note", "Mara: Hi"),
        ("Mara: <color=#f00>Hi</color> <<if $x>>", "Mara: Hi"),
        ("Mara: [nomarkup][b][/nomarkup] \\[x\\]", "Mara: [b] [x]"),
        ('Mara: [plural value={$n} one="a pie" other="% pies"/]', "Mara: {$n} pies"),
        ("{$hero}: Hi", "hero: Hi"),
        ("-> Mara: Hi <<once if $x>>", "Mara: Hi"),
        ("<<if $x>>Mara: Hi<<endif>>", "Mara: Hi"),
    ],
)
def test_markup_is_not_dialogue(read, line, shown):
    (action,) = read(node(line), "a.yarn").actions
    assert (action.in_scene, action.spoken) == (shown, True)


def test_an_escaped_colon_makes_no_speaker(read):
    assert read(node("Mara: Hi\nDanger\\: rocks"), "a.yarn").cast() == {"Mara": 1}


def test_nested_options_rejoin_along_one_playthrough(read):
    body = "-> A\n  -> A1\n  -> A2\n-> B\n  <<stop>>\nMara: End"
    assert last_scene(read(node(body), "a.yarn")) == ["A", "A2"]


def test_version_one_links_exclude_each_other(read):
    script = node("Mara: Go\n[[Left|L]]\n[[Right|R]]") + node("Mara: Here", "R")
    assert last_scene(read(script, "a.yarn")) == ["Go", "Right"]


def test_unrelated_nodes_share_no_scene(read):
    assert not last_scene(read(node("Mara: A") + node("Mara: B", "Other"), "a.yarn"))


def test_dialogue_outside_a_node_is_noted(read):
    story = read(node("Mara: A") + "Mara: Lost", "a.yarn")
    assert story.notes[0].startswith("a.yarn:5: left out")


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("title: A\nMara: Hi", "a.yarn:1: this node has no body"),
        ("title: A\n---\nMara: Hi\n" + node(""), "a.yarn:4: a node begins inside"),
        (node("Only narration."), "Name: words"),
        (node("<<if $x>>\n" * 101), "more than 100 deep"),
    ],
)
def test_a_script_that_cannot_be_read_says_why(refusal, script, message):
    assert message in refusal(script, "a.yarn")


def test_a_joint_line_is_in_the_scene_and_counts_for_neither(read):
    story = read(node("Mara & Finn: Hi\nMara: So"), "a.yarn")
    assert (story.cast(), last_scene(story)) == ({"Mara": 1}, ["Mara & Finn: Hi"])


def conditions(story):
    return {a.text: " & ".join(map(str, a.conditions)) for a in story.actions}


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (
            "<<if $n gt 2>>\nA\n<<elseif $met>>\nB\n<<else>>\nC\n<<endif>>\nD",
            ["n > 2", "n <= 2 & met == True", "n <= 2 & met == False", ""],
        ),
        ("A <<if $met>>\nB", ["met == True", ""]),
        ("-> A <<if $met>> #line:1\n  B\n-> C", ["met == True", "met == True", ""]),
        ("<<once if $met>>\nA\n<<else>>\nB\n<<endonce>>", ["met == True", ""]),
        ("<<if $n < 2>>\n<<stop>>\n<<endif>>\nA\n<<set $n to 0>>\nB", ["n >= 2", ""]),
    ],
)
def test_a_line_carries_the_conditions_that_it_stands_under(read, body, expected):
    story = read(node("Mara: Hi\n" + body), "a.yarn")
    assert list(conditions(story).values()) == ["", *expected]


def test_each_node_of_a_group_has_its_own_conditions(read):
    script = (
        node("Mara: A", "Greet\nwhen: $met\nwhen: once if $n > 2")
        + node("Mara: B", "Greet\nwhen: always")
        + node("Mara: Hi\n<<jump Greet>>")
    )
    story = read(script, "a.yarn")
    assert conditions(story) == {"Hi": "", "A": "met == True & n > 2", "B": ""}
    assert last_scene(story) == ["Hi"]


def test_play_runs_from_start_across_files(tmp_path):
    (tmp_path / "a.yarn").write_text(node("Mara: 3", "End") + node("Mara: 2", "Aside"))
    (tmp_path / "b.yarn").write_text(node("Mara: 1\n<<detour Aside>>\n<<jump End>>"))
    assert [action.text for action in read_story(tmp_path).actions] == ["1", "2", "3"]


def test_only_a_missing_target_is_noted(read):
    story = read(node("Mara: Hi\n<<detour {$next}>>\n<<jump Lost>>"), "a.yarn")
    (note,) = story.notes
    assert note.startswith('a.yarn:5: leads to "Lost"')


def test_a_name_is_the_value_of_its_variable(read):
    body = '{$a}: Hi\n<<declare $a = "Owl">>\n<<declare $n = 2 as number>>\n{$b}: Hi'
    story = read(node(body), "a.yarn")
    assert (story.cast(), story.variables) == ({"Owl": 1, "b": 1}, {"n": 2})
    assert "--alias b=Name" in story.notes[0]


def test_anything_but_a_sentence_or_a_heading_is_a_name(read):
    body = "R2:3 left\nold man: Hi\nDay 2: Rain\nAt last, I read it: Go\nIt is 9:30"
    assert read(node(body), "a.yarn").cast() == {"R2": 1, "old man": 1}


def test_a_loop_that_only_the_game_enters_stays_where_it_is_written(read):
    script = node("Mara: 1\n<<jump Hub>>", "Hub") + node("Mara: 2", "Later")
    assert [action.text for action in read(script, "a.yarn").actions] == ["1", "2"]
