from pathlib import Path

import pytest

from storyc.story import read_story

SAMPLES = Path(__file__).parent / "samples"


def scene(story):
    return [action.in_scene for action in story.actions]


def test_fountain_keeps_speech_directions_lines_and_scenes():
    story = read_story(SAMPLES / "lighthouse.fountain")
    assert [(action.line, action.in_scene) for action in story.actions] == [
        (8, "INT. LAMP ROOM - NIGHT"),
        (10, "Rain on the glass. RUTH trims the wick."),
        (12, "without turning"),
        (12, "RUTH: You are late, McKay."),
        (16, "McKay: The stairs grew."),
        (24, "RUTH: Then climb faster."),
        (29, "EXT. ROCKS - NIGHT"),
        (31, "МАША: Я вижу свет!"),
        (34, "McKay: So do I."),
    ]
    assert story.actions[-1].chapter == "Act One, EXT. ROCKS - NIGHT"
    assert "fountain:1: left out the title page" in story.notes[0]


@pytest.mark.parametrize(
    ("cue", "who"),
    [
        ("RUTH (cont'd)", ("RUTH",)),
        ("RUTH (V.O.) (CONT’D) ^", ("RUTH",)),
        ("RUTH CONT'D", ("RUTH",)),
        ("    **RUTH**", ("RUTH",)),
        ("RUTH [[recast?]]", ("RUTH",)),
        ("ÉLODIE", ("ÉLODIE",)),
        ("McKAY", ("McKAY",)),
        ("@小明", ("小明",)),
        ("COP #2", ("COP #2",)),
        ("DR. INTERN", ("DR. INTERN",)),
        ("RUTH & TOM", ("RUTH", "TOM")),
    ],
)
def test_a_cue_names_who_speaks(read, cue, who):
    [speech] = read(f"{cue}\nHello.", "a.fountain").actions
    assert (speech.performers, speech.text) == (who, "Hello.")


@pytest.mark.parametrize(
    "line",
    [
        "CUT TO:",
        "FADE IN:",
        "FADE OUT.",
        "SMASH CUT TO BLACK.",
        "> BURN TO WHITE",
        ">THE END<",
        "INT. HALL - DAY",
        ".THE HALL",
        "!RUTH",
        "BANG!",
        "CLOSE ON THE KEY",
        "ACT TWO",
        "# THE STORM",
        "= RUTH GIVES UP",
        "~LA LA LA",
        "Ruth (O.S.)",
        "RUTH (40) waits.",
        "1984",
    ],
)
def test_other_capitals_make_no_character(read, line):
    story = read(f"TOM\nHello.\n\n{line}\nThe door opens.", "a.fountain")
    assert story.cast() == {"TOM": 1}
    assert scene(story)[-1].endswith("The door opens.")


@pytest.mark.parametrize(
    ("written", "said"),
    [
        ("One.\n  \nTwo.", "One. Two."),
        ("One.\n[[a note\nof two lines]]\nTwo.", "One. Two."),
        ("One. /* not\n\nthis */ Two.", "One. Two."),
        ("_**One**_ \\*two\\*", "One *two*"),
        ("2 * 3 * 4", "2 * 3 * 4"),
        ("~One\n~Two", "One Two"),
    ],
)
def test_markup_is_not_dialogue(read, written, said):
    assert scene(read(f"TOM\n{written}", "a.fountain")) == [f"TOM: {said}"]


def test_a_screenplay_saved_as_text_reads_as_fountain(read):
    text = (SAMPLES / "lighthouse.fountain").read_text(encoding="utf-8")
    assert scene(read(text, "a.txt")) == scene(read(text, "a.fountain"))


def test_a_treatment_with_no_cues_is_refused(refusal):
    assert "storyc extract" in refusal("INT. HALL\n\nRuth waits.", "a.fountain")


def test_final_draft_keeps_the_script_and_nothing_around_it():
    story = read_story(SAMPLES / "lighthouse.fdx")
    assert [(action.line, action.in_scene) for action in story.actions] == [
        (4, "INT. LAMP ROOM - NIGHT"),
        (5, "without turning"),
        (5, "RUTH: You are late & wet."),
        (14, "McKAY: The stairs grew."),
        (16, "RUTH: Then climb faster."),
    ]


@pytest.mark.parametrize(
    ("xml", "message"),
    [
        ('<!DOCTYPE a [<!ENTITY b "c">]><FinalDraft>&b;</FinalDraft>', "entities"),
        ("<FinalDraft>" + "<a>" * 200, "nested more than 100"),
        ("<FinalDraft>\n<Content>\n</FinalDraft>", "a.fdx:3: not sound XML"),
        ("<html/>", "not a Final Draft script"),
        ("<FinalDraft/>", "no line says who is speaking"),
    ],
)
def test_other_xml_is_refused(refusal, xml, message):
    assert message in refusal(xml, "a.fdx")


@pytest.mark.parametrize(
    ("cue", "who"),
    [
        ("RUTH AND OLD TOM", ("RUTH", "OLD TOM")),
        ("RUTH & A GUARD", ("RUTH", "A GUARD")),
        ("FISH AND CHIP MAN", ("FISH AND CHIP MAN",)),
        ("AIR & SEA PILOT", ("AIR & SEA PILOT",)),
        ("R&D", ("R&D",)),
    ],
)
def test_who_speaks_alone_decides_whether_a_cue_is_two_people(read, cue, who):
    story = read(f"{cue}\nHo.\n\nRUTH\nHi.\n\nOLD TOM\nHm.", "a.fountain")
    assert story.actions[0].performers == who
