"""What becomes of a candidate, given the lines for and against it."""

import math

import pytest

from storyc.clauses import acted_last
from storyc.learn.frontend import Inputs
from storyc.learn.llm.deciding import (
    DOUBT,
    FEWEST_FOR_A_HABIT,
    FEWEST_HITS,
    HABIT_RATE,
    LEAST_HIT_RATE,
    LEAST_SHARE,
    MOST,
    STAYING,
    WIDEST_GATE,
    counted,
    decide,
)
from storyc.learn.llm.ledger import Candidate, Fate, Gate, Kind, Ledger
from storyc.learn.llm.script import CharacterScript
from storyc.story.storyline import Action, Storyline
from storyc.tree import Tally

TURNS = range(400)
# The turns at which the usual question is answered yes.
OPEN = TURNS[::8]
FOR_A_RULE = math.ceil(LEAST_HIT_RATE * (len(OPEN) + DOUBT))
FOR_A_HABIT = math.ceil(HABIT_RATE * (len(OPEN) + DOUBT))
ACTIONS = tuple(
    Action(f"Line {turn}.", (who,), spoken=True)
    for turn in TURNS
    for who in ("Una" if turn in OPEN else "Pia", "Ivo")
)
SCRIPT = CharacterScript(Inputs("Ivo", Storyline(ACTIONS)))
ALL = set(SCRIPT.keys.values())


def keys(turns):
    return SCRIPT.keys_of(2 * turn + 1 for turn in turns)


def candidate(kind, shows, against=(), text="Ivo does.", **more):
    shows, against = keys(shows), keys(against)
    return Candidate(kind=kind, text=text, shows=shows, against=against, **more)


def rule(shows, against=(), questions=("Open?",), answer=True, **more):
    gates = [Gate(question=each, clause=each, answer=answer) for each in questions]
    more.setdefault("judged", ALL)
    return candidate(Kind.RULE, shows, against, gates=gates, **more)


def ledger_of(*candidates, opens=OPEN, narrow=(), readings=(ALL,), noise=0.0):
    yes = {"Open?": keys(opens), "Narrow?": keys(narrow)}
    return Ledger(readings=readings, candidates=candidates, yes=yes, noise=noise)


def fates(*candidates, **known):
    """Decide, and see that the next compile would decide the same."""
    ledger = ledger_of(*candidates, **known)
    decide(SCRIPT, ledger)
    first = [each.fate for each in ledger.candidates]
    decide(SCRIPT, ledger)
    assert [each.fate for each in ledger.candidates] == first
    return first


@pytest.mark.parametrize(
    ("hits", "fate"),
    [
        (FOR_A_RULE, Fate.KEPT),
        (FOR_A_RULE - 1, Fate.HABIT),
        (FOR_A_HABIT, Fate.HABIT),
        (FOR_A_HABIT - 1, Fate.REJECTED),
        (0, Fate.REJECTED),
    ],
)
def test_a_rule_is_judged_by_its_hit_rate_with_unrelated_lines_as_misses(hits, fate):
    assert fates(rule(OPEN[:hits])) == [fate]


def test_a_firing_that_was_not_judged_is_neither_a_hit_nor_a_miss():
    some = OPEN[:10]
    sampled = rule(some, judged=keys([*some, 1, 2]))
    count = counted(SCRIPT, ledger_of(), sampled)
    assert (count.support, count.outside) == (Tally(10, 10), Tally(0, 2))
    assert count.base_rate == len(OPEN) / len(TURNS) and fates(sampled) == [Fate.KEPT]


def test_a_rule_that_is_always_right_still_needs_several_hits():
    few = OPEN[: FEWEST_HITS - 1]
    assert fates(rule(few), opens=few) != [Fate.KEPT]
    fewer = OPEN[: FEWEST_FOR_A_HABIT - 1]
    assert fates(rule(fewer), opens=fewer) == [Fate.REJECTED]


def test_hits_in_a_single_conversation_make_no_instruction():
    together = range(len(OPEN))
    assert fates(rule(together), opens=together) != [Fate.KEPT]


def test_a_question_must_make_a_difference():
    always = rule(TURNS)
    assert fates(always) == [Fate.KEPT]
    assert (always.kind, always.gates) == (Kind.TRAIT, [])
    assert fates(rule(TURNS[::3])) == [Fate.REJECTED]
    wide = [t for t in TURNS if t % 100 <= 100 * WIDEST_GATE]
    assert fates(rule(wide), opens=wide) == [Fate.REJECTED]


def test_a_habit_that_is_contradicted_as_often_is_rejected():
    habit = rule(OPEN[:FOR_A_HABIT], against=OPEN[-FOR_A_HABIT:])
    assert fates(habit) == [Fate.REJECTED]


def test_a_judge_that_passes_decoys_raises_the_bar():
    assert fates(rule(OPEN[:FOR_A_RULE]), noise=0.05) == [Fate.HABIT]


def test_a_standing_rule_stays_where_a_new_one_would_not_get_in():
    floor = math.ceil(LEAST_HIT_RATE * STAYING * (len(OPEN) + DOUBT))
    assert fates(rule(OPEN[:floor])) != [Fate.KEPT]
    assert fates(rule(OPEN[:floor], fate=Fate.KEPT)) == [Fate.KEPT]
    assert fates(rule(OPEN[: floor - 1], fate=Fate.KEPT)) != [Fate.KEPT]


def test_a_refined_rule_must_hold_in_cases_that_its_author_did_not_see():
    seen, unseen = OPEN[:-4], OPEN[-4:]
    assert fates(rule(OPEN, studied=keys(seen))) == [Fate.KEPT]
    assert fates(rule(seen, studied=keys(seen))) == [Fate.REJECTED]
    assert fates(rule(OPEN, studied=keys([*seen, *unseen]))) == [Fate.REJECTED]


def test_a_narrower_rule_replaces_its_standing_habit_at_once():
    hits = OPEN[: FOR_A_RULE - 1]
    habit, narrower = rule(hits, fate=Fate.HABIT), rule(hits, (), ("Open?", "Narrow?"))
    assert fates(habit, narrower, narrow=hits) == [Fate.REJECTED, Fate.KEPT]


def test_of_two_rules_right_in_the_same_lines_the_standing_or_the_surer_stays():
    for fate, wanted in (Fate.REJECTED, 1), (Fate.KEPT, 0):
        both = rule(OPEN[1:], fate=fate), rule(OPEN, text="Ivo does too.")
        found = fates(*both)
        assert found.pop(wanted) is Fate.KEPT and found == [Fate.REJECTED]


def test_a_later_rule_is_counted_and_compared_only_on_the_later_lines():
    later = keys(TURNS[320:])
    old, new = rule(OPEN, fate=Fate.KEPT), rule(OPEN[40:], text="Anew.", since=1)
    readings = ALL - later, later
    assert counted(SCRIPT, ledger_of(readings=readings), new).support == Tally(10, 10)
    assert fates(old, new, readings=readings) == [Fate.KEPT, Fate.REJECTED]


def test_a_false_arm_and_who_acted_last_are_counted_on_their_own_scenes():
    shut = counted(SCRIPT, ledger_of(), rule(OPEN, answer=False))
    assert (shut.support, shut.outside) == (Tally(0, 350), Tally(50, 50))
    after = counted(SCRIPT, ledger_of(), rule(OPEN, (), [acted_last("Una")]))
    assert (after.support, after.outside) == (Tally(50, 50), Tally(0, 350))


@pytest.mark.parametrize(
    ("shows", "against", "cites", "fate"),
    [
        ([3], [], True, Fate.KEPT),
        ([3], [], False, Fate.REJECTED),
        ([], [], True, Fate.REJECTED),
        ([3], [4], True, Fate.REJECTED),
    ],
)
def test_a_fact_needs_one_line_that_says_it(shows, against, cites, fate):
    assert fates(candidate(Kind.FACT, shows, against, cites=cites)) == [fate]


@pytest.mark.parametrize("kind", LEAST_SHARE)
def test_a_trait_is_shown_widely_and_seldom_contradicted(kind):
    least = max(FEWEST_FOR_A_HABIT, math.ceil(LEAST_SHARE[kind] * len(TURNS)))
    assert fates(candidate(kind, TURNS[:least])) == [Fate.KEPT]
    assert fates(candidate(kind, TURNS[: least - 1])) == [Fate.REJECTED]
    assert fates(candidate(kind, TURNS[:least], TURNS[-least:])) == [Fate.REJECTED]


def test_the_background_stays_short_and_standing_statements_keep_their_room():
    room = MOST[Kind.SELF]
    standing = [candidate(Kind.SELF, [n], fate=Fate.KEPT) for n in range(room)]
    found = fates(candidate(Kind.SELF, TURNS), *standing)
    assert found == [Fate.REJECTED, *[Fate.KEPT] * room]


def test_lines_keep_their_evidence_when_they_move_and_lose_it_when_they_go():
    story = Storyline((Action("A prologue.", ("Pia",)), *ACTIONS[:400]))
    moved = CharacterScript(Inputs("Ivo", story))
    assert counted(moved, ledger_of(), rule(OPEN)).support == Tally(25, 25)
