import json
import random

import pytest

from storyc.errors import StorycError
from storyc.story import find_character, read_story

ROWS = [
    {"speaker": "Mara", "text": "Cast off.", "chapter": "One"},
    {"action": "Finn & Zoë: Aye.", "characters": ["Finn", "Zoë"]},
]
SAMPLES = {
    "a.txt": "Salt\n\n# One\nMara (low): Cast\noff.\n[Wind.]\nFinn & Zoë: Aye.\n",
    "a.json": json.dumps({"One": ROWS}, indent=1),
    "a.jsonl": "\n".join(map(json.dumps, ROWS)),
}
PIECES = [
    *'{}[]()",:：&#=*-\\ \t\n\r\x1b\x85\u2028\u200b\ufeff😀',
    *[
        "\\ud800",
        "null",
        "true",
        "1e999",
        "Chapter 1",
        "Mara:",
        "\n---\n",
        " to ",
        "**",
    ],
]


@pytest.mark.parametrize("name", SAMPLES)
@pytest.mark.parametrize("ending", ["\r\n", "\r"])
def test_a_byte_order_mark_and_other_line_ends_change_nothing(read, name, ending):
    saved = "\ufeff" + SAMPLES[name].replace("\n", ending)
    assert read(saved, name) == read(SAMPLES[name], name)


def test_several_files_are_one_story_with_one_spelling_for_each_person(read):
    read("MARA: Go.\nZOE\u0308: No.", "first.TXT")
    read(SAMPLES["a.jsonl"], "a.jsonl")
    story = read_story(["first.TXT", "a.jsonl"])
    assert story.cast() == {"Mara": 2, "Zoë": 2, "Finn": 1}
    assert [it.file for it in story.actions] == ["first.TXT"] * 2 + ["a.jsonl"] * 2


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.json", "\ufeff \n", "a.json: the file is empty"),
        ("a.txt", "Mara: Hi.\nZoë: Hi.".encode("cp1252"), "a.txt:2: not UTF-8"),
        ("a.txt", "Mara: Hi.".encode("utf-16"), "a.txt:1: not UTF-8"),
        ("a.txt", "Mara: Hi.".encode("utf-16-le"), "a.txt: not UTF-8"),
        ("a.docx", "Mara: Hi.", "a.docx: unknown format"),
    ],
)
def test_a_file_that_is_no_story_is_explained(refusal, name, content, message):
    assert refusal(content, name).startswith(message)


def test_a_file_past_the_size_limit_is_refused(refusal, monkeypatch):
    monkeypatch.setattr("storyc.story.source.MAX_FILE_MB", 1)
    assert "larger than 1 MB" in refusal("x" * (2**20 + 1))


@pytest.mark.parametrize(
    ("paths", "message"),
    [
        ([], "No story was given"),
        (["b.txt"], "b.txt: no such file"),
        ([".", "a.txt"], "given twice"),
        (["x" * 300 + ".txt"], "cannot be read|no such file"),
        (["a.txt", "./a.txt"], "given twice"),
    ],
)
def test_wrong_paths_are_explained(read, paths, message):
    read("Mara: Hi.", "a.txt")
    with pytest.raises(StorycError, match=message):
        read_story(paths)


@pytest.mark.parametrize("name", SAMPLES)
def test_a_damaged_file_is_read_or_explained(read, name):
    chance = random.Random(7)
    outcomes = set()
    for _ in range(600):
        text = SAMPLES[name]
        for _ in range(chance.randint(1, 6)):
            at = chance.randrange(len(text) + 1)
            text = text[:at] + chance.choice(PIECES) + text[at + chance.randint(0, 4) :]
        try:
            story = read(text, name)
        except StorycError as error:
            assert str(error).encode().startswith(f"{name}:".encode())
            outcomes.add("explained")
            continue
        outcomes.add("read")
        assert story.cast() and all(story.cast())
        lines = [action.line for action in story.actions]
        assert lines == sorted(lines) and lines[0] >= 1
        for action in story.actions:
            shown = f"{action.chapter}|{action.in_scene}"
            assert len(shown.splitlines()) == 1 and b"\x1b" not in shown.encode()
    assert outcomes == {"read", "explained"}


def test_a_character_is_found_in_any_letter_case(read):
    assert find_character(read("Zoë O’Neil: Hi."), " ZOË o'neil") == "Zoë O’Neil"


@pytest.mark.parametrize(
    ("name", "hint"),
    [
        ("Marra", 'Did you mean "Mara"?'),
        ("Oda", 'Did you mean "Harbourmaster Oda"?'),
        ("Xu", 'Its cast is "Mara", "Harbourmaster Oda".'),
    ],
)
def test_an_unknown_name_gets_the_nearest_ones(read, name, hint):
    with pytest.raises(StorycError) as raised:
        find_character(read("Mara: Hi.\nHarbourmaster Oda: Hi."), name)
    assert str(raised.value).endswith(hint)
