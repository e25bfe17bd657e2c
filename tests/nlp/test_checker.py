import pytest

from storyc import LocalChecker
from storyc.nlp.conditions import Condition, Form, Recogniser
from storyc.nlp.lexicon import load_lexicon
from storyc.nlp.scene import read_line

SPOKEN = "Pia: The lantern is out.\nIvo: Lovely night.\nUna: I'm so sorry I shouted."
NARRATED = "Una punches Ivo in the jaw\nThe old guard stabs Pia with a spear"


@pytest.fixture(scope="module")
def checker():
    return LocalChecker()


@pytest.mark.parametrize(
    ("scene", "question", "answer"),
    [
        (SPOKEN, "Has someone just apologised?", True),
        (SPOKEN, "Has someone just apologised to Ivo?", True),
        (SPOKEN, "Has someone just apologised to Pia?", False),
        (SPOKEN, "Has Ivo just apologised?", False),
        (SPOKEN, "Has someone just made a threat?", False),
        (SPOKEN, "Did Una act last?", True),
        (SPOKEN, "Is Wil in the scene?", False),
        (SPOKEN, 'Has the word "lantern" just come up?', True),
        (NARRATED, "Is a fight going on?", True),
        (NARRATED, "Did Pia act last?", False),
        (NARRATED, "Is Pia in the scene?", True),
        (NARRATED, "Does anyone use a weapon?", True),
        (NARRATED, "Are they baking a cake?", False),
        (NARRATED, "Did Una hit Ivo?", True),
        (NARRATED, "Did Ivo hit Una?", False),
        (SPOKEN, "Does the scene involve Ivo's next action after an apology?", True),
        (SPOKEN, "Does the scene involve Ivo's next action after a wedding?", False),
        ("", "Did Una act last?", None),
    ],
)
def test_it_answers_the_lexicons_questions_and_any_other(
    checker, scene, question, answer
):
    assert checker(scene, question) is answer


def test_every_question_that_can_be_compiled_is_recognised_as_itself():
    lexicon = load_lexicon()
    conditions = [Condition(Form.SITUATION, name) for name in lexicon.situations]
    for who in ("Mara", "Old Tom", "МАША", "R2-D2"):
        for kind in (
            Form.ACTED_LAST,
            Form.PRESENT,
            Form.TOOK_PART,
            Form.NAMED,
            Form.SUBJECT,
        ):
            conditions.append(Condition(kind, who=who))
        for name, move in lexicon.moves.items():
            conditions += [
                Condition(Form.MOVE, name),
                Condition(Form.MOVE_LATELY, name),
            ]
            conditions.append(Condition(Form.MOVE_BY, name, who))
            conditions += [Condition(Form.MOVE_AT, name, who)] if move.at else []
    recognise = Recogniser(lexicon).recognise
    assert [recognise(c.question(lexicon).text) for c in conditions] == conditions


@pytest.mark.parametrize("ending", ["Mara about her hat", "her", "the ferry"])
def test_a_reworded_question_is_not_taken_for_the_lexicons(ending):
    assert not Recogniser(load_lexicon()).recognise(
        f"Has someone just teased {ending}?"
    )


@pytest.mark.parametrize(
    ("row", "subject", "text"),
    [
        ("Mara & Odo: Cast off!", "Mara & Odo", "Cast off!"),
        ("After the storm, Mara mends the sail", "Mara", "mends the sail"),
        ("Mara, soaked through, thanks Odo", "Mara", "thanks Odo"),
        ("The old guard waves", "The old guard", "waves"),
        ("Mara offers him a trade: the boat", "Mara", "offers him a trade: the boat"),
    ],
)
def test_a_line_splits_into_who_acts_and_what_is_done(row, subject, text):
    assert (read_line(row).subject, read_line(row).text) == (subject, text)
