import json
from pathlib import Path

import pytest

from storyc.project import find_project


@pytest.fixture
def game(tmp_path, monkeypatch):
    (tmp_path / "script").mkdir()
    (tmp_path / "script" / "act10.txt").write_text("Odo: Aye.\nSKIPPER: Good.\n")
    (tmp_path / "script" / "act2.txt").write_text("Mara: Cast off.\nOdo: No.\n")
    monkeypatch.chdir(tmp_path)
    return tmp_path


SETTINGS = (
    'stories = "script/*.txt"\ncast = ["Mara"]\nout = "people"\n'
    'Learn-Fraction = 0.5\naliases = { Skipper = "Mara" }\n'
)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("storyc.toml", SETTINGS),
        ("storyc.toml", "\ufeff" + SETTINGS.replace("\n", "\r\n")),
        ("pyproject.toml", "[tool.storyc]\n" + SETTINGS),
    ],
)
def test_a_bare_compile_rebuilds_the_cast_from_a_subfolder(
    storyc, game, monkeypatch, name, text
):
    (game / name).write_bytes(text.encode())
    monkeypatch.chdir(game / "script")
    assert json.loads(storyc("cast", "--json").stdout) == {"Mara": 2, "Odo": 2}
    assert storyc("compile", "--seed", "7").exit_code == 0
    assert [path.name for path in game.glob("people/*.py")] == ["character_mara.py"]
    sidecar = json.loads((game / "people" / "character_mara.lock.json").read_text())
    assert sidecar["settings"]["stories"] == [
        "../script/act2.txt",
        "../script/act10.txt",
    ]
    assert (sidecar["settings"]["learn_fraction"], sidecar["settings"]["seed"]) == (
        0.5,
        7,
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            'out = "x"\nstoreis = ["a.txt"]',
            "storyc.toml:2: unknown key storeis. Use stories.",
        ),
        ("stories = [1]", "storyc.toml:1: stories must be a list"),
        ("stories = 1", "storyc.toml:1: stories must be a list"),
        ("aliases = []", "aliases must be a table"),
        ('seed = "7"', "seed must be a whole number"),
        ("\nlearn_fraction = 2", "storyc.toml:2: learn_fraction 2: give a number"),
        ('stories = ["*.rpy"]', "no file matches *.rpy"),
        ('stories = ["a**b/*"]', "no file matches"),
        ("stories = [", "not valid TOML"),
        ("", "No story was given"),
        (
            'stories = "script/act2.txt"\naliases = {Odo = "Mara", Mara = "Odo"}',
            "circle",
        ),
    ],
)
def test_a_broken_project_file_gets_one_message(storyc, game, text, message):
    (game / "storyc.toml").write_text(text)
    run = storyc("cast")
    assert run.exit_code == 2 and message in run.stderr


def test_a_project_file_outside_the_repository_is_not_used(game):
    (game / "storyc.toml").write_text(SETTINGS)
    assert find_project(game / "script").out == Path("people")
    (game / "script" / ".git").mkdir()
    assert find_project(game / "script") is None
