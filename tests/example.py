"""The example script, and ways to run what is compiled from it."""

import runpy
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
SCRIPT = ROOT / "examples" / "night-ferry.txt"
GENERATED = ROOT / "generated"
# What the script compiles to with no model.
KEYLESS = GENERATED / "keyless"
# Modules with questions, as the format 1 compiler wrote them. These never change.
FORMAT_1 = ROOT / "tests" / "formats" / "1"


def guidance(module, scene):
    return runpy.run_path(str(module))["parse_by_scene"](scene)


def files_in(folder):
    return {path.name: path.read_bytes() for path in folder.glob("character_*")}
