import os
import re
import subprocess
import sys
from pathlib import Path

from tests.example import ROOT

STEP = re.compile(r"```sh\n(.*?)```\s+```text\n(.*?)```", re.DOTALL)
MARK = "-- next step --"


def test_the_guide_runs_and_prints_what_it_shows(tmp_path):
    guide = (ROOT / "docs" / "guide.md").read_text(encoding="utf-8")
    steps = STEP.findall(guide)
    assert len(steps) == guide.count("```sh")
    author = {
        f"GIT_{role}_{part}": "storyc"
        for role in ("AUTHOR", "COMMITTER")
        for part in ("NAME", "EMAIL")
    }
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    run = subprocess.run(
        ["bash", "-ec", f"echo '{MARK}'\n".join(commands for commands, _ in steps)],
        cwd=tmp_path,
        env={**os.environ, **author, "PATH": path, "STORYC": str(ROOT)},
        capture_output=True,
        encoding="utf-8",
    )
    assert run.returncode == 0, run.stdout + run.stderr
    for (_, shown), printed in zip(steps, run.stdout.split(MARK), strict=True):
        for line in shown.splitlines():
            assert line in printed, printed
