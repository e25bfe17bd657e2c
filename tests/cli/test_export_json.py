import json
import shutil
from dataclasses import astuple

import pytest

from tests.example import GENERATED

JSON = ("--format", "json")
ADA = '''"""Ada."""

import random

from storyc_runtime import chance, check_scene, takes_turn, variable

FORMAT = 2
CHARACTER = "Ada"
STATES = ("unactivated", "cross")
RENAMED_STATES = {"angry": "cross"}
VARIABLES = {"trust": 0}


def unused() -> float:
    return random.random()


def temper(scene: str) -> list[str]:
    statements = ["Ada is brisk."]
    if variable("trust") >= 3:
        if check_scene(scene, "Has Bo just left?"):
            statements.append("Ada sulks.")
    if chance(0.5, "hum"):
        statements.append("Ada hums.")
    return statements


@takes_turn
def parse_by_scene(scene: str) -> list[str]:
    return temper(scene)
'''


@pytest.fixture
def export(storyc):
    return lambda *arguments: astuple(storyc("export", *arguments))


@pytest.fixture
def ada(tmp_path):
    path = tmp_path / "character_ada.py"
    path.write_text(ADA)
    return path


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new, 1))


def test_an_export_holds_the_tree_the_settings_and_the_lines_in_use(export, ada):
    ada.with_suffix(".lines.jsonl").write_text(
        '# {"chapter": 1, "says": "Cut."}\n'
        '{"chapter": 2, "says": "Kept.", "when": [["trust", ">", 1]]}\n'
    )
    code, out, err = export(ada, *JSON)
    record = json.loads(out)
    assert (code, err, record["storyc"]) == (0, "", 1)
    assert record["variables"] == {"trust": 0}
    assert record["states"] == ["unactivated", "cross"]
    assert record["renamed_states"] == {"angry": "cross"}
    sulks = {"question": "Has Bo just left?", "yes": [{"statement": "Ada sulks."}]}
    assert record["sections"][0]["body"] == [
        {"statement": "Ada is brisk."},
        {"compare": ["trust", ">=", 3], "yes": [sulks]},
        {"chance": 0.5, "name": "hum", "yes": [{"statement": "Ada hums."}]},
    ]
    row = '{"chapter": 2, "kind": "says", "text": "Kept.", "when": [["trust", ">", 1]]}'
    assert f'"lines": [\n    {row}\n  ]' in out


def test_check_fails_until_a_folders_exports_are_current(export, ada, tmp_path):
    for name in "character_tib.py", "character_tib.lines.jsonl":
        shutil.copy(GENERATED / name, tmp_path)
    out = tmp_path / "web"
    folder = (tmp_path, *JSON, "--out", out)
    code, said, _ = export(*folder, "--check")
    assert (code, said.count(": missing."), out.exists()) == (1, 2, False)
    assert export(*folder)[1].count("Wrote") == 2
    saved = out / "character_ada.json"
    saved.write_text(json.dumps(json.loads(saved.read_text()), indent=1), "utf-8-sig")
    assert export(*folder, "--check")[:2] == (0, "")

    edit(ada, "Ada sulks.", "Ada weeps.")
    edit(tmp_path / "character_tib.lines.jsonl", "{", "#{")
    code, said, _ = export(*folder, "--check")
    assert (code, said.count(": stale.")) == (1, 2)
    export(*folder)
    assert "Ada weeps." in saved.read_text()
    assert export(ada, *JSON, "--out", saved, "--check")[0] == 0


@pytest.mark.parametrize(
    ("there", "problem"),
    [('{"name": "Ada"}', "already exists"), ('{"storyc": 2}', "Upgrade storyc")],
)
def test_only_an_export_of_a_known_format_is_replaced(export, ada, there, problem):
    ada.with_suffix(".json").write_text(there)
    code, _, err = export(ada.parent, *JSON)
    assert code and problem in err
    assert ada.with_suffix(".json").read_text() == there


@pytest.mark.parametrize(
    ("old", "new", "line", "advice"),
    [
        ('"Ada sulks."', "scene.upper()", 22, "Only Python"),
        ("return temper(scene)", "return temper(scene)[:1]", 28, "Only Python"),
        ("import random", "random = 1; print(2)", 3, "Only Python"),
        ("def unused", "def check_scene", 14, "Only Python"),
        ('("unactivated", "cross")', "5", 9, "Only Python"),
        ('{"trust": 0}', '{"trust": None}', 11, "Only Python"),
        ('variable("trust")', 'variable("trsut")', 20, "Correct the name"),
        ("@takes_turn\n", "", 23, "Put @takes_turn"),
    ],
)
def test_what_json_cannot_hold_is_refused_by_line(export, ada, old, new, line, advice):
    edit(ada, old, new)
    code, _, err = export(ada.parent, *JSON)
    assert code and f"{ada}:{line}: cannot export" in err and advice in err
    assert not ada.with_suffix(".json").exists()


def test_a_format_1_module_is_exported_with_a_warning_about_its_chances(export, ada):
    edit(ada, "FORMAT = 2", "FORMAT = 1")
    code, out, err = export(ada, *JSON)
    assert code == 0 and "Ada hums." in out and "Set FORMAT = 2" in err


@pytest.mark.parametrize("options", [["--check"], [*JSON, "--chapter", "2"]])
def test_options_that_do_not_go_with_the_format_are_refused(export, ada, options):
    code, out, err = export(ada, *options)
    assert code and not out and "--format json" in err
