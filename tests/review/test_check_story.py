"""Scoring rules on the example story."""

import pytest

from storyc.module.emit import emit
from storyc.module.sidecar import read_sidecar, sidecar_path
from storyc.nlp.statements import StatementJudge, Verdict, claim_of
from storyc.review.check import check_modules
from storyc.story import read_story
from storyc.tree import Character, Section, Statement, rules_of
from tests.example import FORMAT_1, SCRIPT

OWN_CODE = """\
from storyc_runtime import check_scene
FORMAT = 1
CHARACTER = "Mara"
def with_tib(scene):
    return ["Mara tends to call Tib by name."]
def parse_by_scene(scene):
    s = []
    tib = check_scene(scene, "Did Tib act last?")
    odo = check_scene(scene, "Did Odo act last?")
    if tib is True:
        pass
    elif odo is True:
        s.append("Mara tends to give orders.")
    if len(scene) > 99:
        s.append("Mara tends to apologise.")
    if tib is None:
        s.append("Mara tends to object.")
    if tib is True:
        s += with_tib(scene)
    return s
"""


@pytest.fixture(scope="module")
def story():
    return read_story(SCRIPT)


def test_compiled_rules_pass_and_score_what_their_sidecars_record(story):
    report = check_modules(FORMAT_1, story=story)
    assert report.findings == ()
    compared = 0
    for card in report.scorecards:
        shown = [(score.statement, score.shown) for score in card.scores]
        for rule in rules_of(read_sidecar(sidecar_path(card.path)).character):
            if rule.gated:
                assert (rule.statement.text, rule.statement.evidence.support) in shown
                compared += 1
    assert compared > 5


def test_rules_in_hand_written_code_are_scored_as_far_as_answers_decide(
    story, tmp_path
):
    path = tmp_path / "character_mara.py"
    path.write_text(OWN_CODE)
    report = check_modules(path, story=story)
    last = [
        p.scene[-1].performers for p in story.pairs_for("Mara") if p.scene[-1].spoken
    ]
    tib, odo = last.count(("Tib",)), last.count(("Odo",))
    fired = [score.fired for score in report.scorecards[0].scores]
    # Narration can have them as its subject too.
    assert tib <= fired[0] < tib + odo <= sum(fired[:2]) < len(story.pairs_for("Mara"))
    assert fired[2:] == [None, 0]
    assert "never-fires" not in [each.code for each in report.findings]


def test_a_false_rule_in_a_writers_words_is_contradicted_and_a_true_one_is_not(
    story, tmp_path, monkeypatch
):
    monkeypatch.setattr("storyc.review.check.evidence.MOST_JUDGED", 20)
    rules = Statement("Mara never gives orders."), Statement("Mara never begs.")
    path = tmp_path / "character_mara.py"
    path.write_text(emit(Character("Mara", (Section("Own", rules),))))
    (finding,) = check_modules(path, story=story).findings
    assert finding.code == "contradicted"
    assert "never gives" in finding.message and f"{SCRIPT}:" in finding.message


def test_the_judge_has_three_verdicts():
    judge, action = StatementJudge(), "Tib: I'm so sorry, it was my fault."
    statements = "Tib apologises.", "Tib never apologises.", "Tib owns a red kite."
    assert [judge.verdict("Tib", action, each) for each in statements] == list(Verdict)


@pytest.mark.parametrize(
    ("statement", "does", "does_not", "denied", "absolute"),
    [
        ("tends to worry", "worries", "does not worry", False, False),
        ("often teaches Tib", "teaches Tib", "does not teach Tib", False, False),
        ("never lies", "lies", "does not lie", True, True),
        ("rarely cries", "cries", "does not cry", True, False),
        ("doesn't have doubts", "has doubts", "does not have doubts", True, True),
        ("is never late", "is late", "is not late", True, True),
        ("tends to be warm", "is warm", "is not warm", False, False),
    ],
)
def test_a_statement_becomes_a_claim_and_its_opposite(
    statement, does, does_not, denied, absolute
):
    claim = claim_of("Mara", f"Mara {statement}.")
    assert (claim.does, claim.does_not) == (f"Mara {does}.", f"Mara {does_not}.")
    assert (claim.denied, claim.absolute) == (denied, absolute)
