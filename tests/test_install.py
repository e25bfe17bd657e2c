import json
import os
import shutil
import subprocess
import sys
import tomllib
from importlib.metadata import packages_distributions, requires

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.example import GENERATED, KEYLESS, ROOT, SCRIPT

REVIEW = [
    line
    for line in (ROOT / "requirements-review.txt").read_text().splitlines()
    if not line.startswith("#")
]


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


# Runs each command as if these libraries were not installed.
LIGHT = """
import json, sys

absent, commands = json.loads(sys.argv[1])
sys.modules.update(dict.fromkeys(absent))
from storyc.cli import main

codes = []
for command in commands:
    try:
        main(command)
    except SystemExit as ended:
        codes.append(ended.code or 0)
print(codes)
"""


def installed_by(lines):
    """Name these requirements, and all that they bring."""
    for each in map(Requirement, lines):
        if not each.marker or each.marker.evaluate({"extra": ""}):
            yield canonicalize_name(each.name)
            yield from installed_by(requires(each.name) or ())


def test_the_light_install_asks_for_the_same_versions_as_the_full_one():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    assert set(REVIEW) < set(project["dependencies"])


def test_the_light_install_runs_diff_check_and_export_and_explains_the_rest(tmp_path):
    light = {"storyc", *installed_by(REVIEW)}
    absent = [
        package
        for package, homes in packages_distributions().items()
        if not light & set(map(canonicalize_name, homes))
    ]
    assert {"torch", "numpy"} < set(absent)
    for name in "character_odo.py", "character_odo.lock.json":
        shutil.copy(GENERATED / name, tmp_path)
    module = tmp_path / "character_odo.py"
    text = module.read_text("utf-8")
    # For --fix to mend: a None arm that no longer says what its rule does.
    module.write_text(text.replace("as useless.", "with a shrug.", 1), "utf-8")
    commands = [
        ["diff", GENERATED / "character_odo.py", module, "--format", "markdown"],
        ["check", "--fix", module],
        ["export", module, "--format", "card"],
        ["export", module, "--format", "json", "--out", "odo.json"],
        ["git-merge", module, module, module, module.name],
        ["compile", SCRIPT],
    ]
    run = python("-c", LIGHT, json.dumps([absent, commands], default=str), cwd=tmp_path)
    assert run.stdout.endswith("[1, 0, 0, 0, 1, 2]\n") and "1 fixed" in run.stdout
    # Outside a merge, the driver can only load, and give its advice.
    assert "to finish this merge" in run.stderr
    assert "not installed. Install storyc in full: run `pip install .`" in run.stderr
