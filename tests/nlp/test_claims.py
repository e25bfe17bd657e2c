"""Questions and statements, rewritten for the NLI model."""

import pytest

from storyc import LocalChecker
from storyc.nlp.claims import as_claim, as_prose
from storyc.nlp.entailment import Entailment
from storyc.nlp.statements import StatementJudge, Verdict, claim_of
from storyc.story import read_story
from tests.example import SCRIPT


@pytest.mark.parametrize(
    ("question", "claim"),
    [
        ("Has Mara just left?", "Mara has left."),
        ("Does anyone else use a weapon?", "Someone else does use a weapon."),
        ("Was it Odo who lied?", "It was Odo who lied."),
        ("Has the man with the dog already paid?", "The man with the dog has paid."),
        ("Have two sailors come aboard?", "Two sailors have come aboard."),
        ("The ferry is late", "The ferry is late."),
        (
            "Does the scene show Tib crying, which might prompt Mara's next action?",
            "The scene shows Tib crying.",
        ),
        (
            "Does the scene involve Old Tom's next action when he is cornered?",
            "Old Tom is cornered.",
        ),
        (
            "Does the scene involve Mara's next action being triggered by a storm?",
            "The scene involves a storm.",
        ),
        (
            "Does the scene involve Mara's next action after being mocked?",
            "The scene involves Mara being mocked.",
        ),
        ("Is Mara's next action likely when her boat leaks?", "Mara's boat leaks."),
    ],
)
def test_a_question_becomes_a_claim_about_what_has_happened(question, claim):
    assert as_claim(question) == claim


def test_a_scene_becomes_sentences_that_say_who_spoke():
    rows = ["Odo drops the rope", "Mara: Pick it up!", "[Night falls]"]
    assert (
        as_prose(rows) == 'Odo drops the rope. Mara says, "Pick it up!" [Night falls]'
    )


@pytest.mark.parametrize(
    ("statement", "does", "denied"),
    [
        ("often appears to tease Tib, especially at sea", "teases Tib", False),
        ("may openly defy Quill when he is rude", "openly defies Quill", False),
        ("is observed to reply with a joke", "replies with a joke", False),
        ("is described as stubborn", "is stubborn", False),
        ("never lies when sober", "lies when sober", True),
    ],
)
def test_a_hedged_statement_becomes_what_one_action_can_show(statement, does, denied):
    claim = claim_of("Mara", f"Mara {statement}.")
    assert (claim.does, claim.denied) == (f"Mara {does}.", denied)


def test_the_judge_finds_a_long_hedged_statement_in_a_line():
    statement = "Tib often appears to apologise and take the blame when a plan fails."
    actions = "Tib: I'm so sorry, it was my fault.", "Tib: Is that an eel?"
    judge = StatementJudge()
    verdicts = [judge.verdict("Tib", action, statement) for action in actions]
    assert verdicts == [Verdict.SUPPORTS, Verdict.UNRELATED]


def test_only_a_storys_checker_keeps_its_answers_on_disk(monkeypatch, tmp_path):
    monkeypatch.setattr("storyc.nlp.tagger.Tagger.tag", lambda self, lines: {})
    monkeypatch.setenv("STORYC_CACHE", str(tmp_path))
    asked = []
    monkeypatch.setattr(
        Entailment, "run_model", lambda *case: asked.append(case) or 0.9
    )
    case = "Odo: The galley is on fire!", "Is something burning?"
    assert LocalChecker()(*case) is True
    assert not (tmp_path / "claims.sqlite").exists()
    story = read_story(SCRIPT)
    assert [LocalChecker.for_story(story)(*case) for _ in range(2)] == [True, True]
    assert len(asked) == 2
