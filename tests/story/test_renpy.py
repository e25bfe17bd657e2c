from pathlib import Path

import pytest

from storyc.story import read_story

FERRY = Path(__file__).parent / "samples" / "ferry.rpy"
MARA = 'define m = Character("Mara")\n'


def said(story):
    return [action.in_scene for action in story.actions]


def scene_lines(story, line):
    index = [action.line for action in story.actions].index(line)
    return [action.line for action in story.scene_before(index)]


def test_only_say_statements_count():
    story = read_story(FERRY)
    assert story.cast() == {"Mara": 7, "Finn": 2, "Guard": 1, "Odile": 1}
    assert not story.notes


def test_a_scene_follows_one_way_through_menus_ifs_and_jumps():
    story = read_story(FERRY)
    assert scene_lines(story, 46)[-4:] == [27, 31, 35, 36]
    assert scene_lines(story, 51)[-4:] == [31, 32, 33, 42]


@pytest.mark.parametrize(
    "statement",
    [
        'm happy -sad @ shy "Hi"',
        'm"Hi"',
        "m 'Hi' with Dissolve(0.5)",
        'm "Hi" id start_1 # "a comment"',
        'm "{i}Hi{/i}{w=1}" (what_color="#fff")',
        '"Mara" "Hi" nointeract',
        'Character("Mara") "Hi"',
        '_("Mara") "Hi"',
        'm \\\n  "Hi"',
    ],
)
def test_each_form_of_say_is_speech(read, statement):
    assert said(read(MARA + statement, "a.rpy")) == ["Mara: Hi"]


@pytest.mark.parametrize(
    "code",
    [
        'python early hide:\n  m "No"',
        'init -1 python in shop:\n  """No\n\nm "No"\n"""',
        'init 5 screen s():\n  if x:\n    label "No"',
        'translate de strings:\n  old "No"\n  new "Nein"',
        'show text "No":\n  "no.png"',
        'voice "no.ogg"',
        'call screen ask("No")',
        'init python:\n  renpy.register_statement("award", p)\naward "No"',
    ],
)
def test_strings_in_code_are_not_speech(read, code):
    story = read(f'{MARA}{code}\nm "Hi"', "a.rpy")
    assert (said(story), story.notes) == (["Mara: Hi"], ())


def test_extend_continues_the_speaker_of_its_own_branch(read):
    script = 'm "Well"\nmenu:\n "A":\n  "Finn" "No"\n "B":\n  extend ", then"'
    assert said(read(MARA + script, "a.rpy"))[-2:] == ["B", "Mara: , then"]


def test_a_caption_and_choices_are_nobodys(read):
    story = read(MARA + 'm "Hi"\nmenu:\n "Which?"\n "A":\n  pass', "a.rpy")
    assert said(story) == ["Mara: Hi", "Which?", "A"]


@pytest.mark.parametrize(
    ("ending", "back"), [("pass", 1), ("return", 0), ("call screen map", 0)]
)
def test_a_scene_enters_a_label_only_if_play_does(read, ending, back):
    story = read(f'{MARA}label a:\n m "A"\n {ending}\nlabel b:\n m "B"', "a.rpy")
    assert (story.actions[1].chapter, story.actions[1].back) == ("b", back)


def test_names_come_from_any_file_of_the_game(tmp_path):
    (tmp_path / "a.rpy").write_text('m "Hi"\nloud "HI"')
    (tmp_path / "empty.rpy").write_text("")
    (tmp_path / "z.rpy").write_text(MARA + "init:\n $ loud = Character(kind=m)")
    assert read_story(tmp_path).cast() == {"Mara": 2}


def test_an_unknown_speaker_and_an_unreadable_line_are_noted(read):
    story = read('e "Hi"\ne "Say "no" now"', "a.rpy")
    assert story.cast() == {"e": 1}
    assert [note[:8] for note in story.notes] == ["a.rpy:1:", "a.rpy:2:"]


@pytest.mark.parametrize(
    ("script", "message"),
    [
        (MARA + 'm "Hi', "a.rpy:2: a string is never closed"),
        ('$ x = (1\nm "Hi"', "a.rpy:1: a bracket is never closed"),
        ('"Only narration."', "storyc extract"),
        ("".join(" " * n + "if x:\n" for n in range(101)), "more than 100 deep"),
    ],
)
def test_a_script_that_cannot_be_read_says_why(refusal, script, message):
    assert message in refusal(script, "a.rpy")


def test_colour_codes_from_a_terminal_are_not_code(read):
    story = read(MARA + 'label a:\n\x1b[32m    m "Go."\x1b[0m\n', "a.rpy")
    assert said(story) == ["Mara: Go."]
