"""play, test and export on a module with a chance, states and an arc."""

import io

import pytest

from storyc_runtime import use
from tests.stateful import by_word, write


@pytest.fixture
def module(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with use(by_word):
        yield write(tmp_path)


def test_play_shows_the_state_and_follows_chapter_and_seed(storyc, module, monkeypatch):
    def play(*options):
        monkeypatch.setattr("sys.stdin", io.StringIO("A blow!\n" + "Rain.\n" * 40))
        return storyc("play", module, *options)

    shown = play("--chapter", 3, "--seed", 1).stdout
    assert "  state  hurt (was unactivated)\n" in shown and "  state  hurt\n" in shown
    assert shown.count("limps") == shown.count("trusts") == 41
    assert 0 < shown.count("hums") < 15
    assert shown == play("--chapter", 3, "--seed", 1).stdout
    assert shown != play("--chapter", 3, "--seed", 2).stdout
    assert "no chapter 4" in play("--chapter", 4).stderr


@pytest.mark.parametrize(
    "lines, code, words",
    [
        ("State: hurt\nChapter: 3\nSeed: 1\nMust: limps\nMust: trusts", 0, "passed"),
        ("Chapter: 2\nMust: trusts", 1, "It needs yes to: Is it chapter 3 or later?"),
        ("State: sore\nMust: limps", 2, "a.scenes:2: There is no state 'sore'"),
        ("Chapter: 9\nMust: limps", 2, "no chapter 9"),
        ("Seed: x\nMust: limps", 2, "a.scenes:3: write a whole number"),
        ("Seed: 1\nSeed: 2\nMust: limps", 2, "already on line 3"),
    ],
)
def test_a_scene_test_sets_the_turn(storyc, module, lines, code, words):
    module.with_name("a.scenes").write_text(f"Character: Mara\n== A\n{lines}\n")
    run = storyc("test")
    assert run.exit_code == code and words in run.stdout


def test_export_words_each_guard_and_the_machine(storyc, module):
    run = storyc("export", module)
    assert "If chance has it so (1 time in 10):\n  - Mara hums." in run.stdout
    assert "If the state is “hurt”:\n  - Mara limps." in run.stdout
    assert "If there is a blow:\n  - The state becomes “hurt”." in run.stdout
    assert "Tib" not in run.stdout and "--chapter" in run.stderr


@pytest.mark.parametrize("style", ["text", "wiki", "card"])
def test_an_export_holds_nothing_of_a_later_phase(storyc, module, style):
    def export(chapter):
        return storyc("export", module, "--format", style, "--chapter", chapter)

    early = export(2).stdout
    assert "keeps Tib off" in early
    assert not [w for w in ("trusts", "wheel", "devoted", "positive") if w in early]
    assert "trusts" in export(3).stdout and "keeps Tib off" not in export(3).stdout
    assert "no chapter 4" in export(4).stderr
