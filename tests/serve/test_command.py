import socket

import pytest

from tests.chat_server import scripted_server
from tests.serve.stage import client_of, command, guided

TOKEN = "sixteen-or-more-letters"
ELSEWHERE = ["0.0.0.0", "::", "", "192.0.2.1", "localhost.example"]
SPY = """import sys
CHARACTER = "Spy"
def parse_by_scene(scene):
    return [name for name in sys.modules if "." not in name]
"""


@pytest.fixture(autouse=True)
def no_settings(monkeypatch):
    for name in "STORYC_TOKEN", "STORYC_CHECKER":
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def bound(monkeypatch):
    """Note the addresses that would be listened on. No socket is made."""
    addresses = []

    def note(address, **options):
        addresses.append(address)
        raise OSError("only noted")

    monkeypatch.setattr("socket.create_server", note)
    return addresses


def test_the_command_serves_logs_and_stops_quietly(folder):
    variables = {"STORYC_CHECKER": "tests.serve.stage:by_word", "STORYC_TOKEN": TOKEN}
    with (
        scripted_server(lambda request: "Aye.") as model,
        command(folder, "--model", "big", "--base-url", model.url, **variables) as run,
        client_of(run.url) as client,
    ):
        assert run.greeting.startswith("Serving Mara, Odo at http://127.0.0.1:")
        assert client.get("/characters").status_code == 401
        client.headers["Authorization"] = f"Bearer {TOKEN}"
        (folder / "character_mara.py").write_text("raise ValueError('\\x1b[2J')")
        assert guided(client)["statements"][-1] == "Mara shouts."
        chat = {"model": "Odo", "messages": [{"role": "user", "content": "Hello."}]}
        assert "Aye." in client.post("/v1/chat/completions", json=chat).text
    assert "character_mara.py:1: ValueError: \\x1b[2J" in run.log
    assert "Traceback" not in run.log and run.returncode == 130


def test_a_web_game_is_served_with_no_model_of_ours(folder):
    (folder / "character_spy.py").write_text(SPY)
    options = "--no-checker", "--allow-origin", "HTTPS://Game.example:443/"
    with command(folder, *options) as run, client_of(run.url) as client:
        client.headers["Origin"] = "https://game.example"
        reply = guided(client)
        assert reply["statements"][-1] == "If there is a storm, Mara shouts."
        assert reply["failure"] is None
        loaded = set(guided(client, character="Spy")["statements"])
    assert "fastapi" in loaded and not loaded & {"torch", "transformers", "sklearn"}
    assert not run.log


@pytest.mark.parametrize("host", ELSEWHERE)
def test_any_address_but_loopback_needs_a_token(
    storyc, folder, bound, monkeypatch, host
):
    for weak in "", "  ", "short":
        monkeypatch.setenv("STORYC_TOKEN", weak)
        run = storyc("serve", folder, "--host", host)
        assert run.exit_code == 2 and "needs a token" in run.stderr and not bound
    monkeypatch.setenv("STORYC_TOKEN", TOKEN)
    storyc("serve", folder, "--host", host)
    assert bound == [(host, 8765)]


def test_it_listens_on_loopback_unless_told_otherwise(storyc, folder, bound):
    storyc("serve", folder)
    storyc("serve", folder, "--host", "::1")
    assert bound == [("127.0.0.1", 8765), ("::1", 8765)]


def test_what_cannot_be_served_gets_one_message(storyc, folder, bound):
    for arguments, said in [
        ([folder / "character_mara.py"], "not a folder"),
        ([folder.parent], "no character_*.py"),
        ([folder, "--deadline", "nan"], "--deadline: out of range"),
        ([folder, "--allow-origin", "game.example"], "not an origin"),
        ([folder, "--allow-origin", "https://game.example/play"], "with no path"),
        ([folder, "--allow-origin", "https://*.game.example"], "one host"),
        ([folder, "--allow-origin", "*"], "set STORYC_TOKEN"),
        ([folder, "--allow-origin", "null"], "set STORYC_TOKEN"),
        ([folder, "--timeout", "5"], "--model"),
    ]:
        run = storyc("serve", *arguments)
        assert run.exit_code == 2 and said in run.stderr


def test_a_port_in_use_or_an_unknown_checker_is_named(storyc, folder, monkeypatch):
    monkeypatch.setenv("STORYC_CHECKER", "no_such:checker")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        run = storyc("serve", folder, "--port", taken.getsockname()[1])
    assert run.exit_code == 2 and "another --port" in run.stderr
    run = storyc("serve", folder, "--port", 0)
    assert run.exit_code == 2 and "STORYC_CHECKER=no_such" in run.stderr


def test_it_will_not_be_its_own_checker(storyc, folder, monkeypatch):
    ours = socket.create_server(("127.0.0.1", 0))
    monkeypatch.setattr("socket.create_server", lambda *address, **options: ours)
    monkeypatch.setenv("STORYC_CHECKER", f"http://127.0.0.1:{ours.getsockname()[1]}")
    run = storyc("serve", folder)
    assert run.exit_code == 2 and "would ask itself" in run.stderr
