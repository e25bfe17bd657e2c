import json
import subprocess
import sys

import pytest

from storyc.module.names import ENTRY
from storyc_runtime import TurnError, use
from tests.review.diff_module import MODULE, TEASED, edited

DENIES = 'statements.append("Mara denies it.")'
ORDERS = '    statements.append("Mara gives orders.")\n'
RETURN = "    return statements\n\n\ndef voice"
JOIN = "[*personality(scene), *voice(scene)]"
WHEN_TEASED = "When someone has just teased Mara:\n"


def with_code(line):
    return edited((RETURN, f"    {line}\n{RETURN}"))


@pytest.fixture
def diff(storyc, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(new, *options, old=MODULE):
        (tmp_path / "old.py").write_bytes(old.encode())
        (tmp_path / "new.py").write_bytes(new.encode())
        return storyc("diff", "old.py", "new.py", *options)

    return run


@pytest.mark.parametrize(
    "new",
    [
        MODULE.replace("\n", "\r\n"),
        "\ufeff"
        + MODULE.replace('"Mara denies it."', "('Mara ' 'denies it.')  # Ha\n"),
        edited(
            ("statements", "said"),
            ("voice", "speech"),
            ("teased is", "x is"),
            ("teased =", "x ="),
            ('"""Personality"""', '"""Temper"""'),
        ),
        edited(("    elif teased is False:\n        pass\n", "")),
        edited(
            (RETURN, f'    if check_scene(scene, "Idle?"):\n        pass\n{RETURN}')
        ),
    ],
)
def test_another_spelling_of_the_same_rules_exits_0(diff, new):
    run = diff(new)
    assert run.exit_code == 0
    assert run.stdout == "No change in behaviour (1 module compared).\n"


@pytest.mark.parametrize(
    ("new", "said"),
    [
        (
            edited((ORDERS, "")),
            'In every scene:\n    no longer "Mara gives orders."',
        ),
        (
            edited(("denies it", "laughs")),
            f'{WHEN_TEASED}    now "Mara laughs."\n      instead of "Mara denies it."',
        ),
        (
            edited((DENIES, 'statements.append("Mara laughs.")')),
            f'{WHEN_TEASED}    now "Mara laughs."\n      instead of "Mara denies it."\n'
            "      but the old rule is still offered when the answer is unclear",
        ),
        (
            edited((TEASED, "Is a fight going on?")),
            'When a fight is going on:\n    now "Mara denies it."\n'
            "      which used to apply when someone has just teased Mara\n"
            "      but the old rule is still offered when the answer is unclear",
        ),
        (
            edited((ORDERS, ""), ("        pass\n", f"    {ORDERS}")),
            f'When the answer to "{TEASED}" is no:\n    now "Mara gives orders."\n'
            "      which used to apply in every scene",
        ),
        (
            edited(("If someone has just teased Mara,", "If it rains,")),
            "When it is unclear whether someone has just teased Mara:\n"
            '    now "If it rains, Mara denies it."\n'
            '      instead of "If someone has just teased Mara, Mara denies it."',
        ),
        (
            edited((JOIN, "[*voice(scene), *personality(scene)]")),
            "Order of statements:\n"
            '    "Mara is brief." now comes before "Mara gives orders."',
        ),
    ],
)
def test_a_change_of_rule_is_told_in_a_sentence_and_exits_1(diff, new, said):
    run = diff(new)
    assert run.exit_code == 1
    verdict = "Behaviour changes in 1 of 1 module."
    assert run.stdout == f"Mara (new.py)\n  {said}\n\n{verdict}\n"


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        (MODULE, MODULE + "import random\n", "+import random"),
        (MODULE + "MOOD = 1\n", MODULE + "MOOD = 2\n", "-MOOD = 1\n      +MOOD = 2"),
        (MODULE, MODULE + "def check_scene(s, q): return True\n", "+def check_scene"),
        (MODULE, edited(("from storyc_runtime import check_scene", "")), "-from story"),
        (MODULE, edited(("voice(scene: str", "voice(scene, x=boom()")), "x=boom()"),
        (MODULE, edited((JOIN, "sorted(voice(scene))")), "+    return sorted("),
        (MODULE, with_code("statements.clear()"), 'in the section "Personality"'),
        (
            MODULE,
            edited(("teased is True", "teased and scene")),
            'hand-written code now decides "Mara denies it."',
        ),
        (
            with_code("statements.reverse()"),
            edited((ORDERS, f"    statements.reverse()\n{ORDERS}")),
            "Moved",
        ),
        (
            with_code("statements.reverse()"),
            with_code("X.reverse()")
            .replace("statements", "said")
            .replace("X.", "statements."),
            "hand-written code could notice",
        ),
        (
            MODULE + "print(voice(''))\n",
            edited(("voice", "X"), ("personality", "voice"), ("X(", "personality("))
            + "print(voice(''))\n",
            "hand-written code could notice",
        ),
        (
            with_code("statements.append(voice.__doc__)"),
            with_code("statements.append(voice.__doc__)").replace('"Voice"', '"Tone"'),
            "hand-written code could notice",
        ),
    ],
)
def test_a_change_for_hand_written_code_is_always_reported(diff, old, new, said):
    run = diff(new, old=old)
    assert run.exit_code == 1
    assert said in run.stdout


TURNS = edited(
    ("import check_scene", "import check_scene, takes_turn"),
    ("FORMAT = 1", "FORMAT = 2\nCHAPTERS = 12"),
    ("def parse_by", "@takes_turn\ndef parse_by"),
)
IMPORT = "from storyc_runtime import check_scene, takes_turn\n"
OWN = TURNS.replace("by_scene(scene: str", "by_scene(scene: str, mood=0")
STAYS = "def next_state(state, scene, action):\n    return state\n"
BY_NAME = {"scene": "", "chapter": 12}


def called(source, function, arguments):
    module = {}
    exec(source, module)
    with use(lambda scene, question: None):
        return module[function](**arguments)


@pytest.mark.parametrize(
    ("old", "new", "function", "arguments", "said"),
    [
        (TURNS, TURNS.replace("= 12", "= 11"), ENTRY, BY_NAME, "+CHAPTERS = 11"),
        (TURNS, TURNS.replace("= 12", "= '12'"), ENTRY, BY_NAME, "+CHAPTERS = '12'"),
        (
            TURNS.replace("CHAPTERS = 12", ""),
            TURNS,
            ENTRY,
            {**BY_NAME, "chapter": 13},
            "+CHAPTERS = 12",
        ),
        (TURNS, TURNS.replace("@takes_turn\n", ""), ENTRY, BY_NAME, "-@takes_turn"),
        (OWN, OWN.replace("@takes_turn\n", ""), ENTRY, BY_NAME, ""),
        (OWN, TURNS, ENTRY, {"scene": "", "mood": 1}, "mood"),
        (TURNS, TURNS.replace(IMPORT, "") + IMPORT, ENTRY, BY_NAME, "could notice"),
        (
            MODULE,
            edited(("(scene", "(text")),
            ENTRY,
            {"scene": ""},
            "+def parse_by_scene(text):",
        ),
        (
            TURNS + STAYS,
            TURNS + STAYS.replace("action", "line"),
            "next_state",
            {"state": "other", "scene": "", "action": ""},
            "+def next_state(state, scene, line):",
        ),
    ],
    ids=range(9),
)
def test_a_call_that_would_now_fail_is_a_change(
    diff, old, new, function, arguments, said
):
    assert called(old, function, arguments)
    with pytest.raises((NameError, TypeError, TurnError)):
        called(new, function, arguments)
    run = diff(new, old=old)
    assert run.exit_code == 1 and said in run.stdout


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (MODULE, TURNS),
        (TURNS, TURNS.replace("= 12", "= 13")),
        (TURNS, TURNS.replace("(scene", "(text")),
    ],
    ids=range(3),
)
def test_taking_more_calls_than_before_is_no_change(diff, old, new):
    assert called(new, ENTRY, BY_NAME) == called(old, ENTRY, {"scene": ""})
    assert diff(new, old=old).exit_code == 0


def test_the_layout_of_hand_written_code_is_no_change(diff):
    old = with_code("statements.sort(key=own)") + "def own(a):\n    return 'b'+a\n"
    new = with_code("statements.sort(\n        key = own,  # Why\n    )")
    new += 'def own(a):\n    # Mine.\n    return ("b" + a)\n'
    assert diff(new, old=old).exit_code == 0


def test_the_import_that_comes_with_a_first_question_is_not_hand_written(diff):
    start, end = MODULE.index("    teased ="), MODULE.index(RETURN)
    old = MODULE[:start].replace("from storyc_runtime import check_scene", "")
    run = diff(MODULE, old=old + MODULE[end:])
    assert f'{WHEN_TEASED}    now "Mara denies it."\n\nBehaviour' in run.stdout


def test_json_holds_each_change_with_its_condition(diff):
    report = json.loads(diff(edited(("denies it", "laughs")), "--format=json").stdout)
    assert (report["format"], report["changed"], report["unchanged"]) == (1, True, 0)
    assert report["modules"][0]["rules"] == [
        {
            "kind": "reworded",
            "statement": "Mara laughs.",
            "when": [{"question": TEASED, "answer": True}],
            "old_statement": "Mara denies it.",
            "old_when": None,
            "unsure_arm": "follows",
        }
    ]


@pytest.fixture
def asked(tmp_path):
    """A story in which Mara has three scenes, and the questions asked of them."""
    lines = ["Finn: Hello.", "Mara: Aye.", "Finn: Scared?", "Mara: No.", "Finn: Good."]
    (tmp_path / "story.txt").write_text("\n".join([*lines, "Mara: Row."]))
    questions = []

    def checker(scene, question):
        questions.append(question)
        return scene.endswith("Scared?")

    with use(checker):
        yield questions


def test_a_story_counts_changed_scenes_and_asks_only_about_changes(diff, asked):
    other = 'if check_scene(scene, "Is it late?"):\n        statements.append("Yawn.")'
    old = with_code(other)
    run = diff(old.replace("denies it", "laughs"), "--story", "story.txt", old=old)
    assert (
        "In the story: 1 of 3 scenes get different guidance. For example:\n"
        '    After "Finn: Scared?" (story.txt:4)\n'
        '      now "Mara laughs."\n      no longer "Mara denies it."\n'
    ) in run.stdout
    assert asked == [TEASED] * 3


def test_a_story_counts_rules_that_wait_for_a_chapter(diff, asked):
    old = with_code('if not in_chapters(1, 3):\n        statements.append("Yawn.")')
    run = diff(old.replace("Yawn.", "Nap."), "--story", "story.txt", old=old)
    assert "3 of 3 scenes get different guidance" in run.stdout


def test_a_new_order_changes_only_the_scenes_that_show_it(diff, asked):
    run = diff(edited((ORDERS, ""), (RETURN, ORDERS + RETURN)), "--story", "story.txt")
    assert "1 of 3 scenes" in run.stdout and "in another order" in run.stdout


def test_code_is_never_run_and_makes_the_count_a_lower_bound(diff, asked, tmp_path):
    new = edited(("denies it", "laughs")) + "open('ran', 'w')\n"
    assert "at least 1 of 3 scenes" in diff(new, "--story", "story.txt").stdout
    assert not (tmp_path / "ran").exists()


def test_a_character_who_is_not_in_the_story_is_no_error(diff, asked):
    run = diff(edited(('= "Mara"', '= "Tib"')), "--story", "story.txt")
    assert 'was called "Mara"' in run.stdout and "has no scenes" in run.stdout


@pytest.mark.parametrize(
    ("new", "said"),
    [
        (edited(("FORMAT = 1", "FORMAT = = 1")), "new.py:5: not valid Python"),
        (MODULE + "return\n", "not valid Python ('return' outside function)"),
        (edited(("FORMAT = 1", "FORMAT = 99")), "new.py:5: the module's format is new"),
        ("print('hello')\n", "new.py:1: not a character module"),
        ("", "new.py:1: not a character module"),
        ("\0", "new.py:1: not valid Python"),
        (MODULE + "x = " + "[" * 150 + "]" * 150, "nested too deeply"),
        (MODULE + "#" * 1_000_000, "too large"),
    ],
    ids=range(8),
)
def test_a_bad_module_gets_one_message_and_exits_2(diff, new, said):
    run = diff(new)
    assert (run.exit_code, run.stdout) == (2, "")
    assert said in run.stderr and run.stderr.count("\n") == 1


def test_the_deepest_code_that_can_be_read_can_be_compared(diff):
    assert diff(MODULE + "x = " + "[" * 95 + "]" * 95).exit_code == 1


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ([], "Name two versions"),
        (["old.py"], "Name two versions"),
        (["--git", "HEAD", "old.py", "new.py"], "Name two versions"),
        (["old.py", "gone.py"], "gone.py: no such file"),
        (["old.py", "."], "one is a file and one a folder"),
        ([".", "."], "No character_*.py module"),
        (["old.py", "new.py", "--story", "gone.txt"], "gone.txt: no such file"),
        (["old.py", "new.py", "--format", "html"], "html"),
    ],
)
def test_bad_arguments_exit_2(diff, storyc, arguments, said):
    diff(MODULE)
    run = storyc("diff", *arguments)
    assert run.exit_code == 2 and said in run.stderr


def test_diff_imports_no_model_library(diff):
    diff(edited(("denies it", "laughs")))
    command = [sys.executable, "-Ximporttime", "-m", "storyc", "diff"]
    run = subprocess.run([*command, "old.py", "new.py"], capture_output=True, text=True)
    imported = {row.rpartition(" ")[2] for row in run.stderr.splitlines()}
    assert run.returncode == 1 and "libcst" in imported
    assert not imported & {"torch", "numpy", "sklearn", "black"}
