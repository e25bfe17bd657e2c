"""CPU time and memory of whole compiles, each in a fresh process on one thread."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from tests.benchmarks.stories import path_of
from tests.example import SCRIPT

ONE_PASS = """
import sys
from storyc.nlp.encoder import Encoder
from storyc.nlp.lexicon import load_lexicon
from storyc.nlp.scene import read_line
from storyc.nlp.tagger import Tagger
from storyc.story import read_story
lines = [read_line(action.in_scene) for action in read_story(sys.argv[1]).actions]
Tagger(load_lexicon(), Encoder(on_disk=False)).tag(lines)
"""


class Cost(NamedTuple):
    seconds: float
    memory: float
    """The peak, in GB."""
    log: str


def run(folder, *arguments):
    """Run Python with its cache in this folder."""
    settings = {"OMP_NUM_THREADS": "1", "STORYC_DEVICE": "cpu"}
    with subprocess.Popen(
        [sys.executable, *map(str, arguments)],
        env={**os.environ, **settings, "STORYC_CACHE": str(folder / "cache")},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
    ) as process:
        log = process.stderr.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise RuntimeError(log)
    return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e9, log)


def measure_story(path):
    with tempfile.TemporaryDirectory() as name:
        folder, out = Path(name), Path(name) / "out"
        command = ("-m", "storyc", "compile", path, "--out", out)
        floor, _, _ = run(folder, "-c", ONE_PASS, path)
        cold, memory, _ = run(folder, *command)
        first = {file: file.read_bytes() for file in out.iterdir()}
        for file in first:
            file.unlink()
        warm, warm_memory, log = run(folder, *command)
        return {
            "one pass, s": floor,
            "cold compile, s": cold,
            "ratio": cold / floor,
            "peak memory, GB": memory,
            "second compile, s": warm,
            "its peak memory, GB": warm_memory,
            "second is identical": first == {p: p.read_bytes() for p in out.iterdir()},
            "second encodes": "Reading lines" in log,
        }


def measure():
    paths = (SCRIPT, *map(path_of, ("poppin-party", "kon", "agot")))
    return {path.stem: measure_story(path) for path in paths}
