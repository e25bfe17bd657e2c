import json
import shutil

import pytest

from storyc import read_story
from tests.chat_server import fresh_replies, in_turn, scripted_server  # noqa: F401
from tests.example import ROOT

TALE = """\
Chapter 1: The Mill

Ada Quill climbed the ladder with a lantern in her hand, and looked
about. "Who is there?" she called.

Rain hammered the roof. Her brother hid.

Chapter 2

The Miller unlocked the cellar door.
"""


def action(performer, text, kind="does"):
    return {"performer": performer, "kind": kind, "text": text}


def passage_in(request):
    written = request["messages"][1]["content"].partition("Passage:\n")[2]
    return [json.loads(line) for line in written.splitlines() if line[:1] == '"']


def echo(request):
    return {"actions": [action("Ada", text) for text in passage_in(request)]}


@pytest.fixture
def extract(storyc, tmp_path):
    def run(server, *options, text=TALE):
        (tmp_path / "tale.txt").write_text(text, encoding="utf-8")
        model = ("--model", "m", "--base-url", server.url)
        return storyc("extract", tmp_path / "tale.txt", "--out", out, *model, *options)

    out = run.out = tmp_path / "story.jsonl"
    run.rows = lambda: [json.loads(row) for row in out.read_bytes().splitlines()]
    return run


def test_actions_keep_their_chapter_and_line_and_are_read_as_a_story(extract):
    first = [
        action("ada", "Ada climbed the ladder."),
        action("Ada Quill", "Who is there?", "says"),
        action("Environment", "Rain hammered the roof."),
    ]
    second = [action("Miller", "The Miller unlocked the door.")]
    with scripted_server(in_turn({"actions": first}, {"actions": second})) as server:
        cast = ("--character", "Ada Quill", "--character", "The Miller")
        extract(server, "--concurrency", 1, *cast)
    assert [
        (a.performers, a.in_scene, a.chapter) for a in read_story(extract.out).actions
    ] == [
        (("Ada Quill",), "Ada climbed the ladder.", "Chapter 1: The Mill"),
        (("Ada Quill",), "Ada Quill: Who is there?", "Chapter 1: The Mill"),
        ((), "Rain hammered the roof.", "Chapter 1: The Mill"),
        (("The Miller",), "The Miller unlocked the door.", "Chapter 2"),
    ]
    sources = [row["source"] for row in extract.rows()]
    assert sources == [f"tale.txt:{line}" for line in (3, 4, 6, 10)]


@pytest.mark.parametrize(
    ("told", "cast"),
    [
        (action("Miller", "Her brother hid."), ("--character", "Ada")),
        (action("Hamlet", "Her brother hid."), ()),
        (action("Ad", "Her brother hid."), ()),
        (action("brother", "Her brother hid."), ()),
        (action("Her", "Her brother hid."), ()),
        (action("Ada", "Ada bought seven purple geese."), ()),
    ],
)
def test_a_stranger_or_an_invention_is_nobodys_and_is_marked(extract, told, cast):
    with scripted_server(in_turn({"actions": [told]}, {"actions": []})) as server:
        run = extract(server, "--concurrency", 1, *cast)
    [row] = extract.rows()
    assert row["character"] == "other" and row["check"].endswith(told["performer"])
    assert '"check": 1' in run.stdout and "no action: 1 (line 10)" in run.stdout


def test_every_word_of_a_long_text_is_sent_once_within_the_context(extract):
    long = " ".join(f"Ada counted to {n}." for n in range(150))
    endless = " ".join(f"w{n}" for n in range(500))
    text = "\n\n".join([long, endless, *(f"Ada took step {n}." for n in range(40))])
    with scripted_server(echo) as server:
        assert extract(server, "--context", 2048, text=text).exit_code == 0
    assert " ".join(row["action"] for row in extract.rows()).split() == text.split()
    assert max(len(passage_in(request)) for request in server.requests) == 3


def test_a_dry_run_sends_nothing_and_a_spent_budget_resumes(extract):
    with scripted_server(echo) as server:
        assert "still to send: 2," in extract(server, "--dry-run").stdout
        assert not server.requests
        assert "budget is spent" in extract(server, "--max-requests", 1).stderr
        assert "still to send: 1," in extract(server, "--dry-run").stdout
        assert not extract.out.exists()
        assert [extract(server).exit_code for _ in range(2)] == [0, 0]
    assert len(server.requests) == 2 and len(extract.rows()) == 3


def test_a_corrected_file_is_kept_and_nothing_is_paid_for_in_vain(extract):
    with scripted_server(echo) as server:
        extract(server)
        extract.out.write_text("mine")
        for text in (TALE, TALE + "\nAda left.\n"):
            assert "already exists" in extract(server, text=text).stderr
    assert len(server.requests) == 2 and extract.out.read_text() == "mine"


def test_replies_of_the_wrong_shape_leave_no_thinner_story(extract):
    with scripted_server(in_turn({"actions": []}, {"actions": ["x"]})) as server:
        run = extract(server)
    assert "no usable reply" in run.stderr and not extract.out.exists()


@pytest.mark.parametrize(
    ("options", "text", "message"),
    [
        (("--character", "Adda"), TALE, '"Adda" is never mentioned'),
        (("--context", 512), TALE, "leaves no room"),
        (("--out", "story.json"), TALE, "End --out in .jsonl"),
        ((), "# Title\n", "no prose"),
        ((), " \n", "empty"),
    ],
)
def test_bad_input_is_refused_before_any_request(extract, options, text, message):
    with scripted_server(echo) as server:
        run = extract(server, *options, text=text)
    assert run.exit_code == 2 and message in run.stderr and not server.requests


def test_prose_needs_a_model_and_other_commands_point_to_extract(storyc, tmp_path):
    (tmp_path / "tale.txt").write_text(TALE)
    assert "--model NAME" in storyc("extract", tmp_path / "tale.txt").stderr
    assert "storyc extract" in storyc("cast", tmp_path / "tale.txt").stderr


def test_a_true_action_is_not_doubted_for_being_short_or_naming_a_pronoun(extract):
    ada = "Adelaide Quillington"
    text = f'# 1\n{ada} sat.\n# 2\n"Sh! sh!" went Bo.\nShe took his hand.'
    told = [action("Bo", "Sh! sh!", "says"), action(ada, f"{ada} took Bo's hand.")]
    with scripted_server(
        lambda request: {"actions": told if "Sh!" in passage_in(request)[0] else []}
    ) as server:
        extract(server, text=text)
    assert [(row["character"], row["source"]) for row in extract.rows()] == [
        ("Bo", "tale.txt:4"),
        (ada, "tale.txt:5"),
    ]


def test_a_recorded_model_gives_each_speech_to_its_speaker(storyc, tmp_path):
    folder = shutil.copytree(ROOT / "tests/recorded/extract", tmp_path / "batch")
    cast = [word for x in ("Mara", "Odo", "Tib") for word in ("--character", x)]
    model, out = ("--model", "capable", "--batch", folder), tmp_path / "fog.jsonl"
    run = storyc("extract", folder / "fog.txt", *cast, *model, "--out", out)
    assert run.exit_code == 0 and "check" not in run.stdout
    rows = map(json.loads, out.read_bytes().splitlines())
    assert [(x["character"], x["text"], x["source"]) for x in rows if "text" in x] == [
        ("Odo", "Beatrice doesn't care for this. She's coughing.", "fog.txt:6"),
        ("Mara", "She can cough at half speed.", "fog.txt:8"),
        ("Odo", "And if she stops?", "fog.txt:10"),
        ("Mara", "Then you'll row.", "fog.txt:12"),
        ("Tib", "Mara says we never stop, Odo. Is that a bell?", "fog.txt:14"),
        ("Mara", "That's the buoy. Bed.", "fog.txt:17"),
        ("other", "Are we sinking?", "fog.txt:19"),
        ("Odo", "Not before breakfast.", "fog.txt:22"),
    ]
