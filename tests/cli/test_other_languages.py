import random
import runpy
from types import SimpleNamespace

import pytest

import storyc_runtime
from storyc import LocalChecker
from tests.example import guidance
from tests.planted import write_rows

EXCHANGES = [
    ("Спасибо тебе большое!", "Иван смеётся."),
    ("Сегодня на море туман.", "Иван спрашивает, когда отплытие."),
    ("Лодка стоит у причала.", "Иван идёт к причалу."),
    ("Ужин будет в семь.", "Иван отказывается."),
]


@pytest.fixture
def story(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rng = random.Random(0)
    turns = rng.choices(EXCHANGES, k=80)
    rows = (row for cue, deed in turns for row in (f"Маша: {cue}", deed))
    return write_rows(tmp_path / "story.jsonl", rows)


def test_a_dialogue_in_another_language_needs_no_encoder(storyc, tmp_path, story):
    (tmp_path / "talk.txt").write_text(
        "".join(f"Маша: {cue}\nИван: Карта лежит в трюме.\n" for cue, _ in EXCHANGES),
        encoding="utf-8",
    )
    run = storyc("compile", "talk.txt", "--character", "Иван")
    assert run.exit_code == 0 and "encoder" not in run.stderr
    [path] = (tmp_path / "generated").glob("*.py")
    module = SimpleNamespace(**runpy.run_path(str(path)))
    recalled = storyc_runtime.guide(module, "Маша: Где карта?").brief.recalled
    assert "Карта лежит в трюме." in [line.text for line in recalled]


def test_the_english_encoder_warns_of_another_language(storyc, story):
    run = storyc("compile", story, "--character", "Иван")
    assert run.exit_code == 0 and "--encoder multilingual" in run.stderr


def test_the_multilingual_encoder_tags_a_russian_story_and_scene(
    storyc, story, tmp_path
):
    (tmp_path / "storyc.toml").write_text('encoder = "multilingual"')
    run = storyc("compile", story, "--character", "Иван")
    assert run.exit_code == 0 and "multilingual" not in run.stderr
    [module] = (tmp_path / "generated").glob("*.py")
    assert any(each.startswith("Иван is ") for each in guidance(module, ""))
    checker, thanked = LocalChecker(), "Has someone just said thank you?"
    assert checker("Маша: Благодарю тебя от всего сердца!", thanked) is True
    assert checker("Маша: Лодка стоит у причала.", thanked) is False
