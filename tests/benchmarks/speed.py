"""Time and memory of whole compiles, each in a fresh process with an empty cache."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.benchmarks.stories import path_of

ONE_PASS = """
import sys
from storyc.models.encoder import Encoder
from storyc.models.lexicon import load_lexicon
from storyc.models.scene import read_line
from storyc.models.tagger import Tagger
from storyc.story import read_story
lines = [read_line(action.in_scene) for action in read_story(sys.argv[1]).actions]
Tagger(load_lexicon(), Encoder(on_disk=False)).tag(lines)
"""


def run(folder, *arguments):
    """Return the seconds taken, the peak memory in GB, and what it said of progress."""
    start = time.perf_counter()
    with subprocess.Popen(
        [sys.executable, *map(str, arguments)],
        env={**os.environ, "STORYC_CACHE": str(folder / "cache")},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
    ) as process:
        log = process.stderr.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise RuntimeError(log)
    return time.perf_counter() - start, usage.ru_maxrss * 1024 / 1e9, log


def measure_story(story):
    with tempfile.TemporaryDirectory() as name:
        folder, out = Path(name), Path(name) / "out"
        command = ("-m", "storyc", "compile", path_of(story), "--out", out)
        floor, _, _ = run(folder, "-c", ONE_PASS, path_of(story))
        cold, memory, _ = run(folder, *command)
        first = {path: path.read_bytes() for path in out.iterdir()}
        for path in first:
            path.unlink()
        warm, _, log = run(folder, *command)
        return {
            "one pass, s": floor,
            "cold compile, s": cold,
            "ratio": cold / floor,
            "peak memory, GB": memory,
            "second compile, s": warm,
            "second is identical": first == {p: p.read_bytes() for p in out.iterdir()},
            "second encodes": "Reading lines" in log,
        }


def measure():
    return {story: measure_story(story) for story in ("poppin-party", "agot")}
