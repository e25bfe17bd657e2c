import json
import random
import threading

import pytest

from storyc.module.emit import emit
from storyc.tree import Branch, Character, InState, Machine, Question, Transition
from storyc_runtime import FixedAnswers, TurnError, advance, load_state
from tests.stateful import HIT, MARA, REST, by_word, loaded
from tests.trees import random_full_tree

MODULE = loaded(emit(MARA))


class Odds:
    def __init__(self, odds):
        self.odds, self.batches = odds, []

    def __call__(self, scene, question):
        return self.odds[question] > 0.5

    def chances(self, scene, questions):
        self.batches.append(questions)
        return [self.odds[each] for each in questions]


def goes(question, state):
    return Branch(Question(question), (Transition(state),))


def machine(*body):
    return loaded(emit(Character("Mara", (Machine("Moods", body),))))


def spread(module, saved, checker, **options):
    return advance(module, saved, "", checker=checker, probabilistic=True, **options)


def test_a_state_is_carried_through_json_from_turn_to_turn():
    saved, states = None, []
    for action in "A nap.", "A blow.", "Rain.", "A nap.":
        step = advance(MODULE, saved, action, checker=by_word)
        saved = json.loads(json.dumps(step.saved))
        states.append(step.state)
    assert states == ["unactivated", "hurt", "hurt", "well"]
    assert saved == {"format": 1, "state": "well"}


def test_facts_come_before_the_checker():
    step = advance(MODULE, None, "Rain.", checker=by_word, facts={HIT: True})
    assert (step.state, step.trace[0].source) == ("hurt", "fact")


@pytest.mark.parametrize("probabilistic", [False, True])
def test_a_late_checker_leaves_the_state_as_it_was(probabilistic):
    done = threading.Event()
    step = advance(
        MODULE,
        "hurt",
        "A nap.",
        checker=lambda scene, question: done.wait(),
        deadline=0.02,
        probabilistic=probabilistic,
    )
    done.set()
    assert step.state == "hurt" and "deadline" in step.failure
    assert step.saved.get("chances", {"hurt": 1}) == {"hurt": 1}


def test_each_row_of_chances_is_normalised_alone():
    rows = (Branch(InState(i), (goes(i + "a", "a"), goes(i + "b", "b"))) for i in "ab")
    module, odds = machine(*rows), Odds({"aa": 0.2, "ab": 0.6, "ba": 0.1, "bb": 0.9})
    first = spread(module, "a", odds)
    assert first.saved["chances"] == pytest.approx({"a": 0.25, "b": 0.75})
    second = advance(module, first.saved, "", checker=odds)
    assert second.saved["chances"] == pytest.approx({"a": 0.1375, "b": 0.8625})
    assert (second.state, second.guessed) == ("b", False)
    assert [len(batch) for batch in odds.batches] == [2, 4]
    floored = spread(module, "a", Odds({"aa": 0, "ab": 0}))
    assert floored.saved["chances"] == {"a": 0.5, "b": 0.5}


def test_an_idle_action_leaves_the_chances_nearly_alone():
    step = spread(MODULE, "hurt", Odds({HIT: 0.01, REST: 0.01}))
    assert step.saved["chances"]["hurt"] > 0.98


def test_relevance_and_role_split_the_chances():
    role = Branch(Question("acts"), (), (goes("hit", "hurt"),))
    module = machine(Branch(Question("concerns"), (role,)))
    step = spread(module, None, Odds({"concerns": 0.5, "acts": 0.2, "hit": 0.9}))
    assert step.saved["chances"]["hurt"] == pytest.approx(0.5 * 0.8 * 0.9)


def test_a_hand_edit_counts_and_bare_answers_are_guessed_at():
    edited = loaded(emit(MARA).replace('return "hurt"', 'return "OTHER".lower()'))
    step = spread(edited, None, FixedAnswers({HIT: True}))
    assert step.saved["chances"] == pytest.approx({"other": 0.9, "unactivated": 0.1})
    assert step.guessed


def test_a_sampled_state_follows_the_chances():
    rng, odds = random.Random(0), Odds({HIT: 0.3})
    draws = [spread(MODULE, None, odds, rng=rng).state for _ in range(1000)]
    assert 250 < draws.count("hurt") < 350


def test_chances_add_up_to_one_and_can_be_loaded_for_any_machine():
    for seed in range(25):
        module = loaded(emit(random_full_tree(seed, lambda r: r.choice("abcdefgh"))))
        rng, saved = random.Random(seed), None
        for _ in range(5):
            odds = Odds({q: rng.choice([0, 1, rng.random()]) for q in "abcdefgh"})
            saved = json.loads(json.dumps(spread(module, saved, odds).saved))
            assert sum(saved["chances"].values()) == pytest.approx(1)


def test_a_renamed_state_is_refused_until_it_is_mapped_and_nothing_is_lost():
    saved = {"format": 1, "state": "sore", "chances": {"sore": 0.75, "hurt": 0.25}}
    saved["slot"] = 3
    before = json.dumps(saved)
    with pytest.raises(TurnError, match="no state 'sore'.*RENAMED_STATES"):
        advance(MODULE, saved, "Rain.", checker=by_word)
    mapped = loaded(emit(MARA) + 'RENAMED_STATES = {"sore": "hurt"}\n')
    now = {"format": 1, "state": "hurt", "chances": {"hurt": 1.0}, "slot": 3}
    assert load_state(mapped, saved) == now
    assert json.dumps(saved) == before


@pytest.mark.parametrize(
    "saved, words",
    [
        ([], "not a saved state"),
        ({"state": "hurt"}, "not a saved state"),
        ({"format": 2, "state": "hurt"}, "Upgrade"),
        ({"format": 1, "state": []}, "name"),
        ({"format": 1, "state": "hurt", "chances": {"hurt": 0.5}}, "adding up"),
        ({"format": 1, "state": "hurt", "chances": {"hurt": "1"}}, "adding up"),
    ],
)
def test_a_broken_saved_state_is_refused(saved, words):
    with pytest.raises(TurnError, match=words):
        load_state(MODULE, saved)
