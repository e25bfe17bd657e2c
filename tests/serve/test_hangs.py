"""Modules, checkers and clients that never finish."""

import signal
import socket
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from storyc.serve.connections import TimedProtocol
from tests.serve.stage import (
    STORM,
    client_of,
    command,
    guided,
    message_of,
    serving,
    write,
)

HEAD = 'CHARACTER = "Mara"\ndef parse_by_scene(scene):\n'
TURN = {"character": "Mara", "scene": "Tib: A storm!", "deadline": 0.05}
LORE = """import threading
def spin(scene):
    while "storm" in scene: spin.thread = threading.current_thread()
    return []
"""
HEADERS = b"POST /guide HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99\r\n\r\n"


@pytest.mark.parametrize(
    ("source", "where"),
    [
        ("while True: pass", "character_mara.py:1"),
        (HEAD + "    while True: pass", "character_mara.py:3"),
        ("import lore", "lore.py:1"),
        ("import threading\nthreading.Event().wait()", "character_mara.py:2"),
    ],
)
def test_an_edit_that_never_ends_stops_neither_play_nor_reloading(
    folder, source, where
):
    (folder / "lore.py").write_text("while True: pass")
    with serving(folder, trial_seconds=0.3) as client:
        (folder / "character_mara.py").write_text(source)
        assert "Mara leads." in guided(client, deadline=0.05)["statements"]
        write(folder, "Odo", "sings")
        [problem] = client.get("/characters").json()["problems"]
        assert f"{where}: this seems never to end" in problem["message"]
        assert "Odo sings." in guided(client, character="Odo")["statements"]
        mended = f"from lore import SAID\n{HEAD}    return [SAID]"
        for said in "Mended.", "Mended again.":
            (folder / "lore.py").write_text(f"SAID = {said!r}")
            (folder / "character_mara.py").write_text(mended)
            assert guided(client)["statements"] == [said]


def test_a_loop_on_one_scene_is_named_and_its_thread_ends(folder):
    (folder / "lore.py").write_text(LORE)
    last = "    if not scene: spin.thread.join(9); return [repr(spin.thread)]\n"
    source = f"from lore import spin\n{HEAD}{last}    return spin(scene)"
    (folder / "character_mara.py").write_text(source)
    with serving(folder) as client:
        said = message_of(client.post("/guide", json=TURN), 504)
        assert "lore.py:3: this seems never to end" in said
        assert "stopped" in guided(client, scene="")["statements"][0]


@pytest.mark.parametrize(("home", "most"), [("storyc.nlp", 1), ("a_game", 6)])
def test_the_questions_of_clients_who_have_gone_are_dropped(folder, home, most):
    free, asked = threading.Event(), []

    class Model:
        __module__ = home

        def __call__(self, scene, question):
            asked.append(scene)
            return free.wait()

    with serving(folder, Model()) as client, ThreadPoolExecutor(4) as pool:
        hasty = pool.map(lambda n: guided(client, f"{n}", deadline=0.02), range(12))
        assert all(reply["failure"] for reply in hasty)
        threading.Timer(0.1, free.set).start()
        patient = guided(client)
    assert patient["failure"] is None and patient["trace"][0]["question"] == STORM
    assert len(set(asked) - {"Tib: A storm!"}) <= most


class Hasty(TimedProtocol):
    seconds = 0.2


@pytest.mark.parametrize(
    ("before", "half"),
    [(b"", HEADERS + b"{"), (b"GET /x HTTP/1.1\r\nHost: [::1]\r\n\r\n", HEADERS[:30])],
)
def test_a_half_sent_request_times_out(folder, before, half):
    with (
        serving(folder, http=Hasty) as client,
        socket.create_connection(("127.0.0.1", client.base_url.port), 9) as raw,
    ):
        raw.sendall(before + half)
        replies = raw.makefile("rb").read()
    assert b"HTTP/1.1 408" in replies and b"did not arrive" in replies


def test_only_the_sending_is_timed(folder):
    def slow(scene, question):
        return threading.Event().wait(Hasty.seconds * 2)

    with serving(folder, slow, http=Hasty) as client:
        assert guided(client)["statements"][-1] == "Mara rests."
        with socket.create_connection(("127.0.0.1", client.base_url.port), 9) as idle:
            assert idle.recv(1) == b""


def test_ctrl_c_ends_a_server_whose_module_is_running(folder):
    hang = "print('in', flush=True); __import__('time').sleep(999)"
    source = f"{HEAD}    while 'storm' in scene: {hang}\n    return []"
    (folder / "character_mara.py").write_text(source)
    with (
        command(folder, "--no-checker", "--deadline", "999") as run,
        client_of(run.url) as client,
        ThreadPoolExecutor() as pool,
    ):
        reply = pool.submit(client.post, "/guide", json={**TURN, "deadline": None})
        assert "in\n" in iter(run.stdout.readline, "")
        run.send_signal(signal.SIGINT)
        assert "stopping" in message_of(reply.result(), 503)
        assert run.wait(30) == 130
    assert "Traceback" not in run.log
