import asyncio
import random
import runpy
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

from storyc.module.emit import emit
from storyc.review.evidenced import read_evidenced
from storyc.review.ranking import top_rules
from storyc.tree import ANSWERS, rules_of
from storyc_runtime import Cached, FixedAnswers, guide, guide_async, inquiry, use
from tests.example import FORMAT_1
from tests.runtime.modules import MARA, SCENE, Batches, by_hand, depth, loaded
from tests.trees import branches_of, random_tree

UNSURE = ["Leads.", "If Teased, so.", "If Storm, so."]


@pytest.fixture
def hung():
    over = threading.Event()

    def checker(scene, question):
        checker.calls.append(question)
        return over.wait()

    checker.calls = []
    yield checker
    over.set()


def test_each_level_is_one_batch_and_the_trace_says_which():
    checker = Batches()
    guidance = guide(MARA, SCENE, checker=checker)
    assert checker.asked == [["Teased?", "Storm?"], ["Finn?"]]
    assert guidance.text == "Teased.\nFinn.\nStorm.\nLeads."
    assert guidance.failure is None
    assert guidance.trace == [
        ("Teased?", True, "checker", 1),
        ("Finn?", True, "checker", 2),
        ("Storm?", True, "checker", 1),
    ]


@pytest.mark.parametrize("seed", range(12))
def test_any_tree_gives_what_a_plain_call_gives_in_a_batch_a_level(seed):
    tree, rng = random_tree(seed), random.Random(seed)
    module = loaded(emit(tree))
    body = [node for section in tree.sections for node in section.body]
    for _ in range(10):
        checker = Batches(
            {b.guard.text: rng.choice(ANSWERS) for b in branches_of(body)}
        )
        with use(checker):
            plain, guided = module.parse_by_scene(SCENE), guide(module, SCENE)
        assert sorted(guided.statements) == sorted(set(plain))
        assert len(checker.asked) <= depth(body)


def test_a_fact_is_never_asked_and_saves_its_level():
    checker = Batches()
    guidance = guide(MARA, SCENE, checker=checker, facts={"Teased?": True})
    assert checker.asked == [["Finn?", "Storm?"]]
    assert guidance.trace[0].source == "fact"


def test_facts_alone_need_no_checker(monkeypatch):
    monkeypatch.setenv("STORYC_CHECKER", "no such thing")
    facts = {"Teased?": False, "Storm?": None}
    guidance = guide(MARA, SCENE, facts=facts)
    assert (guidance.text, guidance.failure) == ("Leads.\nIf Storm, so.", None)
    assert "NoCheckerError" in guide(MARA, SCENE).failure


@pytest.mark.parametrize(
    "checker",
    [
        lambda scene, question: 1 / 0,
        lambda scene, question: "yes",
        type("Short", (Batches,), {"batch": lambda *_: [True]})(),
    ],
)
def test_a_broken_checker_leaves_questions_open_and_is_logged_once(checker, caplog):
    guidance = guide(MARA, SCENE, checker=checker)
    assert guidance.statements == UNSURE
    assert {asked.source for asked in guidance.trace} == {"failure"}
    assert caplog.messages == [f"Mara: {guidance.failure}"]


def test_answers_before_the_deadline_count_and_the_rest_are_none(hung, caplog):
    def checker(scene, question):
        return question == "Teased?" or hung(scene, question)

    guidance = guide(MARA, SCENE, checker=checker, deadline=0.3)
    assert guidance.statements == ["Teased.", "Leads.", "If Finn, so.", "If Storm, so."]
    assert [a.source for a in guidance.trace] == ["checker", "deadline", "deadline"]
    assert "before the deadline" in caplog.text


def test_a_checker_that_hangs_does_not_gain_a_thread_on_every_turn(hung):
    for _ in range(inquiry._MOST_OVERDUE + 10):
        assert guide(MARA, SCENE, checker=hung, deadline=0.01).statements == UNSURE
    assert len(hung.calls) <= inquiry._MOST_OVERDUE
    assert guide(MARA, SCENE, checker=Batches(), deadline=9).failure is None


def test_late_calls_do_not_fail_a_caller_who_can_wait():
    free = threading.Event()

    def slow(scene, question):
        return free.wait()

    for _ in range(20):
        assert guide(MARA, SCENE, checker=slow, deadline=0.01).failure
    threading.Timer(0.1, free.set).start()
    assert guide(MARA, SCENE, checker=slow, deadline=30).failure is None


def test_a_game_that_quits_lets_a_late_checker_finish():
    code = (
        "import time, character_mara as mara, storyc_runtime as r\n"
        "def slow(scene, question): time.sleep(0.4); print('finished')\n"
        "r.guide(mara, 'Tib: Why?', checker=slow, deadline=0.1)"
    )
    said = subprocess.check_output([sys.executable, "-B", "-c", code], cwd=FORMAT_1)
    assert b"finished" in said


def test_a_deadline_works_where_there_are_no_threads(monkeypatch):
    def refuse(thread):
        raise RuntimeError("can't start new thread")

    monkeypatch.setattr(threading.Thread, "start", refuse)
    assert "Finn." in guide(MARA, SCENE, checker=Batches(), deadline=9).statements


def test_the_cache_answers_even_when_no_time_is_left():
    checker = Cached(Batches())
    first = guide(MARA, SCENE, checker=checker)
    again = guide(MARA, SCENE, checker=checker, deadline=0)
    assert again.statements == first.statements
    assert {asked.source for asked in again.trace} == {"cache"}
    assert guide(MARA, "Another scene.", checker=checker, deadline=0).failure


def test_the_cache_forgets_what_was_used_longest_ago():
    inner = Batches(default=None)
    checker = Cached(inner, size=2)
    assert [checker(SCENE, question) for question in "abacab"] == [None] * 6
    assert inner.asked == [["a"], ["b"], ["c"], ["b"]]


def test_the_cache_keeps_no_failure():
    replies = ["nonsense", True]
    checker = Cached(lambda scene, question: replies.pop(0))
    with pytest.raises(TypeError):
        checker(SCENE, "Rain?")
    assert checker(SCENE, "Rain?") is True


def test_the_async_form_leaves_the_loop_free_and_sees_its_blocks_checker():
    async def play():
        asked, answered = threading.Event(), threading.Event()
        with use(lambda scene, question: asked.set() or answered.wait(5)):
            task = asyncio.create_task(guide_async(MARA, SCENE, top_k=2))
        while not asked.is_set() and not task.done():
            await asyncio.sleep(0.001)
        answered.set()
        return await task

    assert asyncio.run(play()).statements == ["Teased.", "Finn."]


def test_the_async_form_has_a_deadline(hung):
    guidance = asyncio.run(guide_async(MARA, SCENE, checker=hung, deadline=0.02))
    assert guidance.statements == UNSURE


def test_threads_never_get_each_others_answers():
    def turn(number):
        checker = FixedAnswers({}, default=bool(number % 2))
        return "Finn." in guide(MARA, SCENE, checker=checker, deadline=30).statements

    with ThreadPoolExecutor(16) as pool:
        assert list(pool.map(turn, range(200))) == [False, True] * 100


@pytest.mark.parametrize(
    ("budget", "kept"),
    [
        ({"top_k": 2}, UNSURE[:2]),
        ({"max_chars": 21}, UNSURE[:2]),
        ({"max_chars": 20}, ["Leads.", "If Storm, so."]),
        ({"max_chars": 20, "top_k": 1}, ["Leads."]),
        ({"max_chars": 1}, []),
    ],
)
def test_a_budget_keeps_the_best_that_fit(budget, kept):
    assert guide(MARA, SCENE, checker=FixedAnswers({}), **budget).statements == kept


def test_a_writers_own_if_is_not_put_last():
    module = by_hand(
        "scene",
        "unsure = ['If wet, so.'] * (check_scene(scene, 'Wet?') is None)",
        "return [*unsure, 'If pressed, she lies.', 'Leads.']",
    )
    guidance = guide(module, SCENE, checker=FixedAnswers({}))
    assert guidance.statements == ["If pressed, she lies.", "Leads.", "If wet, so."]


@pytest.mark.parametrize("answer", ANSWERS)
def test_top_k_ranks_as_the_compiler_does(answer):
    path = FORMAT_1 / "character_tib.py"
    read = read_evidenced(path)
    rules = read.with_evidence(rules_of(read.character))
    reached = [rule for rule in rules if all(a is answer for _, a in rule.path)]
    best = [rule.statement.text for rule in top_rules(reached, 99, "usability")]
    module = SimpleNamespace(**runpy.run_path(str(path)))
    facts = {guard.text: answer for rule in rules for guard, _ in rule.path}
    guidance = guide(module, SCENE, facts=facts, top_k=5)
    assert guidance.statements == list(dict.fromkeys(best))[:5]


@pytest.mark.parametrize("sidecar", [b"", b"\xff", b"[" * 100_000, b'{"sections": 3}'])
def test_a_damaged_sidecar_costs_only_the_ranking(sidecar, tmp_path, monkeypatch):
    (tmp_path / "character_mara.lock.json").write_bytes(sidecar)
    monkeypatch.setitem(vars(MARA), "__file__", str(tmp_path / "character_mara.py"))
    assert guide(MARA, SCENE, checker=Batches(), top_k=1).statements == ["Teased."]


DICE = by_hand(
    "scene, rng, state",
    "state['turns'] = state.get('turns', 0) + 1",
    "said = [str(rng.random())]",
    "if check_scene(scene, 'A?') and check_scene(scene, 'B?') is None:",
    "    said.append(f'If B, {rng.random()}')",
    "return said",
)


def test_dice_and_state_end_as_after_one_plain_call():
    plain, guided = ({"rng": random.Random(3), "state": {}} for _ in range(2))
    with use(Batches({"B?": None})):
        expected = DICE.parse_by_scene(SCENE, **plain)
        assert guide(DICE, SCENE, **guided).statements == expected
    assert guided["state"] == {"turns": 1}
    assert guided["rng"].random() == plain["rng"].random()


def test_what_the_game_changes_during_the_wait_stays_changed():
    state = {}
    rng = random.SystemRandom()
    guide(DICE, SCENE, checker=lambda *_: state.update(gold=5), rng=rng, state=state)
    assert state == {"turns": 1, "gold": 5}


def test_a_module_with_no_use_for_a_chapter_ignores_it_but_not_a_misspelling():
    assert guide(MARA, SCENE, checker=Batches(), chapter=3).failure is None
    with pytest.raises(TypeError, match="topk"):
        guide(MARA, SCENE, checker=Batches(), topk=3)


def test_code_that_trips_on_none_raises_only_if_none_is_the_answer():
    module = by_hand("scene", "return [['No.', 'Yes.'][check_scene(scene, 'A?')]]")
    assert guide(module, SCENE, checker=Batches()).statements == ["Yes."]
    with pytest.raises(TypeError):
        guide(module, SCENE, checker=FixedAnswers({}))


def test_code_that_never_stops_asking_is_stopped():
    module = by_hand(
        "scene", "while check_scene(scene, 'More?'):", "    scene += '!'", "return []"
    )
    assert "levels" in guide(module, SCENE, checker=Batches()).failure


@pytest.mark.parametrize(
    ("module", "scene", "options", "said"),
    [
        ("character_mara.py", SCENE, {}, "Pass a module"),
        (MARA, [SCENE], {}, "one action a line"),
        (MARA, SCENE, {"top_k": 0}, "Give 1 or more"),
        (MARA, SCENE, {"facts": {"Storm?": "yes"}}, "Storm"),
        (by_hand("scene", "return 'Leads.'"), SCENE, {}, "Return a list"),
    ],
)
def test_a_wrong_call_says_what_to_do(module, scene, options, said):
    with pytest.raises((TypeError, ValueError), match=said):
        guide(module, scene, checker=Batches(), **options)
