"""One file for all three, so that one worker makes the cases once."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

from storyc.review.export.portable import record_of
from storyc.review.export.tables import runtime_tables
from storyc.tree import Character
from tests.example import ROOT
from tests.ports.cases import disagreements

HERE = Path(__file__).parent
PORTS = ROOT / "runtime" / "ports"


def installed(program):
    return shutil.which(program) or pytest.skip(f"{program} is not installed")


def javascript(folder):
    return [installed("node"), HERE / "driver.js"]


def csharp(folder, main=HERE / "Driver.cs"):
    sources = PORTS / "Storyc.cs", main
    options = "-langversion:6", "-warnaserror", f"-out:{folder / 'Driver.exe'}"
    subprocess.run([installed("mcs"), *options, *sources], check=True)
    return [installed("mono"), folder / "Driver.exe"]


def gdscript(folder):
    return [installed("godot"), "--headless", "--script", HERE / "driver.gd", "--"]


@pytest.mark.parametrize("driver", [javascript, csharp, gdscript])
def test_an_evaluator_agrees_with_python_on_every_case(driver, cases, tmp_path):
    assert disagreements(driver(tmp_path), cases, tmp_path / "results")[:1] == []


UNITY_GAME = """
using System;
using System.Collections.Generic;
using Storyc;

static class Game {
    static void Play(string text, object trust) {
        var variables = new Dictionary<string, object> { ["trust"] = trust };
        try {
            var options = new Options { Variables = variables, Seed = 7 };
            Console.WriteLine(new Character(text).Guide("", options).Statements[0]);
        } catch (StorycException error) { Console.WriteLine(error.Message); }
    }

    static void Main() {
        var text = System.IO.File.ReadAllText("ada.json");
        Play(text, 0.1f);
        Play(text, 3);
        Play(text, "3");
        Play(text.Replace("\\"storyc\\": 1", "\\"storyc\\": 2"), 3);
        Play(text.Substring(0, 30), 3);
    }
}
"""
GODOT_GAME = """extends SceneTree

func play(text, trust):
	var ada = preload("storyc.gd").new(JSON.parse_string(text))
	var guidance = ada.guide("", {variables = {trust = trust}, seed = 7})
	print(guidance.error if guidance.error else guidance.statements[0])

func _initialize():
	var text = FileAccess.get_file_as_string("ada.json")
	play(text, 0.1)
	play(text, 3)
	play(text, "3")
	play(text.replace('"storyc": 1', '"storyc": 2'), 3)
	play(text.left(30), 3)
	quit()
"""


@pytest.mark.parametrize("language", ["cs", "gd"])
def test_a_games_own_values_are_taken_and_a_refusal_names_its_cause(language, tmp_path):
    export = record_of(Character("Ada"), [], {"VARIABLES": {"trust": 0}})
    arms = {"yes": [{"statement": "Warm."}], "no": [{"statement": "Cold."}]}
    export["sections"] = [{"body": [{"compare": ["trust", ">", 0.1], **arms}]}]
    text = json.dumps({**export, "runtime": runtime_tables()})
    (tmp_path / "ada.json").write_text(text, "utf-8-sig")
    game = tmp_path / f"game.{language}"
    game.write_text(UNITY_GAME if language == "cs" else GODOT_GAME)
    shutil.copy(PORTS / "storyc.gd", tmp_path)
    if language == "cs":
        command = csharp(tmp_path, game)
    else:
        command = [installed("godot"), "--headless", "--script", game]
    said = subprocess.check_output(command, cwd=tmp_path, text=True, timeout=60)
    cold, warm, mistyped, newer, cut_short = said.splitlines()[-5:]
    assert (cold, warm) == ("Cold.", "Warm.")
    assert mistyped == 'The variable "trust" was "3". Give a number.'
    assert "format 2, and this file reads 1. Upgrade" in newer
    assert "storyc export --format json" in cut_short
