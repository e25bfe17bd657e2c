import random

import pytest

import storyc_runtime
from storyc import LocalChecker
from tests.example import guidance

EXCHANGES = [
    ("Спасибо тебе большое!", "Прости меня, мне очень жаль."),
    ("Сегодня на море туман.", "Когда мы отплываем?"),
    ("Лодка стоит у причала.", "Где лежит карта?"),
    ("Ужин будет в семь.", "Кто это сказал?"),
]


@pytest.fixture
def story(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rng = random.Random(0)
    lines = ("Маша: {}\nИван: {}\n".format(*rng.choice(EXCHANGES)) for _ in range(80))
    (tmp_path / "story.txt").write_text("".join(lines), encoding="utf-8")
    return "story.txt"


def test_the_english_encoder_warns_of_another_language(storyc, story):
    run = storyc("compile", story, "--character", "Иван")
    assert run.exit_code == 0 and "--encoder multilingual" in run.stderr


def test_the_multilingual_encoder_learns_and_checks_a_russian_habit(
    storyc, story, tmp_path
):
    (tmp_path / "storyc.toml").write_text('encoder = "multilingual"')
    run = storyc("compile", story, "--character", "Иван")
    assert run.exit_code == 0 and "multilingual" not in run.stderr
    [module] = (tmp_path / "generated").glob("*.py")
    with storyc_runtime.use(LocalChecker()):
        thanked = guidance(module, "Маша: Благодарю тебя от всего сердца!")
        told = guidance(module, "Маша: Лодка стоит у причала.")
    assert any("apolog" in statement for statement in set(thanked) - set(told))
