import json
from pathlib import Path

import pytest

from storyc.story import Action, read_story

STORYLINES = Path(__file__).parents[3] / "shared/benchmark/storylines"


@pytest.mark.parametrize(
    ("row", "text", "performers", "spoken"),
    [
        ({"action": "Mara: Go.", "characters": ["Mara"]}, "Go.", ["Mara"], True),
        ({"action": "MARA (low)：Go.", "character": "Mara"}, "Go.", ["Mara"], True),
        ({"action": "B & A: Go.", "characters": ["A", "B"]}, "Go.", ["A", "B"], True),
        ({"action": "A (old): Go.", "character": "A (old)"}, "Go.", ["A (old)"], True),
        ({"action": "A sighs: no", "character": "A"}, "A sighs: no", ["A"], False),
        ({"action": "B: Go.", "character": "A"}, "B: Go.", ["A"], False),
        ({"action": "Man: Go.", "character": "Environment"}, "Man: Go.", [], False),
        ({"action": "Rain", "characters": ["Other", "A"]}, "Rain", ["A"], False),
        ({"action": "", "character": "A"}, "", ["A"], False),
        ({"Speaker": " A ", "TEXT": "Go\r\n\u2028on."}, "Go on.", ["A"], True),
        ({"character": "A", "text": "A: Go.", "id": [{}]}, "Go.", ["A"], True),
        ({"speaker": "OTHER.", "text": "\x1b[32mRain\x1b[0m"}, "Rain", [], False),
        ({"speaker": None, "text": "Rain."}, "Rain.", [], False),
        ({"speaker": 47, "text": 1.5}, "1.5", ["47"], True),
        ({"speaker": "A\udc00", "text": "\ud83d😀"}, "\ufffd😀", ["A\ufffd"], True),
    ],
)
def test_a_row_gives_one_action_in_either_format(read, row, text, performers, spoken):
    rows = [row, {"speaker": "Oda", "text": "Hm."}]
    for name, content in [
        ("a.json", json.dumps(rows)),
        ("a.jsonl", "\n".join(map(json.dumps, rows))),
    ]:
        first, _ = read(content, name).actions
        assert first == Action(text, tuple(performers), spoken, "", name, 1)


def test_json_rows_know_their_line_and_a_repeated_chapter_loses_none(read):
    story = read(
        r"""{"One {": [
            {"action": "a } \" {", "character": "Mara", "more": {"x": [{}]}},

            {"action": "b",
             "character": "Finn"}],
        "One {": [{"action": "c", "character": "Mara", "chapter": "Two"}]}""",
        "a.json",
    )
    assert [(action.line, action.chapter) for action in story.actions] == [
        (2, "One {"),
        (4, "One {"),
        (6, "Two"),
    ]


def test_jsonl_counts_blank_lines_and_breaks_only_at_line_ends(read):
    row = '{"speaker": "Mara", "text": "a\u2028b", "chapter": 3}'
    story = read(f"\n{row}\n \n\ufeff{row}\n", "a.jsonl")
    assert [(it.line, it.text, it.chapter) for it in story.actions] == [
        (2, "a b", "3"),
        (4, "a b", "3"),
    ]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.json", '[\n{"text": }]', "a.json:2: not valid JSON at column 10"),
        ("a.json", '{"text": "a"}\n{"text": "b"}', "belong in a .jsonl file"),
        ("a.json", "[" * 51, "a.json:1: nested more than 50 levels"),
        ("a.json", "7", "the story is not a list of rows"),
        ("a.json", '{"title": "Salt"}', '"title" is not a list of rows'),
        ("a.json", '{"One": ["hi"]}', 'row 1 of "One" is not an object'),
        ("a.json", "{}", "there are no rows"),
        ("a.json", '[{"action": "a", "character": "Other"}]', "no row says who"),
        ("a.jsonl", '\n\n{"text": "a"', "a.jsonl:3: not valid JSON"),
        ("a.jsonl", "[\n{}\n]", "save one list of rows as .json"),
        ("a.jsonl", "\n[]", "a.jsonl:2: this line is not an object"),
        ("a.jsonl", '{"speaker": "A"}', 'a.jsonl:1: this row has no "text"'),
        ("a.jsonl", '{"text": ["a"]}', '"text" is not text'),
        ("a.jsonl", '{"text": "a", "speaker": true}', '"speaker" is not text'),
        ("a.jsonl", '{"text": "a", "Text": "b"}', 'has "text" twice'),
    ],
)
def test_a_malformed_file_is_explained(refusal, name, content, message):
    assert message in refusal(content, name)


@pytest.mark.skipif(not STORYLINES.is_dir(), reason="the benchmark is not here")
def test_the_benchmark_stories_read_row_for_row():
    paths = sorted(STORYLINES.glob("*.json"))
    assert paths
    for path in paths:
        chapters = json.loads(path.read_text(encoding="utf-8"))
        rows = [row for chapter in chapters.values() for row in chapter]
        for row, action in zip(rows, read_story(path).actions, strict=True):
            names = set(row.get("characters") or [row["character"]])
            assert set(action.performers) == names - {"Environment", "Other"}
            assert action.spoken == bool("characters" in row and action.performers)
            written = " ".join(row["action"].split())
            said = written.partition(":")[2].strip() if action.spoken else written
            assert action.text == said
