import random

import pytest

from storyc.errors import StorycError
from storyc.review.scene_tests.reading import MAX_FILE_BYTES, read_tests
from storyc.review.scene_tests.running import run_scene_tests
from storyc_runtime import FixedAnswers, use
from tests.example import ROOT

TEXT = """\
# The crew
Modules: ..\\out
Character: Odo

== An order
> Must: I go?
> # == Mara points
Answer unsure: Is it late?
Must: under protest
Must not: say no: never

== A plan ==
Character: Tib
> Odo: Smoke!
Must: aye aye
"""
HEAD = "== A\nCharacter: Odo\n"
WHOLE = HEAD + "> Tib: Hi.\nMust: x\n"


@pytest.fixture
def read(tmp_path):
    def run(text):
        file = tmp_path / "crew.scenes"
        file.write_bytes(text if isinstance(text, bytes) else text.encode())
        return read_tests(file)

    return run


def meaning(test):
    return (
        test.title.lower(),
        test.character.text.lower(),
        test.scene.lower(),
        [entry.text.lower() for entry in test.must],
        [entry.text.lower() for entry in test.must_not],
        {question: answer for question, (_, answer) in test.fixed.items()},
    )


@pytest.mark.parametrize(
    "text",
    [
        TEXT,
        "\ufeff" + TEXT.replace("\n", "\r\n"),
        TEXT.replace("\n", "\r"),
        TEXT.upper(),
        TEXT.replace("\n", " \n\n\t  "),
        TEXT.replace("Must not:", "must\u00a0 NOT ："),
        TEXT.rstrip(),
    ],
)
def test_a_file_means_the_same_however_it_is_typed_or_saved(read, text):
    assert list(map(meaning, read(text))) == [
        (
            "an order",
            "odo",
            "must: i go?\n# == mara points",
            ["under protest"],
            ["say no: never"],
            {"is it late": None},
        ),
        ("a plan", "tib", "odo: smoke!", ["aye aye"], [], {}),
    ]


def test_the_folder_of_modules_starts_from_the_file(read, tmp_path):
    assert read(TEXT)[0].modules == tmp_path / ".." / "out"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("# Nothing yet\n", ":1: the file holds no tests"),
        (HEAD + "Tib: Hi.\nMust: x", ':3: .* scene with ">"'),
        (HEAD + "> Tib: Hi.\nMust x", ":4: this line is not understood"),
        (HEAD + "> Tib: Hi.", ":1: this test expects nothing"),
        (HEAD + ">\nMust: x", ":1: this test has no scene"),
        ("== A\n> Tib: Hi.\nMust: x", ":1: whose test"),
        (WHOLE + "Must not:", ':5: nothing follows "Must not:"'),
        (WHOLE + "====", ':5: nothing follows "=="'),
        (WHOLE + "> Odo: No.", ":5: the scene goes on"),
        (WHOLE + "Character: Tib", ":5: .* right under"),
        (WHOLE + "Modules: out", ":5: .* Move it to the top"),
        (WHOLE + WHOLE.lower(), ":5: this title is already on line 1"),
        (WHOLE + "Answer yes: Q?\nAnswer no: q", ":6: .* already on line 5"),
        ("Must: x\n" + WHOLE, ":1: this belongs to no test"),
        ("Modules: a\nModules: b\n" + WHOLE, ":2: .* already on line 1"),
        (WHOLE.encode() + b"Must: caf\xe9", ":5: not UTF-8"),
        (WHOLE.encode("utf-16-le"), ":1: not UTF-8"),
        ("prose\n" * 25, ": and 15 more"),
        pytest.param("#" * (MAX_FILE_BYTES + 1), ": over .* Split it", id="huge"),
    ],
)
def test_a_mistake_names_its_line_and_the_way_out(read, text, message):
    with pytest.raises(StorycError, match=f"crew.scenes{message}"):
        read(text)


def test_a_mangled_file_gives_outcomes_and_never_a_traceback(tmp_path):
    chance = random.Random(3)
    rows = (ROOT / "examples" / "night-ferry.scenes").read_bytes().split(b"\n")
    rows = [row for row in rows if not row.startswith(b"Modules:")]
    scraps = [b"", b":", b">", b"==", b"\0", b"\xff", b"\r", b"\x1b[2J", b"/" * 5000]
    scraps += ["\u2028\u202e😀".encode(), b"x" * 5000]
    file = tmp_path / "fuzz.scenes"
    verdicts = set()
    for _ in range(300):
        mangled = [f"Modules: {ROOT / 'generated'}".encode(), *rows]
        for _ in range(chance.randint(1, 3)):
            at = chance.randrange(len(mangled))
            row, cut = mangled[at], chance.randint(0, len(mangled[at]))
            mangled[at] = chance.choice(
                [
                    b"",
                    chance.choice(rows),
                    row[:cut] + chance.choice(scraps) + row[cut:],
                ]
            )
        file.write_bytes(b"\n".join(mangled))
        with use(FixedAnswers({})):
            outcomes = list(run_scene_tests(file))
        assert outcomes
        for outcome in outcomes:
            verdicts.add(outcome.verdict)
            assert outcome.report.replace("\n", "").isprintable()
            assert outcome.verdict == "passed" or outcome.report.startswith(f"{file}:")
    assert verdicts == {"passed", "failed", "error"}
