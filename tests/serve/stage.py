"""A real server on a free loopback port, with modules whose answers are known."""

import os
import random
import signal
import socket
import subprocess
import sys
import threading
from contextlib import contextmanager

import httpx
import uvicorn

from storyc.module.emit import emit
from storyc.serve.characters import TRIAL_SECONDS, ModuleFolder
from storyc.serve.connections import TimedProtocol
from storyc.serve.deadlines import Answerer
from storyc.serve.routes import application
from storyc.serve.upstream import Upstream
from storyc.tree import Branch, Character, Question, Section, Statement
from tests.example import ROOT

STORM, ROPE = "Is there a storm?", "Is there a rope?"


def module_of(name, says="shouts"):
    def said(text):
        return (Statement(f"{name} {text}."),)

    rope = Branch(Question(ROPE), said("ties it"), (), ())
    unsure = (Statement(f"If there is a storm, {name} {says}."),)
    storm = Branch(Question(STORM), (*said(says), rope), said("rests"), unsure)
    return emit(Character(name, (Section("Personality", (*said("leads"), storm)),)))


def write(folder, name, says="shouts"):
    path = folder / f"character_{name.lower()}.py"
    path.write_text(module_of(name, says), encoding="utf-8")
    return path


def by_word(scene, question):
    """Answer whether the question's last word is in the scene."""
    return question.rstrip("?").split()[-1] in scene if scene else None


def by_chance(scene, question):
    """Answer at random, but always alike for one scene and question."""
    return random.Random(scene + question).choice([True, False, None])


def client_of(url):
    return httpx.Client(base_url=url, trust_env=False, verify=False, timeout=30)


@contextmanager
def serving(
    folder,
    checker=by_word,
    server=None,
    token="",
    deadline=20,
    origins=(),
    trial_seconds=TRIAL_SECONDS,
    http=TimedProtocol,
):
    """Yield a client of a server in this process, whose checker a test can script."""
    upstream = Upstream(server) if server else None
    modules = ModuleFolder(folder, trial_seconds)
    app = application(modules, Answerer(checker, deadline), upstream, token, origins)
    running = uvicorn.Server(uvicorn.Config(app, log_config=None, ws="none", http=http))
    listener = socket.create_server(("127.0.0.1", 0))
    threading.Thread(target=running.run, args=[[listener]], daemon=True).start()
    try:
        with client_of(f"http://127.0.0.1:{listener.getsockname()[1]}") as client:
            yield client
    finally:
        running.should_exit = True


@contextmanager
def command(folder, *options, **variables):
    """Yield the process of `storyc serve`, with its `url`. Ctrl-C ends it."""
    ours = ("OPENAI_", "STORYC_TOKEN", "STORYC_CHECKER")
    kept = {name: it for name, it in os.environ.items() if not name.startswith(ours)}
    with subprocess.Popen(
        [sys.executable, "-m", "storyc", "serve", folder, "--port", "0", *options],
        cwd=ROOT,
        env={**kept, **variables},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        # A background job's children would ignore Ctrl-C.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            process.greeting = process.stdout.readline()
            assert process.greeting, process.stderr.read()
            process.url = process.greeting.split()[-1]
            yield process
            process.send_signal(signal.SIGINT)
            process.log = process.communicate(timeout=30)[1]
        finally:
            process.kill()


def message_of(reply, status):
    assert reply.status_code == status, reply.text
    return reply.json()["error"]["message"]


def guided(client, scene="Tib: A storm!", character="Mara", **fields):
    reply = client.post(
        "/guide", json={"character": character, "scene": scene, **fields}
    )
    assert reply.status_code == 200, reply.text
    return reply.json()
