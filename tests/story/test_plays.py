from pathlib import Path

import pytest

from storyc.story import read_story
from storyc.story.source import NoSpeakers

SAMPLES = Path(__file__).parent / "samples"
START = "*** START OF THE PROJECT GUTENBERG EBOOK THE BELL ***"
END = "*** END OF THE PROJECT GUTENBERG EBOOK THE BELL ***"
TALK = [
    ("Ruth", "Who rang the bell?", "I heard it twice."),
    ("Mr. Gale", "Not I, for I was down", "Among the boats."),
    ("Ruth", "Then it was the wind.", "Go. Tie it up."),
    ("Mr. Gale", "At once,", "and gladly."),
]


def speeches(story):
    return [(it.performers[0].title(), it.text) for it in story.actions if it.spoken]


def test_a_play_is_read_without_what_stands_around_it():
    story = read_story(SAMPLES / "lighthouse-play.txt")
    assert [(action.line, action.in_scene) for action in story.actions] == [
        (10, "The top of a lighthouse. Rain on the glass."),
        (12, "trimming the wick, with her back to the door"),
        (
            12,
            "RUTH: You are late, and I have been talking to the lamp instead of to "
            "MR. MCKAY. It answers sooner.",
        ),
        (16, "MR. MCKAY: The stairs grew. I counted them."),
        (16, "He sits"),
        (18, "He wrings out his cap."),
        (20, "RUTH: Then climb faster."),
        (22, "from below"),
        (22, "A VOICE: Ahoy!"),
        (24, "MR. MCKAY: That will be the supper."),
    ]
    assert {action.chapter for action in story.actions} == {"ACT I"}
    before, after = story.notes
    assert ":1: left out to line 6," in before
    assert ":26: left out to line 28," in after


@pytest.mark.parametrize(
    "layout",
    [
        "{name}.  {one}\n{two}\n\n",
        "{NAME}. {one}\n{two}\n\n",
        "{NAME}.\n{one}\n{two}\n\n",
        "{NAME}\n{one}\n{two}\n\n",
        "{NAME}\n\n    {one}\n    {two}\n\n",
        "{name}\n{one}\n{two}\n\n",
        "{NAME}.\n{one}\n{two}\n",
        "  {name}. {one}\n    {two}\n",
        "{NAME}. {one} {two}\n",
        "_{name}._ {one}\n{two}\n\n",
        "_{name}_ (_softly_). {one}\n{two}\n\n",
        "{NAME} [softly]. {one}\n{two}\n\n",
        "{NAME}, [softly]\n{one}\n{two}\n\n",
        "{NAME}.\n[_Softly._] {one}\n{two}\n\n",
        "{NAME}.\n(_Softly._) {one}\n{two}\n\n",
        "{NAME} -- {one}\n{two}\n\n",
        "{NAME}--{one}\n{two}\n\n",
        "{NAME}\t{one}\n\t{two}\n\n",
        "{NAME}  {one}\n{two}\n\n",
        "{NAME}: {one}\n{two}\n\n",
        "{NAME}:\n{one}\n{two}\n\n",
    ],
)
@pytest.mark.parametrize("published", [False, True])
def test_each_printed_layout_gives_the_same_speeches(read, layout, published):
    text = "ACT I\n\n" + "".join(
        layout.format(name=name, NAME=name.upper(), one=one, two=two)
        for name, one, two in TALK
    )
    if published:
        cast = "DRAMATIS PERSONAE\n\nRUTH. A keeper.\nMR. GALE. A boatman."
        text = (
            f"Title: The Bell\n\n{START}\n\n{cast}\n\n{text}\n{END}\n\nLICENCE. Free."
        )
    elif layout.startswith("{NAME}:"):
        text = text.replace("\nI h", " I h").replace("\nGo", " Go")
    assert speeches(read(text)) == [(who, f"{a} {b}") for who, a, b in TALK]


def test_verse_goes_on_after_a_direction_and_scenes_keep_their_act(read):
    story = read(
        "Contents\n\nACT I\nScene I. A tower.\n\nACT I\n\nSCENE I. A tower.\n\n"
        "Enter Ruth and Gale.\n\nRUTH.\nGo down.\n\n[_Exit Gale._]\n\n"
        "Now I am alone.\n\nRe-enter Gale.\n\nGALE.\nI forgot my cap.    [Exit.\n\n"
        "RUTH.\nAlone again.\n"
    )
    assert speeches(story) == [
        ("Ruth", "Go down. Now I am alone."),
        ("Gale", "I forgot my cap."),
        ("Ruth", "Alone again."),
    ]
    assert story.actions[0].chapter == "ACT I, SCENE I. A tower."


def test_a_setting_is_no_speaker_but_a_walk_on_is(read):
    story = read(
        "FIRST ACT\n\nGarden at the Old House. A bell hangs in the Garden.\n\n"
        "[Ruth lets in a Porter.]\n\nPorter. Twopence.\n\nRuth. Here.\n\n"
        "Silence. He bites the coin.\n\nRuth and Gale [together]. Go!\n\n"
        "Gale. Well.\n\nRuth. Well."
    )
    assert story.cast() == {"Ruth": 3, "Gale": 2, "Porter": 1}
    assert story.actions[0].chapter == "FIRST ACT"


def test_speeches_set_line_by_line_among_each_other_count_once(read):
    story = read(
        "RUTH. Begin.\n\nGALE. You first.\n\nRUTH. No.\n\nGALE. Together.\n\n"
        "RUTH. Yes.\n\n  RUTH.  I was in the\n  GALE.  We were out\n"
        "  RUTH.  tower.\n  GALE.  at sea.\n"
    )
    assert speeches(story)[5:] == [
        ("Ruth", "I was in the tower."),
        ("Gale", "We were out at sea."),
    ]


def test_a_speech_resumes_after_a_direction_that_opens_a_paragraph(read):
    story = read("RUTH. Is he here?\n\n[Enter Gale.] He is!\n\nGALE. Late.")
    assert speeches(story) == [("Ruth", "Is he here? He is!"), ("Gale", "Late.")]


def test_a_title_is_no_speaker_where_names_stand_alone(read):
    talk = "RUTH\nWho rang?\n\nGALE\nNot I.\n\n" * 2
    story = read(f"THE BELL\n\nA farce\n\n{talk}BOY\nI did.")
    assert story.cast() == {"RUTH": 2, "GALE": 2, "BOY": 1}


@pytest.mark.parametrize(
    "name",
    ["Lady B", "Mrs. H", "K. Henry", "1st Guard", "Liv", "Duke of York", "Élodie"],
)
@pytest.mark.parametrize("case", [str, str.upper])
def test_a_name_may_be_cut_short_or_hold_a_stop(read, name, case):
    talk = f"{case(name)}. Good day. Sit.\n\n{case('Gale')}. No.\n\n"
    assert read(talk * 2).cast() == {case(name): 2, case("Gale"): 2}


def test_a_word_that_resumes_a_speech_is_no_speaker(read):
    talk = "RUTH.\nGo.\n\n[_Exit Boy._]\n\nFarewell.\n\nDAWN.\nHe is gone.\n\n"
    assert read(talk * 2).cast() == {"RUTH": 2, "DAWN": 2}


def test_a_novel_is_no_play(read):
    chapter = (
        "CHAPTER I.\n\nMR. GALE ARRIVES.\n\nMr. Gale came by boat. It rained.\n\n"
        '"Ruth. Is that you?" he said.\n\nNothing. The door stayed shut.\n\n'
    )
    with pytest.raises(NoSpeakers, match="storyc extract"):
        read(f"Title: The Bell\nAuthor: A. Keeper\n\n{START}\n\n{chapter * 3}{END}")


def test_a_labelled_script_parts_directions_from_speech_too(read):
    story = read("Ruth:\n(softly)\nGo down (and soon). [She waits.]\nGale: No.")
    assert [action.in_scene for action in story.actions] == [
        "softly",
        "Ruth: Go down (and soon).",
        "She waits.",
        "Gale: No.",
    ]


def test_a_word_wrapped_after_its_hyphen_is_whole_again(read):
    turn = "Ruth.  It is in the cloak-\nroom, I--\nwell, I think.\n\nGale.  No.\n\n"
    story = read(f"{START}\n\n{turn * 4}{END}")
    assert story.actions[0].text == "It is in the cloak-room, I-- well, I think."
