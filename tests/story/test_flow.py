import random
from pathlib import Path

import pytest

from storyc.story.readers.expressions import read_assignment, read_check
from storyc.story.readers.flow import BranchLine, ScriptFlow
from storyc.story.source import Source

SOURCE = Source(Path("game"))


def told(*steps):
    """Tell a flow of lines ("A"), and of calls to it ("jump end"), in file order."""
    flow = ScriptFlow()
    flow.starts = ["start"]
    for step in ",".join(steps).split(","):
        verb, _, rest = step.partition(" ")
        if verb == "label":
            flow.stop()
            flow.chapter = rest
            flow.arrive(rest)
        elif verb == "if":
            flow.fork(SOURCE, 1, read_check(rest))
        elif verb == "else":
            flow.branch(read_check(rest))
        elif verb in ("end", "endif"):
            flow.rejoin(optional=verb == "endif")
        elif verb == "set":
            flow.assign(read_assignment(rest))
        elif verb in ("jump", "call"):
            getattr(flow, verb)(rest)
        else:
            flow.play(BranchLine(SOURCE, 1, step))
    return {action.text: action for action in flow.actions({})}


def under(action):
    return [str(each) for each in action.conditions]


@pytest.mark.parametrize(
    ("text", "passed", "failed"),
    [
        ("trust >= 3", ["trust >= 3"], ["trust < 3"]),
        ("2 < $trust", ["trust > 2"], ["trust <= 2"]),
        ("!$met", ["met == False"], ["met == True"]),
        ("$met is not true", ["met == False"], ["met == True"]),
        ('$way eq "is $x"', ["way == 'is $x'"], ["way != 'is $x'"]),
        ("a > b && f(x)", ["a > b"], []),
        ("a || Purse.coins lt -1", [], ["a == False", "Purse.coins >= -1"]),
        ("a + 1 > 2", [], []),
        ("(" * 400, [], []),
    ],
)
def test_a_condition_says_only_what_is_certain(text, passed, failed):
    check = read_check(text)
    assert [[*map(str, x)] for x in (check.passed, check.failed)] == [passed, failed]


def test_a_call_is_played_where_it_is_first_made():
    lines = told("label aside,X,label start,A,call aside,B,call aside,C")
    assert list(lines) == list("AXBC") and lines["B"].back == 1


def test_options_that_come_back_precede_the_one_that_leaves():
    steps = "label start,if,jump on,else,A,jump start,end,label on,B"
    assert list(told(steps)) == list("AB")


def test_an_early_ending_precedes_the_rest_of_the_story_and_is_no_chapter():
    rest = [f"L{number}" for number in range(200)]
    start = "label start,A,if,jump on,else,jump dead,end"
    lines = told(start, "label on", *rest, "label dead", "B")
    assert list(lines)[:3] == ["A", "B", "L0"]
    assert [lines[x].chapter for x in ("B", "L0")] == ["start", "on"]


def test_a_condition_follows_a_jump_until_the_ways_meet_or_it_may_fail():
    lines = told(
        "label start,if n > 2,jump high,endif,A,jump last",
        "label high,set n += 1,B,set n -= 5,C,jump last,label last,D",
    )
    assert [under(lines[x]) for x in "ABCD"] == [["n <= 2"], ["n > 2"], [], []]


@pytest.mark.parametrize("seed", range(50))
def test_in_any_tangle_of_jumps_each_line_is_read_once_and_its_conditions_hold(seed):
    rng = random.Random(seed)
    names = ["start", "a", "b", "c", "d"]
    labels = {
        name: (rng.randint(0, 3), rng.choice(names), rng.choice([*names, "missing"]))
        for name in names
    }
    steps = [
        step
        for name, (bar, yes, no) in rng.sample(sorted(labels.items()), len(names))
        for step in (
            f"label {name},{name.upper()},if n > {bar},jump {yes},endif,"
            f"set n += 1,jump {no}"
        ).split(",")
    ]
    lines = told(*steps)
    assert sorted(lines) == sorted(map(str.upper, names)) and [*lines][0] == "START"
    for n in range(-2, 5):
        name = "start"
        for _ in range(20):
            assert all(x.holds_for({"n": n}) for x in lines[name.upper()].conditions)
            bar, yes, no = labels[name]
            name, n = (yes, n) if n > bar else (no, n + 1)
            if name == "missing":
                break


def test_a_gallery_of_replays_takes_no_condition_away():
    lines = told("label start,if met,call a,endif,label a,A,label gallery,call a")
    assert under(lines["A"]) == ["met == True"]
