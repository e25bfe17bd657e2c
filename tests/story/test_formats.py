"""What holds for every format."""

import json
import random
import re
from pathlib import Path

import pytest

from storyc.errors import StorycError
from storyc.story import read_story
from tests.benchmarks.stories import BENCHMARK

SAMPLES = sorted((Path(__file__).parent / "samples").iterdir())
REAL = BENCHMARK.parent / "formats"
EXPECTED = (
    json.loads((REAL / "expected.json").read_text(encoding="utf-8"))
    if REAL.is_dir()
    else {}
)
MAIN_SPEAKER = 5
each_sample = pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: path.name)


@pytest.mark.parametrize("name", EXPECTED)
def test_a_real_file_gives_its_known_speakers(storyc, name):
    run = storyc("cast", REAL / name, "--json")
    wanted = {who.casefold(): n for who, n in EXPECTED[name]["speakers"].items()}
    if not wanted:
        assert (run.exit_code, run.stdout) == (2, "") and name in run.stderr
        return
    found = {who.casefold(): n for who, n in json.loads(run.stdout).items()}
    main = {who: n for who, n in found.items() if who in wanted or n >= MAIN_SPEAKER}
    assert main == pytest.approx(wanted, rel=0.02)


@each_sample
def test_a_windows_save_reads_the_same(read, sample):
    text = sample.read_text(encoding="utf-8")
    saved = "\ufeff" + text.replace("\n", "\r\n")
    assert read(saved, sample.name) == read(text, sample.name)


@each_sample
def test_another_encoding_is_refused_until_it_is_named(storyc, tmp_path, sample):
    saved = tmp_path / sample.name
    saved.write_text(sample.read_text(encoding="utf-8"), encoding="utf-16")
    assert "--encoding" in storyc("cast", saved).stderr
    named = storyc("cast", saved, "--encoding", "utf-16")
    assert named.stdout and named.stdout == storyc("cast", sample).stdout


@each_sample
def test_a_damaged_file_is_read_or_explained(read, sample):
    rng = random.Random(sample.name)
    whole = re.findall(r"\w+|\W", sample.read_text(encoding="utf-8"))
    for _ in range(100):
        parts = list(whole)
        for _ in range(rng.randint(1, 6)):
            at, start = rng.randrange(len(parts) + 1), rng.randrange(len(whole))
            piece = whole[start : start + rng.choice([0, 1, 1, 8])]
            parts[at : at + rng.choice([0, 1, 10])] = piece * rng.choice([1, 1, 40])
        try:
            story = read("".join(parts), sample.name)
        except StorycError as error:
            assert sample.name in str(error)
            continue
        assert story.cast() and all(map(story.pairs_for, story.cast()))
        for action in story.actions:
            assert 1 <= action.line <= parts.count("\n") + 1 and "\n" not in action.text


def test_a_folder_is_read_in_natural_order_and_says_what_it_left_out(tmp_path):
    for name, text in {
        "act10.txt": "Mara: Third.",
        "act2/a.txt": "Mara: Second.",
        "act1.txt": "Mara: First.",
        "ideas.txt": "Perhaps a storm in the second act.",
        "README.md": "Install: run the game.",
        "tl/french.txt": "Mara: Premier.",
    }.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    story = read_story(tmp_path)
    assert [action.text for action in story.actions] == ["First.", "Second.", "Third."]
    assert ["ideas.txt" in note for note in story.notes] == [True]


def test_a_folder_with_no_story_is_explained(storyc, tmp_path):
    assert "no story in this folder" in storyc("cast", tmp_path).stderr
