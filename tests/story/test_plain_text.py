import textwrap

import pytest

TALK = "Mara: Cast off.\nFinn: Aye.\nMara: Now.\n"


def scene(story):
    """Each action as (who, text)."""
    return [("+".join(action.performers), action.text) for action in story.actions]


def test_a_script_keeps_its_chapters_files_and_lines(read):
    story = read("# Harbour\n\n[Gulls cry.]\nMara: Cast off.\n\n# Sea\nFinn: Aye.\n")
    assert [
        (it.chapter, it.file, it.line, it.spoken, it.in_scene) for it in story.actions
    ] == [
        ("Harbour", "story.txt", 3, False, "Gulls cry."),
        ("Harbour", "story.txt", 4, True, "Mara: Cast off."),
        ("Sea", "story.txt", 7, True, "Finn: Aye."),
    ]


@pytest.mark.parametrize(
    ("heading", "chapter"),
    [
        ("# The Storm", "The Storm"),
        ("### Mara: Alone ###", "Mara: Alone"),
        ("== The Storm ==", "The Storm"),
        ("--- The Storm ---", "The Storm"),
        ("\nThe Storm\n=========", "The Storm"),
        ("Chapter 3", "Chapter 3"),
        ("Chapter 3:", "Chapter 3"),
        ("Chapter 1: The Storm", "Chapter 1: The Storm"),
        ("CHAPTER TWENTY-ONE - Fog", "CHAPTER TWENTY-ONE - Fog"),
        ("**Episode 2**", "Episode 2"),
        ("[Chapter 4]", "Chapter 4"),
        ("ACT II", "ACT II"),
        ("ACT II\nScene 1\nScene 2", "ACT II, Scene 2"),
        ("Scene 1\nScene 2", "Scene 2"),
        ("Epilogue: Home", "Epilogue: Home"),
        ("Глава 2: Шторм", "Глава 2: Шторм"),
        ("第三章：嵐", "第三章：嵐"),
    ],
)
def test_a_heading_starts_a_chapter_and_is_no_action(read, heading, chapter):
    story = read(f"Finn: Land.\n{heading}\nMara: Where?")
    assert [action.chapter for action in story.actions] == ["", chapter]


@pytest.mark.parametrize(
    "line",
    [
        "The door opens.",
        "Note: the door is locked",
        "NOTE: The door is locked.",
        "Setting: A harbour at dawn.",
        "CUT TO: The deck.",
        "Day 3: No land.",
        "12:30",
        "At 12:30 the bell rings.",
        "Monday 12:30",
        "https://example.com/map",
        "See HTTPS://example.com/map",
        "C:\\maps\\bay.png",
        "The sign reads: No swimming.",
        "Mara looks at the map: it is blank.",
        "Mara and Finn agree: it is time.",
        "Part one of the plan is simple.",
        "Act like nothing happened.",
        "All: Hooray!",
        "[Thunder] and then [rain]",
        "她看着门上的那几个字：禁止入内。",
    ],
)
def test_a_line_that_is_no_ones_speech_is_kept_whole_as_narration(read, line):
    assert scene(read(f"{TALK}{line}\nFinn: Oh."))[3:] == [("", line), ("Finn", "Oh.")]


def test_a_sentence_that_recurs_is_still_no_speaker(read):
    story = read(TALK + "The sign reads: Stop.\nMara nods: yes.\n" * 3)
    assert list(story.cast()) == ["Mara", "Finn"]


@pytest.mark.parametrize("marks", ["[]", "()", "（）", "**", "__"])
def test_narration_loses_its_brackets(read, marks):
    story = read(f"{TALK}{marks[0]}Scene: Mara leaves.{marks[1]}")
    assert scene(story)[3:] == [("", "Scene: Mara leaves.")]


@pytest.mark.parametrize(
    ("label", "who"),
    [
        ("MARA:", "Mara"),
        ("mara :", "Mara"),
        ("Mara (quietly):", "Mara"),
        ("Mara [at 12:30]:", "Mara"),
        ("Mara, quietly:", "Mara"),
        ("Mara to Finn:", "Mara"),
        ("**Mara:**", "Mara"),
        ("- **Mara**:", "Mara"),
        ("[12:30] Mara:", "Mara"),
        ("Mara & Finn:", "Mara+Finn"),
        ("MARA AND FINN:", "Mara+Finn"),
        ("Mara, Finn:", "Mara+Finn"),
        ("Mara, Finn, and Oda:", "Mara+Finn+Oda"),
        ("Mara & MARA:", "Mara"),
        ("Dr. O'Neil-Ray:", "Dr. O'Neil-Ray"),
        ("Captain of the Guard:", "Captain of the Guard"),
        ("Guard 2:", "Guard 2"),
        ("???:", "???"),
        ("Маша:", "Маша"),
        ("さくら：", "さくら"),
        ("ليلى:", "ليلى"),
        ("प्रिया:", "प्रिया"),
    ],
)
def test_a_label_names_who_speaks(read, label, who):
    story = read(f"{TALK}{label} Meet at 12:30: no later.")
    assert scene(story)[3:] == [(who, "Meet at 12:30: no later.")]


def test_a_name_without_capitals_counts_when_it_recurs(read):
    story = read(f"{TALK}Old man: Fish?\nOne problem: No bait.\nOld man: Fish!")
    assert story.cast() == {"Mara": 2, "Finn": 1, "Old man": 2}


def test_a_chat_in_lower_case_has_speakers(read):
    assert read("mara: hi\nfinn: yo").cast() == {"mara": 1, "finn": 1}


def test_a_direction_before_a_label_is_its_own_action(read):
    assert scene(read("[A knock.] Mara: Enter.")) == [
        ("", "A knock."),
        ("Mara", "Enter."),
    ]


@pytest.mark.parametrize(
    ("written", "text"),
    [
        ("Oda: We sail\nat dawn.", "We sail at dawn."),
        ("Oda: I have told\nFinn already.", "I have told Finn already."),
        ("Oda: We sail.\n    Pack light.", "We sail. Pack light."),
        ("Oda: One word,\n    Sailor: hush.", "One word, Sailor: hush."),
        ("Oda:\nWe sail.", "We sail."),
        ("Oda：夜明けに\n出航する。", "夜明けに出航する。"),
    ],
)
def test_a_wrapped_speech_is_one_action(read, written, text):
    story = read(f"{TALK}{written}\n[Wind.]")
    assert scene(story)[3:] == [("Oda", text), ("", "Wind.")]
    assert story.actions[3].line == 4


@pytest.mark.parametrize("width", range(40, 81, 4))
def test_a_script_wrapped_at_any_margin_reads_as_it_did(read, width):
    speech = "We sail at dawn. Finn has the map. Nobody else may see it. " * 3
    lines = [f"Mara: {speech}", f"[{speech.strip()}]", f"Finn: No. {speech}"] * 2
    wrapped = "\n".join(textwrap.fill(line, width) for line in lines)
    assert scene(read(wrapped)) == scene(read("\n".join(lines)))


def test_unpunctuated_speech_does_not_swallow_narration(read):
    story = read("Mara: hi\nFinn: hello\nThe door opens.\nMara: oh")
    assert scene(story)[1:3] == [("Finn", "hello"), ("", "The door opens.")]


def test_an_unclosed_bracket_does_not_swallow_speech(read):
    assert read(f"[Night falls\n{TALK}").cast() == {"Mara": 2, "Finn": 1}


@pytest.mark.parametrize(
    "title",
    [
        "Salt Road\n",
        "SALT ROAD\nby Nobody\n\n",
        "Title: Salt Road\nAuthor: Nobody\n\n",
        "Salt Road: The Return\n\n",
        "Salt Road\n---------\n",
    ],
)
def test_a_title_above_adds_no_action(read, title):
    story = read(title + TALK)
    assert scene(story) == scene(read(TALK))
    assert story.actions[0].chapter.lower().startswith("salt road")


def test_prose_is_refused_even_with_a_stray_label(refusal):
    prose = "It rained all week.\n\n" * 40
    assert "story.txt: no line says who is speaking" in refusal(prose)
    assert "almost no line" in refusal(f"{prose}Wanted: A cook.")
