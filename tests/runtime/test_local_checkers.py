"""What the runtime needs of storyc's own checkers. The models are stood in for."""

import numpy as np
import pytest

from storyc import DistilledChecker, LocalChecker
from storyc.nlp.checker import LONGEST_LINE
from storyc.nlp.distilled_features import WIDTH, Features
from storyc.nlp.distilled_folder import AnswerHead, write_heads
from storyc.nlp.entailment import Entailment
from storyc.nlp.lessons import SCENES
from storyc.nlp.tagger import Tagger
from storyc.nlp.tags import Tagged

SCENE = "Pia: 0.9\nIvo: 0.6\nPia: 0.1\nUna: 0.4"
CASES = {
    "Has someone just apologised?": (None, 0.4),
    "Has someone recently apologised?": (True, 0.6),
    "Has Pia just apologised?": (False, 0.1),
    "Has someone just apologised to Pia?": (None, 0.4),
    "Has someone just apologised to Ivo?": (False, 0.0),
    "Did Una act last?": (True, 1.0),
    "Does the lamp need oil?": (True, 0.7),
}


@pytest.fixture(autouse=True)
def tagged(monkeypatch):
    """Each line begins with its chance of every move."""
    seen = []

    def tag(tagger, lines):
        seen.extend(lines)
        moves = tagger.lexicon.moves
        return {e: Tagged(e, dict.fromkeys(moves, float(e.text[:3]))) for e in lines}

    monkeypatch.setattr(Tagger, "tag", tag)
    monkeypatch.setattr(Entailment, "chance", lambda *_: 0.7)
    return seen


def test_the_local_checkers_chances_are_those_behind_its_answers():
    checker, questions = LocalChecker(), list(CASES)
    given = checker.batch(SCENE, questions), checker.chances(SCENE, questions)
    assert list(zip(*given, strict=True)) == list(CASES.values())
    assert checker.batch("\n", questions[:1]) == [None]
    assert checker.chances("", questions[:1]) == [0.5]


def test_only_the_start_of_a_new_line_is_read(tagged):
    checker = LocalChecker()
    checker.batch(SCENE, list(CASES))
    tagged.clear()
    checker.batch(f"{SCENE}\nIvo: 0.5{' and on' * 100_000}", list(CASES))
    (line,) = tagged
    assert len(line.text) < LONGEST_LINE


def test_a_distilled_checker_counts_unknown_as_half(tmp_path, monkeypatch):
    weights = np.zeros((3, WIDTH + 1), "<f4")
    weights[:, -1] = np.log([0.7, 0.2, 0.1])
    head = AnswerHead(("no", "unknown", "yes"), weights)
    write_heads(tmp_path / "checker", {SCENES: head}, {})
    monkeypatch.setattr(Features, "of_scene", lambda *_: np.zeros(WIDTH))
    checker, questions = DistilledChecker(tmp_path / "checker"), list(CASES)[-2:]
    assert checker.batch(SCENE, questions) == [True, False]
    assert checker.chances(SCENE, questions) == pytest.approx([1.0, 0.2])
