"""The play test: `storyc eval --model`."""

import json
import re
from collections import Counter

import pytest

from storyc.evaluate.items import COLD_LINES
from storyc.evaluate.methods import RANDOM_EXCHANGES
from storyc.evaluate.results import Evaluation, PlayedItem
from storyc.module.emit import emit
from storyc.tree import Character, Section, Statement
from tests import scripted_model as scripted
from tests.batches import answered
from tests.chat_server import fresh_replies, scripted_server  # noqa: F401

TURNS = 120
HABIT = "counts the rivets"
BARE = "--baseline", "no guidance"
MID_SCENE = "--test", "mid-scene", *BARE
QUESTIONS = [
    {"line": "Ivo, what is crate 3 for?", "answer": "Pia.", "lines": [1, 2, 3]},
    {"line": "Who is the king?", "answer": "Unfounded.", "lines": [99_999]},
]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """A story in which each line has its own number, and a module for Ivo."""
    folder = tmp_path_factory.mktemp("play")
    lines = (
        f"Pia: IVO, where does crate {n} go?\nIvo: P-Pia, leave crate {n + 1}.\n"
        for n in range(0, 2 * TURNS, 2)
    )
    (folder / "story.txt").write_text("".join(lines))
    ways = Section("Ways", (Statement(f"Ivo {HABIT} for Pia."),))
    (folder / "character_ivo.py").write_text(emit(Character("Ivo", (ways,))))
    return folder


def said(request):
    return "\n".join(message["content"] for message in request["messages"])


def kind_of(request):
    if "response_format" not in request:
        return "play"
    (field,) = request["response_format"]["json_schema"]["schema"]["properties"]
    return field


def attempts_in(request):
    return [json.loads(x) for x in re.findall(r'(?m)^\d+\. (".*")$', said(request))]


def player(request):
    if request.get("seed") == 2 and request["temperature"] == 1:
        return "Lucky."
    return '"Guided."' if HABIT in said(request) else "Bare."


def fair(attempt):
    return {
        "Lucky.": ("same", 5, "true"),
        "Guided.": ("other", 4, "true"),
        "I will not open it.": ("same", 3, "true"),
    }.get(attempt, ("opposed", 1, "false"))


def marks(request, mark=fair):
    canon = "verdict" in json.dumps(request["response_format"])
    rows = []
    for number, attempt in enumerate(attempts_in(request), start=1):
        logic, voice, verdict = mark(attempt)
        given = {"verdict": verdict} if canon else {"logic": logic, "voice": voice}
        rows.append({"attempt": number, **given})
    # A judge need not keep to the order of the list.
    return {"marks": rows[::-1]}


@pytest.fixture
def play(storyc, folder):
    def run(*options, judge=marks, sample=4):
        script = {"play": player, "marks": judge}
        script["questions"] = lambda request: {"questions": QUESTIONS}
        with scripted_server(lambda x: script[kind_of(x)](x)) as server:
            named = "--model", "m", "--base-url", server.url, "--sample", sample
            done = storyc("eval", folder / "story.txt", folder, *named, *options)
        run.requests = server.requests
        return done

    run.asked = lambda kind: [x for x in run.requests if kind_of(x) == kind]
    return run


def result(run):
    assert run.exit_code == 0, run.stderr
    return json.loads(run.stdout)


def crates(text):
    return list(map(int, re.findall(r"crate (\d+)", text)))


def test_each_item_gets_one_blind_judgement_of_all_its_attempts(play):
    run = play(*MID_SCENE, "--judge-model", "judge", "--json", sample=8)
    found = result(run)
    judged = [x for x in play.asked("marks") if "crate" in said(x)]
    assert len(judged) == len(found["items"]) == 8 and "no judge" not in run.stderr
    orders = {tuple(attempts_in(request)) for request in judged}
    assert orders == {("Guided.", "Bare."), ("Bare.", "Guided.")}
    assert not re.search(f"module|guidance|{HABIT}", "".join(map(said, judged)))
    assert {x["model"] for x in judged} == {"judge"}
    assert {x["model"] for x in play.asked("play")} == {"m"}
    assert found["characters"]["Ivo"] == {
        "module": {"played": 50, "mid-scene voice": 75, "play": 62.5},
        "no guidance": {"played": 0, "mid-scene voice": 0, "play": 0},
    }


def test_a_second_run_asks_nothing(play):
    first = result(play(*MID_SCENE, "--json"))
    assert result(play(*MID_SCENE, "--json")) == first and not play.requests


def test_neither_player_nor_judge_sees_a_real_name_or_the_player_the_real_line(play):
    tests = "--test", "mid-scene", "--test", "cold-open", "--test", "canon"
    found = result(play(*tests, "--baseline", "random exchanges", "--json"))
    for request in play.asked("play") + play.asked("marks"):
        assert not re.search(r"(?i)\b(ivo|pia)\b|P-(?!P)", said(request))
    for request in play.asked("play"):
        assert max(crates(request["messages"][0]["content"]), default=0) < TURNS
    for item in found["items"]:
        assert item["test"] == "canon" or max(crates(item["scene"])) < min(
            crates(item["real"])
        )


@pytest.mark.parametrize("test", ["mid-scene", "cold-open"])
def test_scenes_are_unseen_and_share_no_line(play, test):
    items = result(play("--test", test, *BARE, "--json", sample=12))["items"]
    assert len(items) > 4 and {item["test"] for item in items} == {test}
    used = Counter(n for item in items for n in crates(item["scene"] + item["real"]))
    assert set(used.values()) == {1}
    assert all(crates(item["real"])[0] > TURNS for item in items)
    for item in items if test == "cold-open" else ():
        assert len(crates(item["scene"])) <= COLD_LINES
        assert "leave crate" not in item["scene"]


def test_canon_questions_come_from_the_first_half_and_must_cite_it(play):
    found = result(play("--test", "canon", *BARE, "--json"))
    (writing,) = play.asked("questions")
    assert max(crates(said(writing))) < TURNS and HABIT not in said(writing)
    assert len(found["items"]) == 1
    assert found["characters"]["Ivo"] == {
        "module": {"canon true": 100, "canon false": 0},
        "no guidance": {"canon true": 0, "canon false": 100},
    }


def test_by_default_every_test_is_run_against_every_baseline(play):
    found = result(play("--json", sample=1))
    assert [x["test"] for x in found["items"]] == ["mid-scene", "cold-open", "canon"]
    scores = found["characters"]["Ivo"]
    assert {"random exchanges", "no guidance", "extracted profile"} <= scores.keys()
    assert {"both", "played", "cold-open logic"} <= scores["module"].keys()


def test_the_random_baseline_is_fifteen_exchanges_and_nothing_else(play):
    options = "--test", "mid-scene", "--baseline", "random exchanges", "--json"
    scores = result(play(*options, sample=1))["characters"]["Ivo"]
    assert scores.keys() == {"module", "random exchanges"}
    (pasted,) = (x for x in play.asked("play") if HABIT not in said(x))
    assert len(set(crates(pasted["messages"][0]["content"]))) == 2 * RANDOM_EXCHANGES


def test_the_keyless_test_alone_asks_no_model(play):
    found = result(play("--test", "keyless", *BARE, "--json"))
    assert not play.requests and "scene" in found["characters"]["Ivo"]["module"]


def test_best_of_k_is_scored_apart_from_the_first_try(play):
    found = result(play(*MID_SCENE, "--best-of", 3, "--json"))
    assert len(play.asked("play")) == 4 * 2 * 3
    bare = found["characters"]["Ivo"]["no guidance"]
    assert (bare["played"], bare["best of 3"]) == (0, 100)


def test_the_table_gives_intervals_over_items_even_for_one_character(play):
    shown = play(*MID_SCENE, sample=6).stdout
    assert "Mid-scene logic, 6 items" in shown and "+50.00 [+50.00, +50.00] *" in shown


def test_an_interval_narrows_with_more_items():
    def lead(count):
        scores = (
            {"module": {"x": n % 2 * 100}, "bare": {"x": 0}} for n in range(count)
        )
        items = [PlayedItem("mid-scene", "Ivo", "", "", {}, each) for each in scores]
        return Evaluation({}, count, items=items).rows()[1].lead

    few, many = lead(10), lead(160)
    assert (many.mean, many.items, many.characters) == (50, 160, 1)
    assert few.low < 40 < many.low < 50 < many.high < 60 < few.high


@pytest.mark.parametrize(
    "spoiled",
    [
        lambda request: "No idea.",
        lambda request: {"marks": marks(request)["marks"][:1]},
        lambda request: marks(request, lambda attempt: ("same", 9, "")),
    ],
    ids=["not JSON", "an attempt left out", "off the scale"],
)
def test_a_judgement_that_cannot_be_read_is_counted_and_never_scored(play, spoiled):
    first = []

    def judge(request):
        first.extend(crates(said(request))[: 0 if first else None])
        return (spoiled if first and crates(said(request)) == first else marks)(request)

    options = *MID_SCENE, "--concurrency", 1
    found = result(play(*options, "--json", judge=judge))
    assert found["unreadable"] == {"module": 1, "no guidance": 1}
    assert {row["score"]["items"] for row in found["rows"]} == {3}
    assert "have no score: 1 for module" in play(*options, judge=judge).stdout


def test_a_judge_that_agrees_with_everything_gets_a_warning(play):
    run = play(*MID_SCENE, judge=lambda x: marks(x, lambda attempt: ("same", 5, "")))
    assert run.exit_code == 0 and "m is no judge" in run.stderr


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("--test", "canon"), "--model"),
        (("--best-of", 2), "--model"),
        (("--test", "warm-open"), "cold-open"),
        (("--baseline", "luck"), "random exchanges"),
    ],
)
def test_a_bad_option_gets_one_message(storyc, folder, options, message):
    run = storyc("eval", folder / "story.txt", *options)
    assert run.exit_code == 2 and message in run.stderr


def test_baselines_show_what_the_gates_the_rules_and_the_model_are_worth(storyc, ivo):
    told = dict.fromkeys(range(60, 120), scripted.TOLD[9]) | scripted.TOLD
    story = scripted.write_story(ivo.story, scenes=120, told=told).read_text()
    # A very short line is never played.
    ivo.story.write_text(story.replace("I refuse.", "I refuse to do any such thing."))
    ivo("--learn-fraction", 0.5)
    folder = ivo.folder / "batch"
    names = "no checker", "no rules", "keyless module"
    command = "eval", ivo.story, ivo.module, "--test", "mid-scene", "--sample", 12
    command += "--model", "m", "--batch", folder
    command += tuple(x for name in names for x in ("--baseline", name))

    def script(request):
        kind = kind_of(request)
        if kind == "answers":
            return scripted.Model()(request)
        return "Aye." if kind == "play" else marks(request)

    run, rounds = answered(lambda: storyc(*command), folder, script)
    assert run.exit_code == 0 and all(name in run.stdout for name in names)

    def told_to(method):
        start = f"play-mid-scene-{method.replace(' ', '-')}"
        asked = (each for bodies in rounds for each in bodies.items())
        return "\n".join(said(body) for name, body in asked if name.startswith(start))

    # The player knows Ivo by another name.
    wanted = r"- \w+ refuses", r"- If .*refuses", "has a sister"
    assert [
        [bool(re.search(each, told_to(method))) for each in wanted]
        for method in ("module", *names)
    ] == [
        [True, False, True],
        [False, True, True],
        [False, False, True],
        [False, False, False],
    ]
    assert told_to("keyless module") and "is the pilot" not in told_to("keyless module")
