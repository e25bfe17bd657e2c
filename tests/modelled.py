"""Fixtures that compile Ivo with the scripted model."""

import os
import shutil

import pytest

from storyc.module.parse import parse
from storyc.nlp.checker import LocalChecker
from storyc.nlp.distilled import DistilledChecker
from storyc.nlp.statements import StatementJudge, Verdict
from storyc.tree import rules_of
from storyc_runtime.words import subject_question
from tests.chat_server import scripted_server
from tests.scripted_model import Model, answer, shows, write_story

HONEST = Model()
WREN = subject_question(["Wren", "sister"])


class Compiler:
    """Runs `storyc compile`, with a cache and a server of its own."""

    def __init__(self, storyc, folder):
        self.storyc, self.folder = storyc, folder
        self.story = write_story(folder / "story.txt")
        self.module = folder / "character_ivo.py"
        self.sidecar = folder / "character_ivo.lock.json"
        self.requests = []

    def __call__(self, *options, script=HONEST, name="m"):
        command = "compile", self.story, "--character", "Ivo", "--out", self.folder
        if not script:
            return self.storyc(*command, *options)
        with scripted_server(script) as server:
            self.requests = server.requests
            named = "--model", name, "--base-url", server.url
            return self.storyc(*command, *options, *named)

    @property
    def paths(self):
        """Each statement of the module, with the answers that lead to it."""
        return {
            rule.statement.text: [(guard.text, given) for guard, given in rule.path]
            for rule in rules_of(parse(self.module.read_bytes()))
        }

    def empty_cache(self):
        shutil.rmtree(self.folder / "cache")

    def start_over(self):
        self.empty_cache()
        for path in self.folder.glob("character_*"):
            path.unlink()


@pytest.fixture
def ivo(storyc, tmp_path, monkeypatch):
    monkeypatch.setenv("STORYC_CACHE", str(tmp_path / "cache"))
    for name in [name for name in os.environ if name.startswith("OPENAI_")]:
        monkeypatch.delenv(name)
    return Compiler(storyc, tmp_path)


class _LocalJudge:
    def __call__(self, scene, question):
        return answer(scene, question)

    def verdict(self, name, action, statement):
        if shows(action, statement):
            return Verdict.SUPPORTS
        return Verdict.CONTRADICTS if shows(action, statement, 1) else Verdict.UNRELATED


@pytest.fixture
def honest_local_judges(monkeypatch):
    """Stand in for the local models, which are slow and cannot read this story."""
    judge = _LocalJudge()
    monkeypatch.setattr(LocalChecker, "for_story", lambda *_: judge)
    monkeypatch.setattr(DistilledChecker, "for_story", lambda *_: judge)
    monkeypatch.setattr(StatementJudge, "verdict", judge.verdict)
