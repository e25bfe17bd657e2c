"""Questions of whether a word has come up, which need no checker."""

import pytest

from storyc.module.emit import emit
from storyc.tree import Branch, Character, Question, Section, Statement
from storyc_runtime import FixedAnswers, check_scene, guide, use
from storyc_runtime.words import subject_question
from tests.runtime.modules import loaded

WREN = subject_question(["Wren", "sister", "salt marsh"])
ORDERED = "Has someone just given an order?"
FACT, RULE = "Ivo has a sister.", "Ivo refuses."


def ivo(*rules):
    gated = (Branch(Question(asked), (Statement(text),)) for asked, text in rules)
    return loaded(emit(Character("Ivo", (Section("Own", tuple(gated)),))))


def never(scene, question):
    pytest.fail(f"The checker was asked {question}")


@pytest.mark.parametrize(
    ("scene", "answer"),
    [
        ("Una: Any SISTERS?", True),
        ("Una: Is that your sister's?", True),
        ("Wren: Hello.", True),
        ("Una: Wren wrote.\n\nIvo: Oh?", True),
        ("Una: Wren wrote.\nIvo: Oh?\nUna: Tea?", False),
        ("Una: Pass the wrench.", False),
        ("Una: Pass the salt.", False),
        ("Una: The salt marshes flood.", True),
        ("", False),
    ],
)
def test_a_subject_comes_up_in_the_two_newest_lines(scene, answer):
    with use(never):
        assert check_scene(scene, WREN) is answer


@pytest.mark.parametrize(
    "question", ['Has "Wren" come up?', 'Has "a boat", "Wren", or "tea" come up?']
)
def test_a_writer_may_type_plain_quotation_marks(question):
    with use(never):
        assert check_scene("Una: Wren wrote.", question) is True


@pytest.mark.parametrize("question", ["Has Wren come up?", "Has “Wren” not come up?"])
def test_any_other_question_goes_to_the_checker(question):
    with use(FixedAnswers({})):
        assert check_scene("Una: Wren wrote.", question) is None


def test_a_module_of_subjects_runs_where_there_is_no_checker(monkeypatch):
    monkeypatch.setenv("STORYC_CHECKER", "no-such-checker")
    module = ivo((WREN, FACT))
    assert module.parse_by_scene("Una: Wren wrote.") == [FACT]
    guidance = guide(module, "Una: Wren wrote.", deadline=0)
    assert (guidance.statements, guidance.failure) == ([FACT], None)
    assert [(x.answer, x.source) for x in guidance.trace] == [(True, "words")]


@pytest.mark.parametrize(
    ("scene", "fact"),
    [("Una: Tea?", True), ("Una: Wren?", False), ("Una: Wren?", None)],
)
def test_the_games_facts_come_before_the_words(scene, fact):
    guidance = guide(ivo((WREN, FACT)), scene, checker=never, facts={WREN: fact})
    assert guidance.statements == [FACT] * bool(fact)


def test_what_a_subject_brings_up_is_background_and_no_instruction():
    asked = []
    guidance = guide(
        ivo((WREN, FACT), (ORDERED, RULE)),
        "Una: Fetch Wren.",
        checker=lambda scene, question: not asked.append(question),
    )
    assert (guidance.brief.background, guidance.brief.now) == ([FACT], [RULE])
    assert asked == [ORDERED]
