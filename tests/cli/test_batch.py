import io
import json
import re
import shutil
from functools import partial
from pathlib import Path

import pytest
import typer

from storyc.cli.app import app
from storyc_runtime import FixedAnswers, use
from tests import probed
from tests.batches import (
    WAITING,
    answered,
    api_row,
    by_schema,
    plain_row,
    send,
    waiting_in,
)
from tests.chat_server import fresh_replies, scripted_server  # noqa: F401
from tests.example import FORMAT_1, SCRIPT

FOLDER = Path("batch")
TOLD = ["Ada climbed the ladder.", "Ada opened the cellar.", "Ada lit the lantern."]


@pytest.fixture
def batched(storyc, tmp_path, monkeypatch, caplog):
    """Run a command with --batch. Its server must never hear from it."""
    monkeypatch.chdir(tmp_path)

    def run(*command):
        caplog.clear()
        named = "--model", "m", "--base-url", server.url
        return storyc(*command, *named, "--batch", FOLDER)

    with scripted_server(by_schema) as server:
        yield run
    assert server.requests == []


@pytest.fixture
def extract(batched):
    """A command of one round, with a request for each of three chapters."""
    write_tale(TOLD)
    return partial(batched, "extract", "tale.txt", "--out", "story.jsonl")


def write_tale(lines):
    chapters = (f"Chapter {n}\n\n{line}\n\n" for n, line in enumerate(lines, start=1))
    Path("tale.txt").write_text("".join(chapters))


def echo(request, kind="does"):
    passage = request["messages"][1]["content"].partition("Passage:\n")[2]
    text = json.loads(passage.splitlines()[0])
    return {"actions": [{"performer": "Ada", "kind": kind, "text": text}]}


def good_rows(row=plain_row):
    return [row(name, echo(body)) for name, body in waiting_in(FOLDER).items()]


def extracted():
    return re.findall(r"Ada [a-z ]+\.", Path("story.jsonl").read_text())


def test_a_round_writes_the_batch_apis_rows_says_how_many_and_exits_3(extract):
    run = extract()
    assert run.exit_code == WAITING and "3 requests wait" in run.stderr
    assert not Path("story.jsonl").exists()
    written = (FOLDER / "requests.jsonl").read_bytes()
    for row in map(json.loads, written.splitlines()):
        assert re.fullmatch(r"prose-actions-[0-9a-f]{12}", row.pop("custom_id"))
        body = row.pop("body")
        assert row == {"method": "POST", "url": "/v1/chat/completions"}
        assert body["model"] == "m" and body["response_format"]["json_schema"]
    assert extract().exit_code == WAITING
    assert (FOLDER / "requests.jsonl").read_bytes() == written


@pytest.mark.parametrize(
    "row",
    [
        api_row,
        plain_row,
        lambda name, reply: plain_row(name, json.dumps(reply)),
        lambda name, reply: plain_row(name, f"```json\n{json.dumps(reply)}\n```"),
    ],
    ids=["the API's", "an object", "a string", "fenced"],
)
def test_replies_in_any_form_and_order_finish_the_command(extract, row, caplog):
    extract()
    send(FOLDER, *reversed(good_rows(row)))
    assert extract().exit_code == 0 and extracted() == TOLD
    assert waiting_in(FOLDER) == {} and caplog.messages == []


def test_a_file_from_windows_or_a_chat_window_is_read(extract, caplog):
    extract()
    path = send(FOLDER, "```jsonl", *good_rows(), "", "```")
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    assert extract().exit_code == 0 and caplog.messages == []


def test_a_file_in_another_encoding_is_named(extract):
    extract()
    path = send(FOLDER, *good_rows())
    path.write_text(path.read_text(), encoding="utf-16")
    run = extract()
    assert run.exit_code == 2 and f"{path}:1: not UTF-8" in run.stderr


def test_only_a_missing_reply_is_asked_for_again(extract):
    extract()
    first, *rest = good_rows()
    path = send(FOLDER, *rest)
    run = extract()
    assert run.exit_code == WAITING and "1 request waits" in run.stderr
    assert list(waiting_in(FOLDER)) == [first["custom_id"]]
    path.unlink()
    send(FOLDER, first)
    assert extract().exit_code == 0 and extracted() == TOLD


def test_of_repeated_replies_the_first_that_can_be_read_counts(extract):
    extract()
    spoken = [plain_row(n, echo(b, "says")) for n, b in waiting_in(FOLDER).items()]
    send(FOLDER, {**spoken[0], "content": "Sorry."}, *good_rows(), *good_rows())
    send(FOLDER, *spoken)
    assert extract().exit_code == 0 and extracted() == TOLD
    assert "Ada:" not in Path("story.jsonl").read_text()


def test_a_reply_to_no_request_is_named_and_passed_over(extract, caplog):
    extract()
    send(FOLDER, plain_row("stray-1", "Hello."), *good_rows())
    assert extract().exit_code == 0 and extracted() == TOLD
    assert "passed over 1 of the replies, such as 'stray-1'" in caplog.text


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        ({"content": "I would rather not."}, "not valid JSON"),
        ({"content": ""}, "empty"),
        ({"content": {"actions": 7}}, "actions"),
        ({"response": None, "error": {"code": "batch_expired"}}, "request failed"),
        ({"response": {"status_code": 500, "body": {"error": {}}}}, "request failed"),
    ],
)
def test_an_unreadable_reply_is_asked_for_again_and_the_rest_are_kept(
    extract, caplog, fields, reason
):
    extract()
    first, *rest = good_rows()
    name = first["custom_id"]
    send(FOLDER, {"custom_id": name, **fields}, *rest)
    assert extract().exit_code == WAITING and list(waiting_in(FOLDER)) == [name]
    assert re.search(f"{name}: asked for again.*{reason}", caplog.text)
    assert reason in waiting_in(FOLDER)[name]["messages"][1]["content"]
    send(FOLDER, first)
    assert extract().exit_code == 0 and extracted() == TOLD


def test_a_reply_that_was_cut_off_is_asked_for_with_more_room(extract):
    extract()
    (name, body), *_ = waiting_in(FOLDER).items()
    send(FOLDER, api_row(name, echo(body), "length"), *good_rows()[1:])
    assert extract().exit_code == WAITING
    (again,) = waiting_in(FOLDER).values()
    assert again["max_completion_tokens"] > body["max_completion_tokens"]


@pytest.mark.parametrize(
    "broken", ['{"custom_id": "extr', "[1]", '{"custom_id": 7}', "[" * 100_000], ids=len
)
def test_a_broken_row_is_named_and_costs_only_its_own_reply(extract, caplog, broken):
    extract()
    first, second, third = good_rows()
    path = send(FOLDER, first, broken, third)
    assert extract().exit_code == WAITING
    assert f"{path}:2: passed over" in caplog.text
    assert list(waiting_in(FOLDER)) == [second["custom_id"]]


def test_a_reply_about_a_story_that_has_since_changed_is_not_used(extract, caplog):
    extract()
    send(FOLDER, *good_rows())
    changed = [*TOLD[:2], "Ada dropped the lantern."]
    write_tale(changed)
    assert extract().exit_code == WAITING and len(waiting_in(FOLDER)) == 1
    assert "passed over 1 of the replies" in caplog.text
    send(FOLDER, *good_rows())
    assert extract().exit_code == 0 and extracted() == changed


def test_a_budget_of_requests_holds_over_all_the_rounds(extract):
    run, rounds = answered(partial(extract, "--max-requests", 2), FOLDER, echo)
    assert list(map(len, rounds)) == [2]
    assert run.exit_code == 2 and "--max-requests 2" in run.stderr
    run, rounds = answered(partial(extract, "--max-requests", 3), FOLDER, echo)
    assert list(map(len, rounds)) == [1] and extracted() == TOLD


def test_a_budget_of_tokens_holds_back_what_could_pass_it(extract):
    run = extract("--max-tokens", 1)
    assert run.exit_code == 2 and "--max-tokens 1" in run.stderr
    assert not FOLDER.exists()


def test_a_batch_needs_a_model_and_a_folder(extract, storyc):
    run = storyc("compile", SCRIPT, "--batch", FOLDER)
    assert run.exit_code == 2 and "--model" in run.stderr
    FOLDER.write_text("Mine.")
    run = extract()
    assert run.exit_code == 2 and "not a folder" in run.stderr
    assert FOLDER.read_text() == "Mine."


def write_crew():
    lines = SCRIPT.read_text("utf-8").splitlines()
    Path("crew.txt").write_text("\n".join(lines[:170]), "utf-8")
    return "crew.txt"


def test_several_characters_share_each_round(batched):
    command = "compile", write_crew(), "--judge", "model"
    alone = set()
    for name in ("Odo", "Tib"):
        assert batched(*command, "--character", name).exit_code == WAITING
        alone |= waiting_in(FOLDER).keys()
    both = batched(*command, "--character", "Odo", "--character", "Tib")
    assert both.exit_code == WAITING and waiting_in(FOLDER).keys() == alone
    assert not list(Path().glob("generated/character_*"))


def test_the_play_test_takes_a_round_to_play_and_a_round_to_judge(batched):
    command = "eval", write_crew(), "--sample", 2, "--judge-model", "judge"
    command += "--test", "mid-scene", "--test", "cold-open", "--baseline", "no guidance"
    batched(*command)
    playing = waiting_in(FOLDER)
    assert {name.rpartition("-")[0] for name in playing} == {
        f"play-{test}-{method}"
        for test in ("mid-scene", "cold-open")
        for method in ("module", "no-guidance")
    }
    send(FOLDER, *(plain_row(name, "Aye.") for name in playing))
    batched(*command)
    judging = waiting_in(FOLDER)
    assert all(name.startswith("judge") for name in judging)
    assert {body["model"] for body in judging.values()} == {"judge"}


def test_an_item_that_fails_alike_three_times_is_given_up(batched):
    def refuse(request):
        return "I cannot judge this." if "response_format" in request else "Aye."

    command = "eval", write_crew(), "--sample", 1, "--character", "Odo", "--json"
    command += "--test", "mid-scene", "--baseline", "no guidance"
    run, rounds = answered(partial(batched, *command), FOLDER, refuse, most=4)
    assert json.loads(run.stdout)["unreadable"] == {"module": 1, "no guidance": 1}


COMMANDS = {
    "compile": ("crew.txt", "--character", "Odo", "--judge", "model"),
    "eval": ("crew.txt", "--character", "Odo", "--sample", 1, "--test", "canon")
    + ("--test", "mid-scene", "--baseline", "random exchanges"),
    "evolve": ("generated/character_ilse.py", "salt.txt"),
    "export": ("character_mara.py", "--format", "wiki"),
    "extract": ("tale.txt", "--out", "story.jsonl"),
    "play": ("character_mara.py",),
    "probes make": ("character_ilse.py", "salt.txt", "--limit", 1, "--out", "new.json"),
    "probes score": ("character_ilse.py", "salt.txt"),
}


def twice_each(request):
    """A probe of two phases needs two responses, and two verdicts."""
    reply = by_schema(request)
    return {key: x * 2 if isinstance(x, list) else x for key, x in reply.items()}


def test_every_command_that_asks_a_model_takes_batch():
    def options_of(command, *words):
        yield " ".join(words), {flag for each in command.params for flag in each.opts}
        for name, inner in getattr(command, "commands", {}).items():
            yield from options_of(inner, *words, name)

    found = dict(options_of(typer.main.get_command(app)))
    assert {name for name in found if "--batch" in found[name]} == COMMANDS.keys()
    # A server's clients cannot wait for a round, and distill asks nothing.
    named = {name for name in found if "--model" in found[name]}
    assert named - COMMANDS.keys() == {"serve", "distill"}


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_gets_to_its_end_by_rounds(batched, storyc, monkeypatch, command):
    write_crew()
    write_tale(TOLD)
    shutil.copy(FORMAT_1 / "character_mara.py", ".")
    probed.write_story(Path("salt.txt"))
    probed.write_module(Path(), "Ilse", probed.PRIDE)
    probed.write_probes(Path("probes.json"), probed.probe())
    if command == "evolve":
        Path("ilse.md").write_text("She is proud.")
        storyc("compile", "--profile", "ilse.md")

    def run():
        monkeypatch.setattr("sys.stdin", io.StringIO("Why?\nOh.\n"))
        return batched(*command.split(), *COMMANDS[command])

    with use(FixedAnswers({}, default=False)):
        scripts = {"extract": echo, "probes make": twice_each}
        last, rounds = answered(run, FOLDER, scripts.get(command, by_schema))
    assert last.exit_code == 0, last.stderr
    assert rounds and waiting_in(FOLDER) == {}
