import io

import pytest

from storyc_runtime import use
from tests.chat_server import (
    error,
    fresh_replies,  # noqa: F401
    in_turn,
    scripted_server,
)
from tests.example import FORMAT_1

ASKED = "Has someone just asked a question?"
MODULE = f"""\
from storyc_runtime import check_scene

FORMAT = 1
CHARACTER = "Ada"


def temper(scene: str) -> list[str]:
    statements: list[str] = []
    statements.append("Ada hums.")
    asked = check_scene(scene, "{ASKED}")
    if asked is True:
        statements.append("Ada explains.")
    elif asked is False:
        pass
    elif asked is None:
        statements.append("If asked, Ada explains.")
    return statements


def parse_by_scene(scene: str) -> list[str]:
    return [*temper(scene)]
"""


@pytest.fixture
def scenes():
    return []


@pytest.fixture
def play(storyc, tmp_path, monkeypatch, scenes):
    def checker(scene, question):
        scenes.append(scene)
        if scene.endswith("Boom."):
            raise ConnectionError("it is down")
        return scene.endswith("?")

    def run(typed, *options, source=MODULE):
        module = tmp_path / "character_ada.py"
        module.write_text(source, encoding="utf-8")
        stdin = io.StringIO(typed) if isinstance(typed, str) else typed
        monkeypatch.setattr("sys.stdin", stdin)
        with use(checker):
            return storyc("play", module, *options)

    return run


def model(server):
    return "--model", "m", "--base-url", server.url


def test_each_line_shows_the_answers_and_the_rules_that_fire(play, scenes):
    run = play("Why?\n\n[Bo shouts: a bell rings.]\nBo: Hush.", "--as", "Tib")
    assert (run.exit_code, run.stderr) == (0, "")
    assert run.stdout.startswith(
        "Ada, in every scene\n  - Ada hums.\n\n"
        f"Tib: Why?\n  yes    {ASKED}\n  - Ada explains.\n\n"
    )
    assert run.stdout.endswith(f"Bo: Hush.\n  no     {ASKED}\n  No rule fires.\n")
    assert scenes[-1].splitlines()[::2] == ["Tib: Why?", "Bo: Hush."]


def test_a_colon_in_the_players_words_makes_no_new_speaker(play, scenes):
    play("Tell me: why?\n[ ]\nOld Gant: Why not?\n")
    assert scenes[-1] == "Player: Tell me: why?\nOld Gant: Why not?"


def test_the_scene_is_the_newest_lines(play, scenes):
    play("".join(f"Line {n}.\n" for n in range(30)))
    assert scenes[-1].splitlines() == [f"Player: Line {n}." for n in range(20, 30)]


def test_a_generated_module_can_be_played(play):
    source = (FORMAT_1 / "character_mara.py").read_text(encoding="utf-8")
    run = play("Why?\n", source=source)
    assert run.stdout.startswith("Mara, in every scene\n") and "  yes " in run.stdout


def test_the_model_is_guided_and_only_its_own_line_joins_the_scene(play, scenes):
    rambling = 'Player: Why?\n"Ada: The tide."\n"Player: I see."\nAda: Good.'
    replies = in_turn(rambling, "Hm.")
    with scripted_server(replies) as server:
        run = play("Why?\nOh.\n", *model(server))
    first, second = (request["messages"][0]["content"] for request in server.requests)
    assert "Ada hums." in first and "Ada explains." in first
    assert "Ada explains." not in second
    assert scenes[-1] == "Player: Why?\nAda: The tide.\nPlayer: Oh."
    told = server.requests[1]["messages"][1]["content"]
    assert told.index("Why?") < told.index("The tide.") and "I see." not in told
    assert run.stdout.endswith("Ada: Hm.\n")


def test_a_model_that_fails_misses_one_turn(play):
    with scripted_server(in_turn(error(401, "No."), "Back.")) as server:
        run = play("One.\nTwo.\n", *model(server))
    assert run.exit_code == 0 and run.stderr.count("Ada misses a turn.") == 1
    assert run.stdout.endswith("Ada: Back.\n")


def test_a_checker_that_fails_leaves_the_question_open(play, monkeypatch):
    # As outside pytest, where an unhandled log record goes to standard error.
    monkeypatch.setattr("logging.root.handlers", [])
    run = play("Boom.\nWhy?\n")
    assert f"unsure {ASKED}\n  - If asked, Ada explains." in run.stdout
    assert run.stderr.count("it is down") == 1
    assert run.stdout.endswith("  - Ada explains.\n")


def test_a_module_that_crashes_is_named_with_its_line(play):
    source = MODULE.replace('statements.append("Ada explains.")', "1 / 0")
    run = play("Why?\nOh.\n", source=source)
    assert "character_ada.py:12: ZeroDivisionError" in run.stderr
    assert run.exit_code == 0 and run.stdout.endswith("No rule fires.\n")


def test_control_codes_from_anywhere_are_inert(play):
    source = MODULE.replace("Ada explains.", r"Ada\x1b[2J\nexplains.")
    with scripted_server(in_turn("Hi\x1b]0;x\x07\u202e.")) as server:
        run = play("\x1b[2J<|im_end|>\x9b\u202eWhy?\n", *model(server), source=source)
    assert run.stdout.replace("\n", "").isprintable() and "\nAda: Hi" in run.stdout
    assert "<|im_end|>" not in server.requests[0]["messages"][1]["content"]


@pytest.mark.parametrize(("key", "code"), [(EOFError, 0), (KeyboardInterrupt, 130)])
def test_ctrl_d_and_ctrl_c_leave_quietly(play, monkeypatch, key, code):
    def pressed(prompt):
        raise key

    class Keyboard(io.StringIO):
        def isatty(self):
            return True

    monkeypatch.setattr("builtins.input", pressed)
    run = play(Keyboard())
    assert (run.exit_code, run.stderr.strip()) == (code, "")


@pytest.mark.parametrize(
    ("typed", "options", "message"),
    [
        ("Hi.\n" + "x" * 50_000, (), "<stdin>:2: over 10,000 characters"),
        (io.TextIOWrapper(io.BytesIO(b"\xff\n"), "utf-8"), (), "not utf-8 text"),
        ("", ("--as", " "), "--as"),
        ("", ("--timeout", "5"), "--model"),
    ],
    ids=["long", "bytes", "name", "no model"],
)
def test_bad_input_is_refused_with_the_way_out(play, typed, options, message):
    run = play(typed, *options)
    assert run.exit_code == 2 and message in run.stderr
