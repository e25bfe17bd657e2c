import pytest

from storyc.clauses import clause_among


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
