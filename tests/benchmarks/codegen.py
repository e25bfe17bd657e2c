"""Check the modules of random trees: `python -m tests.benchmarks.codegen COUNT`."""

import ast
import json
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import black

from storyc.module.emit import emit
from storyc.module.parse import parse
from storyc.review.exchanges import as_given
from storyc.tree import Branch, Character, Question, Quote, Section, Statement, reach
from storyc_runtime import FixedAnswers, use
from tests.trees import every_mix, random_tree, with_exchanges

ROOT = Path(__file__).parents[2]
RUFF = ["ruff", "check", "--no-cache", "--output-format=concise"]
TOOLS = {
    "ruff": [*RUFF, f"--config={ROOT / 'pyproject.toml'}"],
    "ruff_defaults": [*RUFF, "--isolated", "--target-version=py39"],
    "mypy": ["mypy", "--strict", "--config-file="],
}


def measure(count=1000):
    """Return how many of `count` random trees fail each kind of check."""
    trees = [with_exchanges(random_tree(seed), seed) for seed in range(count)]
    found = failures(trees, [emit(tree) for tree in trees])
    return {kind: len(failed) for kind, failed in found.items()}


def failures(trees, sources):
    """Return, for each kind of check, the indexes of the modules that fail it."""
    pairs = list(enumerate(zip(trees, sources, strict=True)))
    found = {
        check.__name__: [at for at, pair in pairs if not _passes(check, *pair)]
        for check in (formatting, python_39, behaviour, round_trip)
    }
    with tempfile.TemporaryDirectory() as folder:
        for at, source in enumerate(sources):
            Path(folder, f"character_{at}.py").write_bytes(source.encode())
        for kind, command in TOOLS.items():
            found[kind] = _flagged_by(command, folder)
    return found


def formatting(tree, source):
    return black.format_str(source, mode=black.Mode()) == source


def python_39(tree, source):
    return bool(ast.parse(source.encode(), feature_version=(3, 9)))


def behaviour(tree, source):
    module = {}
    exec(source.encode(), module)
    for answers in every_mix(tree):
        expected = [as_given(rule.statement) for rule in reach(tree, answers.get)]
        with use(FixedAnswers(answers)):
            if module["parse_by_scene"]("Finn: Hello.") != expected:
                return False
    return module["CHARACTER"] == tree.name


def round_trip(tree, source):
    return parse(source.encode()) == tree


def _passes(check, tree, source):
    try:
        return check(tree, source)
    except Exception:
        return False


def _flagged_by(command, folder):
    """Run a tool once over all modules. A warning counts as a failure."""
    run = subprocess.run(
        [sys.executable, "-m", *command, "."],
        cwd=folder,
        env={"MYPYPATH": str(ROOT / "runtime")},
        capture_output=True,
        text=True,
    )
    report = run.stdout + run.stderr
    flagged = sorted({int(at) for at in re.findall(r"character_(\d+)\.py", report)})
    if run.returncode and not flagged:
        raise RuntimeError(report)
    return flagged


def parse_seconds(gates=100):
    """Return the best of five times to parse a module with this many gates."""
    said = Statement("Mara denies it.", Quote("I was counting lifeboats.", "The Storm"))
    gate = Branch(Question("Has someone teased Mara?"), (said,), (said,), (said,))
    sections = (Section("Personality", (gate,) * 10),) * (gates // 10)
    source = emit(Character("Mara", sections)).encode()
    times = []
    for _ in range(5):
        start = time.perf_counter()
        parse(source)
        times.append(time.perf_counter() - start)
    return min(times)


if __name__ == "__main__":
    print(json.dumps(measure(int(sys.argv[1])), indent=2))
    print(f"A module of 100 gates parses in {parse_seconds():.2f} s.")
