"""Many clients at once against `storyc serve`: errors, mix-ups and memory.

The checker and the model are scripted, so that every reply can be told from every
other. The figures are the server's own, with no model's time in them.
"""

import json
import subprocess
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import httpx

from storyc.serve.chat_scene import with_guidance
from storyc.serve.loading import load_module
from storyc_runtime import guide
from tests.chat_server import Status, scripted_server
from tests.example import FORMAT_1
from tests.serve.stage import by_chance, client_of, command

FOLDER = FORMAT_1
QUESTIONS = [f"Is it {number}?" for number in range(20)]
SAMPLES = 6


def measure(clients=32, seconds=60):
    """Return what came of a minute of requests, no two with the same scene."""
    modules = [load_module(path) for path in sorted(FOLDER.glob("character_*.py"))]
    checker = {"STORYC_CHECKER": "tests.serve.stage:by_chance"}
    with (
        scripted_server(_echo) as model,
        command(FOLDER, "--model", "echo", "--base-url", model.url, **checker) as run,
        ThreadPoolExecutor(clients) as pool,
    ):
        model.socket.listen(clients * 2)
        end = time.monotonic() + seconds
        playing = [
            pool.submit(_play, run.url, number, modules[number % len(modules)], end)
            for number in range(clients)
        ]
        memory = []
        for _ in range(SAMPLES):
            time.sleep(seconds / SAMPLES)
            memory.append(_megabytes(run.pid))
        turns = [turn for each in playing for turn in each.result()]
    outcomes = Counter(outcome for outcome, _ in turns)
    waits = sorted(wait for _, wait in turns)
    return {
        "requests": len(turns),
        "errors": outcomes["error"],
        "wrong_replies": outcomes["wrong"],
        "lines_logged": len(run.log.splitlines()),
        "median_seconds": waits[len(waits) // 2],
        "p99_seconds": waits[len(waits) * 99 // 100],
        "resident_megabytes": memory,
    }


def _play(url, number, module, end):
    turns = []
    with client_of(url) as client:
        for turn in count(number):
            if (start := time.monotonic()) > end:
                return turns
            ask = (_check, _guide, _chat, _stream)[turn % 4]
            try:
                right = ask(client, module, f"User: Client {number}, turn {turn}.")
                outcome = "right" if right else "wrong"
            except (httpx.HTTPError, LookupError, ValueError):
                outcome = "error"
            turns.append((outcome, time.monotonic() - start))


def _post(client, route, **body):
    return client.post(route, json=body).raise_for_status()


def _check(client, module, scene):
    reply = _post(client, "/check", scene=scene, questions=QUESTIONS).json()
    return reply["answers"] == [by_chance(scene, each) for each in QUESTIONS]


def _guide(client, module, scene):
    reply = _post(client, "/guide", character=module.CHARACTER, scene=scene).json()
    return reply["statements"] == guide(module, scene, checker=by_chance).statements


def _chat(client, module, scene, stream=False):
    name, messages = module.CHARACTER, [{"role": "user", "content": scene}]
    route = "/v1/chat/completions"
    reply = _post(client, route, model=name, messages=messages, stream=stream)
    if stream:
        events = [each.removeprefix("data: ") for each in reply.text.split("\n\n")]
        choices = [json.loads(each)["choices"] for each in events[:-2]]
        text = "".join(each[0]["delta"]["content"] for each in choices)
    else:
        text = reply.json()["choices"][0]["message"]["content"]
    guidance = guide(module, scene, checker=by_chance)
    return json.loads(text) == with_guidance(messages, guidance)


def _stream(client, module, scene):
    return _chat(client, module, scene, stream=True)


def _echo(request):
    text = json.dumps(request["messages"])
    if not request["stream"]:
        return text
    pieces = (text[start : start + 100] for start in range(0, len(text), 100))
    chunks = [json.dumps({"choices": [{"delta": {"content": it}}]}) for it in pieces]
    body = "".join(f"data: {each}\n\n" for each in [*chunks, "[DONE]"])
    return Status(200, body, {"Content-Type": "text/event-stream"})


def _megabytes(pid):
    return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(pid)])) / 1024
