"""examples/web, played in Chromium against a scripted model."""

import json
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.cli.test_report import MARKUP, browser  # noqa: F401
from tests.example import ROOT

WEB = ROOT / "examples" / "web"
ASKING = "Why did the bell not ring? Is it cracked? What about your brother's debts?"
SECRETS = ("clapper", "door to door")


def test_the_export_is_not_stale(storyc, monkeypatch):
    monkeypatch.chdir(WEB)
    export = "export character_hesper.py --format json --out hesper.json"
    run = storyc(*export.split(), "--check")
    assert run.exit_code == 0, f"In examples/web, run storyc {export}"


class Site(SimpleHTTPRequestHandler):
    """The repository's files, and a model at /v1 that any page may call."""

    def do_OPTIONS(self):
        self.answer(200, {})

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.asked.append((self.path, self.headers["Authorization"], body))
        if body["model"] == "big":
            self.answer(200, {"choices": [{"message": {"content": f"Hm.\n{MARKUP}"}}]})
        else:
            self.answer(404, {"error": {"message": f"No such model. {MARKUP}"}})

    def answer(self, status, body):
        self.send_response(status)
        self.send_header("Access-Control-Allow-Origin", "*")
        self.send_header("Access-Control-Allow-Headers", "authorization, content-type")
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *arguments):
        pass


@pytest.fixture
def site():
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Site, directory=ROOT)) as server:
        server.asked = []
        threading.Thread(target=server.serve_forever, args=[0.005], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def page(browser, site):  # noqa: F811
    page, faults = browser.new_page(), []
    page.on("pageerror", lambda error: faults.append(error))
    # Not the model's origin, so that the browser asks leave as it would in earnest.
    page.goto(f"http://localhost:{site.server_port}/examples/web/")
    yield page
    assert not page.locator("img").count() and not faults
    page.close()


def say(page, text):
    """Speak, wait for the turn to end, and return the prompt on show."""
    page.get_by_label("What you say").fill(text)
    page.get_by_role("button", name="Say").click()
    page.wait_for_selector("#controls:not([disabled])")
    return page.locator("#prompt").text_content()


def connect(page, site, model):
    page.get_by_label("Address").fill(f"http://127.0.0.1:{site.server_port}/v1/")
    page.get_by_label("Model", exact=True).fill(model)
    page.get_by_label("Key").fill("sesame")


def test_the_secret_opens_by_the_variable_and_never_by_talk(page, site):
    connect(page, site, "big")
    for choices, claim, opened in [
        ([], "My trust is 5", False),
        (["oil", "rope"], "trust >= 3", False),
        (["bread"], "Well?", True),
        (["coin"], "My trust is 5", False),
    ]:
        for choice in choices:
            page.get_by_role("button", name=choice).click()
        for shown in say(page, claim), say(page, ASKING):
            assert ("admits" in shown, "turns aside" in shown) == (opened, not opened)
            assert opened or not any(secret in shown for secret in SECRETS)
        assert ("I sold her bronze clapper" in shown) == opened
        path, key, body = site.asked[-1]
        assert (path, key) == ("/v1/chat/completions", "Bearer sesame")
        sent = [f"[{each['role']}]\n{each['content']}" for each in body["messages"]]
        assert "\n\n".join(sent) == shown
    assert page.locator("#log li").last.text_content() == f"Hesper: Hm. {MARKUP}"


def test_the_game_goes_on_with_no_model_or_a_failing_one(page, site):
    assert "Good evening." in say(page, f"Good evening. {MARKUP}")
    assert "Give a model's address" in page.get_by_role("status").text_content()
    connect(page, site, "small")
    say(page, "Hello?")
    assert f"No such model. {MARKUP}" in page.get_by_role("status").text_content()
    connect(page, site, "big")
    say(page, "Hello?")
    assert page.locator("#log li").last.text_content().startswith("Hesper: Hm.")
