"""`python -m tests.benchmarks [NAME...]`: print the figures of docs/figures.md."""

import json
import sys
from importlib import import_module

from tests.benchmarks.stories import BENCHMARK

NAMES = ("tags", "stability", "speed")
NAMES += ("codegen", "merge", "diff", "check")
NAMES += ("checker", "reading")
NAMES += ("runtime", "serving", "profiles", "states", "arcs")
NAMES += ("evaluation", "rivals", "ablations", "scale")

if not BENCHMARK.is_dir():
    sys.exit(f"{BENCHMARK}: no benchmark data. docs/figures.md says what goes there.")
for name in sys.argv[1:] or NAMES:
    text = json.dumps(import_module(f"tests.benchmarks.{name}").measure())
    rounded = json.loads(text, parse_float=lambda number: round(float(number), 3))
    print(json.dumps({name: rounded}, indent=2), flush=True)
