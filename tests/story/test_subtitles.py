from pathlib import Path

import pytest

from storyc.story import read_story
from storyc.story.source import NoSpeakers

SAMPLES = Path(__file__).parent / "samples"


def srt(*cues):
    return "".join(
        f"{number}\n00:00:01,000 --> 00:00:02,000\n{cue}\n\n"
        for number, cue in enumerate(cues, start=1)
    )


def test_srt_names_speakers_by_label_and_parts_them_at_dashes():
    story = read_story(SAMPLES / "lighthouse.srt")
    assert [(action.line, action.in_scene) for action in story.actions] == [
        (3, "wind howling"),
        (7, "RUTH: You are late, and you are wet."),
        (12, "McKay: The stairs grew."),
        (13, "RUTH: Then climb faster."),
        (17, "Listen: a bell."),
    ]
    assert "srt:17: speech with no name counts for nobody (1 of 4" in story.notes[0]


def test_webvtt_names_speakers_by_voice():
    story = read_story(SAMPLES / "lighthouse.vtt")
    assert [action.in_scene for action in story.actions] == [
        "Ruth: You are late & wet.",
        "Old McKay: The stairs grew.",
        "Ruth: Then climb faster.",
        "A bell",
    ]
    assert not story.notes


@pytest.mark.parametrize(
    "cue",
    [
        "TOM: Hello.",
        "TOM:\nHello.",
        ">> TOM: Hello.",
        "[Tom] Hello.",
        "[Tom]\nHello.",
        "(Tom) Hello.",
        "[TOM]: Hello.",
        '<font color="red">TOM:</font> Hello.',
        "- Who is it? - TOM: Hello.",
    ],
)
def test_each_way_to_name_a_speaker_is_read(read, cue):
    last = read(srt(cue), "a.srt").actions[-1]
    assert last.in_scene.lower() == "tom: hello."


@pytest.mark.parametrize(
    "cue",
    [
        "[SIGHS] Fine.",
        "[Laughing] Fine.",
        "[Tom sighs] Fine.",
        "[IN FRENCH] Fine.",
        "[shouting] Fine.",
        "[CRASH]",
        "[GLASS SHATTERS] Fine.",
        "Trust me: it works.",
        "It is 12:30.",
    ],
)
def test_a_sound_or_a_sentence_is_no_speaker_even_twice(read, cue):
    assert read(srt("ANN: Hi.", cue, cue), "a.srt").cast() == {"ANN": 1}


def test_a_dash_ends_the_named_speech(read):
    story = read(srt("- ANN: Ready?\n- No."), "a.srt")
    assert [action.in_scene for action in story.actions] == ["ANN: Ready?", "No."]


def test_cues_need_no_blank_line_between_them(read):
    story = read(srt("ANN: One.", "TOM: Two.").replace("\n\n", "\n"), "a.srt")
    assert [action.text for action in story.actions] == ["One.", "Two."]


def test_subtitles_with_no_names_say_what_to_do(read):
    with pytest.raises(NoSpeakers, match="<v Name>"):
        read(srt("- Ready?\n- No.", "Episode 6: The Bell"), "a.srt")


def test_a_file_with_no_times_is_refused(refusal):
    assert "no subtitles in this file" in refusal("ANN: Hi.", "a.srt")


@pytest.mark.parametrize(
    ("cues", "who"),
    [
        (["[Fleming] Aye.", "[Fleming] No."], "Fleming"),
        (["[Ann] Sit, Harding.", "[HARDING] No."], "HARDING"),
        (["[Mrs. Browning] No."], "Mrs. Browning"),
        (["[TOM, WHISPERING]: No."], "TOM"),
        (["[Tom, on phone] No."], "Tom"),
        (["[Rustling]", "[Rustling] Aye.", "[Rustling] No."], None),
        (["[Engine Revving] No."], None),
    ],
)
def test_a_name_may_end_like_a_sound_or_have_a_manner(read, cues, who):
    story = read(srt("[Ann] Hi.", *cues), "a.srt")
    assert [*story.cast().keys() - {"Ann"}] == ([who] if who else [])
