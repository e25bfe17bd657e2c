import os
import subprocess
import sys

from tests.example import KEYLESS, ROOT, SCRIPT


def python(*arguments, **options):
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(
        command, check=True, capture_output=True, text=True, **options
    )


def test_a_built_wheel_compiles_outside_the_checkout(tmp_path):
    site = tmp_path / "site"
    python("-m", "pip", "install", "--no-deps", "--target", site, ROOT)
    outside = {"cwd": tmp_path, "env": {**os.environ, "PYTHONPATH": str(site)}}
    where = "import storyc, storyc_templates as t; print(storyc.__file__, t.__file__)"
    assert python("-c", where, **outside).stdout.count(str(site)) == 2
    python("-m", "storyc", "compile", SCRIPT, "--character", "Odo", **outside)
    module = tmp_path / "generated" / "character_odo.py"
    assert module.read_bytes() == (KEYLESS / module.name).read_bytes()
