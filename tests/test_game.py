import re
import socket
import subprocess
import sys

from tests.example import ROOT

GAME = ROOT / "examples" / "game"
WINNING = "What is wrong with her?\nClear the intake.\nStart her up.\n"


def play(typed, *options):
    # No site-packages and no PYTHONPATH: only the game's own folder can be imported.
    return subprocess.run(
        [sys.executable, "-S", "-E", "-B", "-X", "utf8", GAME / "ferry.py", *options],
        input=typed,
        capture_output=True,
        encoding="utf-8",
    )


def runtime_in(folder):
    files = (folder / "storyc_runtime").iterdir()
    return {path.name: path.read_text("utf-8") for path in files if path.is_file()}


def test_the_games_runtime_is_what_vendor_writes_today(storyc, tmp_path):
    assert storyc("vendor", tmp_path).exit_code == 0
    assert runtime_in(GAME) == runtime_in(tmp_path), "Run storyc vendor examples/game"


def test_the_game_is_won_with_nothing_installed():
    run = play(WINNING)
    assert (run.returncode, run.stderr) == (0, "")
    # The exclamation hangs on a fact that only the game knows.
    assert "old girl!" in run.stdout and run.stdout.endswith("You leave on time.\n")


def test_suggestions_and_blind_orders_lose_the_game():
    run = play("We should go.\nStart her up.\n\n" * 2)
    assert "Odo: No." in run.stdout and "Hear that? Nothing." in run.stdout
    assert run.stdout.endswith("leaves without you.\n")


def test_the_game_goes_on_when_its_server_is_down():
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        run = play(WINNING, "--server", f"http://127.0.0.1:{deaf.getsockname()[1]}")
    assert "did not answer" in run.stderr and "Traceback" not in run.stderr
    assert run.stdout.endswith("You leave on time.\n")


def test_giving_up_is_quiet():
    run = play("Hello.\n")
    assert (run.returncode, run.stderr) == (0, "")


def test_the_recipes_name_only_rules_and_questions_that_the_module_has():
    module = (GAME / "character_odo.py").read_text("utf-8")
    for recipe in "game/ferry.py", "renpy/game/script.rpy", "godot/demo.gd":
        source = (ROOT / "examples" / recipe).read_text("utf-8")
        named = re.findall(r'"Odo tends[^"]*"|"(?:Has|Are) [^"]*\?"', source)
        assert named and [each for each in named if each not in module] == []
