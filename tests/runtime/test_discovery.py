import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import storyc_runtime
from storyc_runtime import NoCheckerError, check_scene

CHECKERS = """
import time

made = []

def never(scene, question):
    return False

def opened(folder):
    return lambda scene, question: question == folder

class Always:
    def __init__(self):
        made.append(self)
        time.sleep(0.05)

    def __call__(self, scene, question):
        return True
"""


@pytest.fixture
def game(tmp_path):
    """Run code beside a vendored, renamed runtime, with nothing installed."""
    shutil.copytree(Path(storyc_runtime.__file__).parent, tmp_path / "vendored")
    (tmp_path / "mine.py").write_text(CHECKERS)

    def run(code, installed=True, **variables):
        if installed:
            info = tmp_path / "mine-1.dist-info"
            info.mkdir(exist_ok=True)
            (info / "METADATA").write_text("Name: mine\nVersion: 1\n")
            (info / "entry_points.txt").write_text(
                "[storyc.checkers]\nlocal = mine:Always\ndistilled = mine:opened\n"
            )
        done = subprocess.run(
            [sys.executable, "-S", "-E", "-c", f"from vendored import *\n{code}"],
            cwd=tmp_path,
            env={**os.environ, **variables},
            capture_output=True,
            text=True,
        )
        return (done.stdout + done.stderr).strip()

    return run


@pytest.mark.parametrize(
    ("value", "answer"),
    [("", "True"), ("local", "True"), ("mine:never", "False"), ("mine:Always", "True")],
)
def test_the_variable_wins_over_the_entry_point(game, value, answer):
    assert game("print(check_scene('', 'Rain?'))", STORYC_CHECKER=value) == answer


def test_use_wins_over_the_variable_until_it_is_given_none(game):
    code = """
use(FixedAnswers({}))
print(check_scene('', 'Rain?'))
use(None)
print(check_scene('', 'Rain?'))
"""
    assert game(code, STORYC_CHECKER="mine:never").split() == ["None", "False"]


def test_importing_loads_no_checker_and_nothing_slow(game):
    code = "import sys; print({'mine', 'importlib.metadata', 're'} & set(sys.modules))"
    assert game(code) == "set()"


def test_many_threads_load_the_checker_once(game):
    code = """
from concurrent.futures import ThreadPoolExecutor
answers = set(ThreadPoolExecutor(16).map(check_scene, [''] * 16, ['Rain?'] * 16))
import mine
print(answers, len(mine.made))
"""
    assert game(code) == "{True} 1"


def test_with_no_checker_a_question_is_left_open(game):
    code = "print(check_scene('Tib: Hi.', 'Rain?'), check_scene('Tib: Hi.', '%s'))"
    assert game(code % "Did Tib act last?", installed=False) == "None True"


def test_asking_for_a_local_checker_that_is_missing_says_how_to_get_one(game):
    said = game("check_scene('', 'Rain?')", installed=False, STORYC_CHECKER="local")
    assert "NoCheckerError" in said
    assert "Install storyc" in said and "use(checker)" in said


def test_a_turn_with_no_checker_loads_neither_http_nor_threads(game):
    code = """
import sys, types
odo = types.SimpleNamespace(parse_by_scene=lambda s: [str(check_scene(s, 'Rain?'))])
said = guide(odo, 'Tib: Why?', deadline=5, to='Odo', variables={})
slow = {'mine', 'threading', 'socket', 'ssl', 'http', 'urllib.request', 'logging'}
print(said.statements, len(said.messages), slow & set(sys.modules))
"""
    assert game(code, STORYC_CHECKER="none") == "['None'] 2 set()"


@pytest.mark.parametrize(
    "value", ["locl", "no_such_module:x", "os:nothing", "os:sep", ".os:x", "os:"]
)
def test_a_wrong_variable_is_named_in_the_error(monkeypatch, value):
    monkeypatch.setenv("STORYC_CHECKER", value)
    with pytest.raises(NoCheckerError, match=f"STORYC_CHECKER={value}: "):
        check_scene("", "Rain?")


def test_a_folder_is_opened_by_the_entry_point_for_distilled_checkers(game):
    code = "print(check_scene('', 'vendored'), check_scene('', 'Rain?'))"
    assert game(code, STORYC_CHECKER="vendored") == "True False"


def test_a_folder_with_nothing_to_open_it_asks_for_storyc(game):
    said = game("check_scene('', 'Rain?')", installed=False, STORYC_CHECKER="vendored")
    assert "NoCheckerError" in said and "Install or upgrade storyc" in said
