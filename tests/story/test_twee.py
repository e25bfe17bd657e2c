import html
import random

import pytest

SUGARCUBE = """\
:: Gate [outside] {"position":"1,1"}
Warden: Pass, friend.

:: StoryData
{"format": "SugarCube", "start": "Bridge"}

:: StoryInit
<<set $coins to 0, $met to false; $hero = "Tove">>
<<character "troll" "Old Grum" "grum.png">>

:: Code [script]
Note: nothing();

:: Bridge
/* Ghost: Cut.
Ghost: Also cut. */
$hero: ''Good'' <b>morning</b>.
<<if $met>><<troll>>You again.<</troll>>
<<elseif $coins gt 2>><<say "Warden" "Rich, are we?">>
<<else>>Warden: Toll.
<</if>>
<<if $coins gte 1>>[[Pay->Gate]]<</if>>
"""
HARLOWE = """\
(set: $seen to it + 1)Tove: Hello.
(if: $met is true)[Warden: You (of all people) again.]
(else:)[(say: "Warden")[Toll.]]
(unless: $poor)[[[Gate<-Pay]]]
"""


def told(story):
    return [(x.in_scene, *map(str, x.conditions)) for x in story.actions]


def test_sugarcube_is_read_from_its_start_with_its_conditions(read):
    story = read(SUGARCUBE, "a.twee")
    assert told(story) == [
        ("Tove: Good morning.",),
        ("Old Grum: You again.", "met == True"),
        ("Warden: Rich, are we?", "met == False", "coins > 2"),
        ("Warden: Toll.", "met == False", "coins <= 2"),
        ("Pay", "coins >= 1"),
        ("Warden: Pass, friend.", "coins >= 1"),
    ]
    assert story.variables == {"coins": 0, "met": False}
    assert story.actions[0].line == 17


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.tw", f":: Gate\nWarden: Pass.\n:: Start\n{HARLOWE}"),
        (
            "a.html",
            '<tw-storydata startnode="2" format="Harlowe">'
            '<tw-passagedata pid="1" name="Gate">Warden: Pass.</tw-passagedata>'
            f'<tw-passagedata pid="2" name="A">{html.escape(HARLOWE)}</tw-passagedata>',
        ),
    ],
)
def test_harlowe_is_read_from_twee_and_from_a_published_page(read, name, text):
    assert told(read(text, name)) == [
        ("Tove: Hello.",),
        ("Warden: You (of all people) again.", "met == True"),
        ("Warden: Toll.", "met == False"),
        ("Pay", "poor == False"),
        ("Warden: Pass.", "poor == False"),
    ]


def test_a_switch_and_a_link_macro_lead_on(read):
    story = read(
        ':: End\nAda: Bye.\n:: Start\n<<switch $mood>><<case "sad">>Ada: Oh.\n'
        '<<default>>Ada: Hi.<</switch>>\n<<link "Go">><<goto "End">><</link>>',
        "a.twee",
    )
    assert told(story) == [
        ("Ada: Oh.", "mood == 'sad'"),
        ("Ada: Hi.", "mood != 'sad'"),
        ("Go",),
        ("Ada: Bye.",),
    ]


def test_an_unknown_name_and_a_missing_passage_are_noted(read):
    notes = "\n".join(read(":: Start\n<<say $who>>Hi.<</say>>\n[[Lost]]", "a.tw").notes)
    assert '--alias "who=NAME"' in notes
    assert 'a.tw:3: leads to "Lost"' in notes


def test_readouts_are_no_speeches(refusal):
    assert "storyc extract" in refusal(":: Start\nGold: $gold\nA dark room.", "a.twee")


def test_jumbled_macros_lose_no_speech_before_them(read):
    pieces = [
        "<<if",
        "$a>>",
        "<<else>>",
        "<</if>>",
        "<<switch",
        "$a>>",
        "<<case>>",
        "<</switch>>",
        "<<say>>",
        "<</say>>",
        "<<link>>",
        "<<goto>>",
        "[[Start]]",
        "[[]]",
        "(if:$a)[",
        "(else:)[",
        "]",
        "[",
        "(say:)[",
        "\n",
        "words",
    ]
    rng = random.Random(0)
    for turn in range(60):
        data = f':: StoryData\n"format": "{"Harlowe" if turn % 2 else "SugarCube"}"\n'
        text = f"{data}:: Start\nAda: Hi.\n{''.join(rng.choices(pieces, k=15))}"
        assert read(text, "a.twee").actions[0].in_scene == "Ada: Hi."


def test_an_empty_file_is_called_empty(refusal):
    assert "the file is empty" in refusal("", "a.twee")
