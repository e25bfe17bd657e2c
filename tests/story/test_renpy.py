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


def conditions(story):
    return {each.text: [str(x) for x in each.conditions] for each in story.actions}


def game(folder, **files):
    for name, text in files.items():
        (folder / f"{name}.rpy").write_text(text)
    return read_story(folder)


@pytest.mark.parametrize(
    "way",
    [
        "jump b",
        "call b(1) from _call_b\n return",
        'jump expression "b"',
        '$ renpy.jump("b")',
        'python:\n  if x:\n   renpy.call("b")\n return',
        "jump .on\nlabel .on:\n jump b",
        'call screen map\nscreen map():\n textbutton "Go" action Jump("b")',
        'call go("b")\n return\nlabel go(to):\n call expression to\n return',
        'jump_to b\npython early:\n renpy.register_statement("jump_to", p)',
    ],
)
def test_play_is_followed_from_the_start_across_files(tmp_path, way):
    story = game(
        tmp_path,
        a='label unused:\n m "4"\n return\nlabel end:\n m "3"',
        b='label b:\n m "2"\n jump end',
        z=f'{MARA}label start:\n m "1"\n {way}',
    )
    assert [action.text for action in story.actions] == ["1", "2", "3", "4"]


def test_a_missing_label_is_noted_and_a_loop_of_jumps_ends(read):
    script = 'label start:\n m "A"\n call gone\n call _ours\n jump start'
    (note,) = read(MARA + script, "a.rpy").notes
    assert note.startswith('a.rpy:4: leads to "gone"')


def test_lines_carry_the_conditions_that_lead_to_them(read):
    script = """label start:
    if store.trust > fear:
        call warm from _call_warm
    elif route == "sea":
        m "Sea"
    else:
        m "Land"
    menu:
        "Pay" (cost=1) if gold >= 2:
            pass
        "Run":
            pass
    while not met:
        m "Wait"
    if _return == 1:
        m "Engine"
    if gold < 5:
        return
    m "Rich"
    $ gold -= 5
    m "Spent"
    return
label warm:
    m "Warm"
    return
"""
    assert conditions(read(MARA + script, "a.rpy")) == {
        "Warm": ["trust > fear"],
        "Sea": ["trust <= fear", "route == 'sea'"],
        "Land": ["trust <= fear", "route != 'sea'"],
        "Pay": ["gold >= 2"],
        "Run": [],
        "Wait": ["met == False"],
        "Engine": [],
        "Rich": ["gold >= 5"],
        "Spent": [],
    }


def test_defaults_are_the_declared_and_the_first_values(read):
    script = """default a = 1
define -1 b = "x"
define gui.size = 3
define theme = "theme.ogg"
default hero = "Tib"
define h = Character("[hero]")
init python:
    c = d = False
    def reset():
        local = 0
init:
    $ e = 0.5
screen s():
    default shown = True
label start:
    $ a = 2; f = -1
    call setup
    h "Hi"
    $ late = 1
    return
label setup:
    python:
        g = 0
    return
"""
    expected = {"a": 1, "b": "x", "c": False, "d": False, "e": 0.5, "f": -1, "g": 0}
    assert read(script, "a.rpy").variables == expected


@pytest.mark.parametrize(
    "script",
    [
        MARA + '$ m(_("Hi"), interact=False)',
        MARA + 'python:\n "No"\n print("No")\n renpy.say(m, "Hi")',
        '$ renpy.say("Mara", "Hi")',
        'define m = Character(None, image="mara", kind=bubble)\nm "Hi"',
        'define b = Character(kind=bubble)\ndefine m = Character(kind=b, image="mara")'
        '\nm "Hi"',
        'define m = Character("[n]")\n$ n = renpy.input("?", default="Mara")\nm "Hi"',
        'define m = Character("[n]")\n$ n = n.strip() or "Mara"\nm "Hi"',
        'init python:\n t["en"].n = "Mara"\n m = Character("{b}" + words.n)\nm "Hi"',
        'define m = DynamicCharacter("n")\ndefault n = "Mara"\nm "Hi"',
    ],
)
def test_python_bubbles_and_variables_name_a_speaker(read, script):
    story = read(script, "a.rpy")
    assert (said(story), story.notes) == (["Mara: Hi"], ())


@pytest.mark.parametrize("given", ['"[hero]"', "None, kind=bubble"])
def test_a_name_that_cannot_be_known_offers_an_alias(read, given):
    (note,) = read(f'define hero = Character({given})\nhero "A"', "a.rpy").notes
    assert '--alias "hero=Name"' in note


@pytest.mark.parametrize(
    "script",
    [
        '"""\nm "No"\n"""\nlabel a:\n m "Hi"',
        'label a:\n m "Hi"\n jump a\n """\n m "No"\n """',
        'label a:\n if False:\n  m "No"\n m "Hi"',
    ],
)
def test_commented_out_code_is_no_part_of_the_story(read, script):
    assert said(read(MARA + script, "a.rpy")) == ["Mara: Hi"]


def test_a_long_string_that_play_reaches_is_narration(read):
    script = 'label a:\n m "Hi"\n if x:\n  return\n """\n One\n\n Two\n """'
    assert said(read(MARA + script, "a.rpy")) == ["Mara: Hi", "One", "Two"]


def test_a_copy_in_another_language_is_left_out_and_noted(tmp_path):
    story = game(
        tmp_path,
        day=MARA + 'label en_day:\n m "Hello"',
        day_FR='label fr_day:\n m "Salut"',
        day_it='label server_room:\n m "Reboot"',
    )
    assert said(story) == ["Mara: Hello", "Mara: Reboot"]
    assert any("day_FR.rpy:1: left out as a translation" in x for x in story.notes)
