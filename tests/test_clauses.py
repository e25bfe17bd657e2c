import pytest

from storyc.clauses import clause_among, restated, restated_in_turn, with_restatements
from storyc.guards import Question
from storyc.module.emit import emit
from storyc.module.parse import parse
from storyc.tree import Branch, Character, Restatement, Section, Statement, rules_of


@pytest.mark.parametrize(
    ("question", "clause"),
    [
        ("Is Old Tom being mocked?", "Old Tom is being mocked"),
        ("Has anyone just lied to Ivo?", "someone has just lied to Ivo"),
        ("Does the scene involve a storm?", "the scene involves a storm"),
        ("Did Ivo act last?", "Ivo acted last"),
        ("Is Ivo's boat lost?", None),
        ("Is the old captain angry?", None),
        ("Does Ivo see or hear it?", None),
    ],
)
def test_a_question_becomes_a_clause_or_is_quoted(question, clause):
    quoted = f"the answer to “{question}” is yes"
    assert clause_among(question, ["Ivo", "Old Tom"]) == (clause or quoted)


ASKED = Question("Is it late?", clause="it is late")
WET = Question("Is the old deck wet?", clause="the old deck is wet")
HUMS = Statement("The cook hums.")


def none_arm_read_back(said):
    body = (Branch(ASKED, (Branch(WET, (), (HUMS,)),), (), (said,)),)
    module = emit(Character("Ivo", (Section("Ways", body),)))
    return with_restatements(rules_of(parse(module.encode(), "ivo.py")))[-1].statement


def test_a_none_arm_knows_its_rule_and_a_module_gives_the_same_back():
    said = restated(((ASKED, True), (WET, False)), HUMS)
    clause = "it is late, and it is not so that the old deck is wet"
    assert said.text == f"If {clause}, The cook hums."
    assert said.restates == Restatement(HUMS.text, clause)
    assert none_arm_read_back(said).restates == said.restates


def test_a_profile_says_its_conditions_in_turn():
    said = restated_in_turn(((ASKED, True), (WET, False)), HUMS, keeps_case=False)
    assert said.text == "If it is late, then unless the old deck is wet, the cook hums."
    assert none_arm_read_back(said).restates == said.restates == Restatement(HUMS.text)


@pytest.mark.parametrize("text", ["If pressed, Ivo lies.", "At night, The cook hums."])
def test_a_writers_own_none_arm_restates_nothing(text):
    assert none_arm_read_back(Statement(text)).restates is None
