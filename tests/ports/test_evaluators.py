"""One file for all three, so that one worker makes the cases once."""

import shutil
import subprocess
from pathlib import Path

import pytest

from tests.example import ROOT
from tests.ports.cases import disagreements

HERE = Path(__file__).parent


def installed(program):
    return shutil.which(program) or pytest.skip(f"{program} is not installed")


def javascript(folder):
    return [installed("node"), HERE / "driver.js"]


def csharp(folder):
    sources = ROOT / "runtime" / "ports" / "Storyc.cs", HERE / "Driver.cs"
    options = "-langversion:6", "-warnaserror", f"-out:{folder / 'Driver.exe'}"
    subprocess.run([installed("mcs"), *options, *sources], check=True)
    return [installed("mono"), folder / "Driver.exe"]


def gdscript(folder):
    return [installed("godot"), "--headless", "--script", HERE / "driver.gd", "--"]


@pytest.mark.parametrize("driver", [javascript, csharp, gdscript])
def test_an_evaluator_agrees_with_python_on_every_case(driver, cases, tmp_path):
    assert disagreements(driver(tmp_path), cases, tmp_path / "results")[:1] == []
