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
