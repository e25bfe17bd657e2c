import random

import pytest
from storyc.learn.llm.paper.settle import Fate, settle

from storyc.learn.decision_tree.grow import Site
from storyc.learn.llm.paper.checks import Checks, OneByOne
from storyc.learn.llm.paper.judge import ConfirmingJudge
from storyc.learn.llm.paper.propose import Candidate
from storyc.learn.llm.wording import clause_of
from storyc.models.statements import Verdict
from storyc.story.storyline import Action, Storyline

ROWS = range(600)


def table(rng, open_gate, shut_gate):
    """Draw answers, and verdicts by the (support, contradiction) rates of each side."""
    answers = [rng.random() < 0.4 for _ in ROWS]
    rates = [open_gate if each else shut_gate for each in answers]
    verdicts = [rng.choices(list(Verdict), [*r, 1 - sum(r)])[0] for r in rates]
    return verdicts, answers


@pytest.mark.parametrize(
    ("open_gate", "shut_gate", "fate"),
    [
        ((0.4, 0.01), (0.4, 0.01), Fate.TRAIT),
        ((0.01, 0), (0.01, 0), Fate.DISCARD),
        ((0.3, 0.3), (0.3, 0.3), Fate.DISCARD),
        ((0.6, 0.02), (0.1, 0.5), Fate.IF_TRUE),
        ((0.1, 0.6), (0.5, 0.02), Fate.IF_FALSE),
        ((0.6, 0.3), (0.05, 0.6), Fate.RECURSE),
    ],
)
def test_clear_cases_settle_early_and_ask_gates_only_at_evidence(
    open_gate, shut_gate, fate
):
    rng, right, checked = random.Random(0), 0, 0
    for _ in range(20):
        verdicts, answers = table(rng, open_gate, shut_gate)

        def gate(rows, verdicts=verdicts, answers=answers):
            assert Verdict.UNRELATED not in [verdicts[row] for row in rows]
            return [answers[row] for row in rows]

        outcome, seen = settle(
            ROWS, lambda rows, v=verdicts: [v[row] for row in rows], gate, 0.02
        )
        right += outcome.fate is fate
        checked += len(seen)
    assert right >= 16 and checked < 20 * len(ROWS) / 4


def judge_of(verdict, checker):
    story = Storyline(tuple(Action(str(n), ("Ivo",)) for n in range(120)))
    oracle = OneByOne(checker, verdict)
    return ConfirmingJudge(Checks("Ivo", story.pairs_for("Ivo"), ["Ivo"], oracle))


def test_the_pairs_that_suggested_a_rule_do_not_confirm_it():
    judge = judge_of(
        lambda _, action, __: (
            Verdict.SUPPORTS if int(action) < 40 else Verdict.UNRELATED
        ),
        lambda *_: None,
    )
    site = Site("t", tuple(range(120)))
    assert judge.validate(site, [Candidate("Q?", "S.")])
    assert not judge.validate(site, [Candidate("Q?", "S.", frozenset(range(40)))])


def test_a_judge_that_tosses_coins_confirms_almost_nothing():
    rng = random.Random(0)
    judge = judge_of(
        lambda *_: rng.choice(list(Verdict)), lambda *_: rng.random() < 0.5
    )
    site = Site("t", tuple(range(120)))
    nodes = [[Candidate(f"{n} {k}?", f"{n} {k}.") for k in range(5)] for n in range(30)]
    assert sum(bool(judge.validate(site, each)) for each in nodes) <= 3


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
    assert clause_of(question, ["Ivo", "Old Tom"]) == (clause or quoted)
