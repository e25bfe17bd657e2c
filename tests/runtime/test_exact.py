"""What the runtime settles with no checker, and whom a line is addressed to."""

import runpy
from pathlib import Path
from types import SimpleNamespace

import pytest

from storyc.nlp.conditions import Condition, Form
from storyc.nlp.lexicon import load_lexicon
from storyc.nlp.scene import read_scene
from storyc.nlp.tags import Tagged
from storyc_runtime import FixedAnswers, advance, check_scene, guide, no_checker, use
from tests.runtime.modules import MARA, SCENE, Batches, by_hand, loaded

TOLD = "Pia: Is Ivo's boat in?\nAt dawn, the Warden waves to Una.\nFinn: Ropes, TIB!"


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("Did Finn act last?", True),
        ("did Pia act last", False),
        ("Has Warden taken part in the scene yet?", True),
        ("Has Una taken part in the scene yet?", False),
        ("Is Una in the scene?", True),
        ("Is Ivo in the scene?", False),
        ("Has someone just named Tib?", True),
        ("Has someone just named Rope?", False),
        ("Has the word “rope” just come up?", True),
        ('Has the word "oat" just come up?', False),
        ("Is anyone angry in the scene?", None),
    ],
)
def test_the_text_answers_who_and_which_word(question, answer):
    with use(no_checker):
        assert check_scene(TOLD, question) is answer


def test_a_tests_table_overrules_the_text_but_its_default_does_not():
    with use(FixedAnswers({"Did Pia act last?": True}, default=True)):
        assert check_scene(TOLD, "Did Pia act last?") is True
        assert check_scene(TOLD, "Did Una act last?") is False


@pytest.mark.parametrize(
    ("scene", "heard", "prompted"),
    [
        ("Finn: Sorry.", "Finn (to Eris): Sorry.", 'Finn (to Eris): "Sorry."'),
        ("Finn bows.\n", "(to Eris) Finn bows.", 'Narration (to Eris): "Finn bows."'),
    ],
)
def test_to_reaches_exact_answers_checkers_and_the_prompt(scene, heard, prompted):
    asked = ["Has someone just named Eris?", "Is Eris in the scene?"]
    asked += ["Did Finn act last?", "Did Eris act last?", "Rain?"]
    module = by_hand(
        "scene", f"return [scene, *(q for q in {asked} if check_scene(scene, q))]"
    )
    seen = []
    guidance = guide(module, scene, to="Eris", checker=lambda s, q: seen.append(s))
    assert (guidance.statements, seen) == ([scene, *asked[:3]], [heard])
    assert guidance.messages[1]["content"].startswith(prompted)
    assert guide(module, scene, checker=no_checker).statements == [scene, asked[2]]
    tagged = [Tagged(line, {"m": 1.0}) for line in read_scene(f"Ivo: Hm.\n{heard}")]
    aimed = [Condition(Form.MOVE_AT, "m", who) for who in ("Eris", "Ivo")]
    assert [each.answer(tagged, load_lexicon()) for each in aimed] == [True, False]


def test_advance_takes_to_and_needs_no_checker(caplog):
    module = loaded(
        "from storyc_runtime import check_scene\n"
        "def next_state(state, scene, action):\n"
        "    if check_scene(action, 'Rain?'): return 'wet'\n"
        "    return 'keen' if check_scene(action, 'Is Eris in the scene?') else state"
    )
    step = advance(module, None, SCENE, checker=no_checker, to="Eris", deadline=0)
    assert (step.state, step.failure, caplog.text) == ("keen", None, "")
    with pytest.raises(TypeError, match="Give a name"):
        advance(module, None, SCENE, to=["Eris"])


@pytest.mark.parametrize("facts", [{}, {"Did Mara act last?": None}])
def test_with_no_checker_nested_rules_arrive_as_conditionals(
    facts, monkeypatch, caplog
):
    monkeypatch.setenv("STORYC_CHECKER", "none")
    path = Path(__file__).parents[2] / "generated" / "character_odo.py"
    odo = SimpleNamespace(**runpy.run_path(str(path)))
    guidance = guide(odo, "Mara: Go.", facts=facts)
    assert (guidance.failure, caplog.text) == (None, "")
    assert {each.source for each in guidance.trace} - {"fact"} == {"words", "none"}
    (rule,) = (x for x in guidance.brief.now if x.endswith("complies under protest."))
    outer = "Mara acted last, and " if facts else ""
    assert rule.startswith(f"If {outer}Mara has just given Odo an order")


def test_a_fact_that_matches_no_question_is_reported_once(caplog):
    facts = {"Teased?": False, "Finn?": True, "Stomr?": True}
    for module in MARA, MARA:
        guidance = guide(module, SCENE, checker=Batches(), facts=facts)
        assert guidance.unmatched_facts == ("Stomr?",)
    (said,) = caplog.messages
    assert said.startswith("Mara has no question 'Stomr?'")


def test_a_question_after_a_return_still_matches_its_fact(tmp_path):
    path = tmp_path / "character_ada.py"
    path.write_text(
        "from storyc_runtime import check_scene\n"
        "def parse_by_scene(scene):\n"
        "    return []\n"
        "    check_scene(scene, 'Late?')\n"
    )
    ada = SimpleNamespace(**runpy.run_path(str(path)))
    guidance = guide(ada, SCENE, facts={"Late?": True, "Ltae?": True})
    assert guidance.unmatched_facts == ("Ltae?",)


@pytest.mark.parametrize("content", [None, b"def (", b"\xa7\r\r\n\0"])
def test_facts_are_matched_when_a_game_ships_no_source(content, tmp_path):
    path = tmp_path / "character_mara.pyc"
    if content:
        path.write_bytes(content)
    mara = SimpleNamespace(**{**vars(MARA), "__file__": str(path)})
    facts = {"Teased?": False, "Finn?": True, "Fnin?": True}
    guidance = guide(mara, SCENE, checker=Batches(), facts=facts)
    assert guidance.unmatched_facts == ("Fnin?",)
