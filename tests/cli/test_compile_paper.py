"""`storyc compile --preset paper`."""

import shutil
import zlib
from functools import partial

import numpy as np
import pytest

from storyc.clauses import acted_last
from storyc.learn.llm.paper import propose
from storyc.module.parse import parse
from storyc.module.sidecar import read_sidecar
from storyc.nlp.checker import LocalChecker
from storyc.nlp.encoder import Encoder
from storyc.tree import Question, rules_of
from tests.chat_server import error
from tests.example import ROOT, SCRIPT, files_in
from tests.scripted_model import (
    ASKS,
    ORDERED,
    RAIN,
    REFUSES,
    SINGS,
    field_of,
    kind_of,
    paper_model,
    prompt_of,
    proposal,
    write_story,
)

HABITS = paper_model((ORDERED, REFUSES), (RAIN, ASKS))


@pytest.fixture(autouse=True)
def quick_vectors(monkeypatch):
    """Stand in for the encoder: lines that start alike get the same vector."""

    def encode(self, texts, progress):
        seeds = [zlib.crc32(str(text)[:12].encode()) for text in texts]
        return np.array([np.random.default_rng(each).random(8) for each in seeds])

    monkeypatch.setattr(Encoder, "encode", encode)


@pytest.fixture
def paper(ivo, honest_local_judges):
    write_story(ivo.story, scenes=60)
    return partial(ivo, "--preset", "paper", "--judge", "local", script=HABITS)


def test_the_model_judges_each_line_and_one_line_makes_a_rule(ivo):
    write_story(ivo.story, scenes=60)
    ivo("--preset", "paper", script=paper_model((ORDERED, REFUSES), (RAIN, SINGS)))
    source = ivo.module.read_text("utf-8")
    assert ivo.paths[REFUSES] == [(ORDERED, True)] and SINGS in source
    assert "def after_una" in source and "def voice" not in source
    scenes = [x for x in map(prompt_of, ivo.requests) if x.startswith("Scene,")]
    assert sum(ORDERED in each for each in scenes) == 60


def test_a_recorded_model_gets_traits_and_a_tree_under_a_gate(
    storyc, tmp_path, monkeypatch
):
    # The samples that the real encoder gave, by the number of pairs at the node.
    samples = {
        25: [[0, 3, 8, 11, 12, 13, 17, 20], [5, 6, 9, 12, 15, 19, 20, 23]],
        10: [[1, 2, 3, 4, 5, 6, 7, 9]],
    }
    monkeypatch.setattr(propose, "samples", lambda rows, *_: samples[len(rows)])
    monkeypatch.setenv("STORYC_CACHE", str(tmp_path / "cache"))
    folder = shutil.copytree(ROOT / "tests/recorded/paper", tmp_path / "batch")
    model = "--preset", "paper", "--model", "capable", "--batch", folder
    run = storyc("compile", SCRIPT, "--character", "Sallow", *model, "--out", tmp_path)
    assert run.exit_code == 0 and "25, after 680 checks" in run.stdout
    rules = rules_of(parse((tmp_path / "character_sallow.py").read_bytes()))
    asked = {
        rule.statement.text: [g.text for g, _ in rule.path if isinstance(g, Question)]
        for rule in rules
    }
    assert asked["Sallow wraps slights in gracious, pleasant words."] == []
    assert asked[
        "Sallow sticks to the official version of events even against living proof."
    ] == ["Has Sallow just arrived or come face to face with the crew?"]
    # Proposed, and then discarded.
    assert not any("as though his rank still settled" in text for text in asked)


def test_a_repeat_is_free_and_identical(ivo, paper):
    paper()
    assert {*map(kind_of, ivo.requests)} == {"propose"} and ivo.paths[ASKS] == []
    first = files_in(ivo.folder)
    assert (paper().exit_code, ivo.requests, files_in(ivo.folder)) == (0, [], first)
    assert read_sidecar(ivo.sidecar).settings["preset"] == "paper"


def test_a_cast_shares_one_local_checker(ivo, paper, monkeypatch):
    built, for_story = [], LocalChecker.for_story
    monkeypatch.setattr(
        LocalChecker, "for_story", lambda *_: built.append(1) or for_story()
    )
    assert paper("--character", "Una").exit_code == 0
    assert len(list(ivo.folder.glob("character_*.py"))) == 2 and built == [1]


def test_a_goal_about_someone_grows_where_they_acted_last(ivo, paper):
    goal = "how he treats Una"
    paper("--goal", goal, script=paper_model((RAIN, ASKS), topic=goal))
    assert "def goal_how_he_treats_una" in ivo.module.read_text("utf-8")
    assert ivo.paths[ASKS] == [(acted_last("Una"), True)]


def test_too_many_candidates_are_merged(ivo, paper):
    guesses = iter(range(1000))

    def script(request):
        if "Ivo hums" in prompt_of(request):
            return proposal((RAIN, ASKS))
        return proposal(*[("Is it?", f"Ivo hums {next(guesses)}.") for _ in range(3)])

    write_story(ivo.story, scenes=120)
    paper(script=script)
    assert ASKS in ivo.paths and "hums" not in ivo.module.read_text("utf-8")


def test_a_rule_outlasts_other_proposals_until_the_story_turns_against_it(ivo, paper):
    paper()
    paper(script=paper_model((RAIN, SINGS)), name="another")
    assert {REFUSES, ASKS} <= ivo.paths.keys()
    write_story(ivo.story, scenes=60, refuses=False)
    paper()
    assert REFUSES not in ivo.paths and ASKS in ivo.paths


@pytest.mark.parametrize(
    "fault",
    [
        error(401, "Incorrect API key"),
        "import os",
        proposal(),
        proposal(("...", "...")),
    ],
)
def test_one_bad_reply_writes_no_thinner_module(ivo, paper, fault):
    def script(request):
        on_topic = field_of(request, "Topic") == "Ivo's ability"
        return fault if on_topic else HABITS(request)

    run = paper(script=script)
    assert run.exit_code == 2 and not ivo.module.exists()


def test_a_dry_run_estimates_the_top_of_each_tree(ivo, paper):
    run = paper("--dry-run")
    assert not ivo.requests and not ivo.module.exists()
    assert "local checks" in run.stdout and "top level of each tree" in run.stdout
