"""The runtime's import, a vendored copy on Python 3.9, and what a turn costs.

Python 3.9 is `python3.9` on the PATH, or the program that STORYC_PYTHON39 names.
"""

import json
import os
import random
import runpy
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median
from types import SimpleNamespace

from storyc import LocalChecker, read_story
from storyc.module.emit import emit
from storyc.module.lines import lines_path
from storyc.nlp.encoder import Encoder
from storyc.nlp.scene import model_text, read_line
from storyc.vendoring import vendor_runtime
from storyc_runtime import ChatChecker, ServerChecker, guide, no_checker
from storyc_runtime.transport import over_sockets
from tests.benchmarks.stories import storyline
from tests.chat_server import Status, scripted_server
from tests.example import FORMAT_1, SCRIPT
from tests.runtime.modules import by_hand, depth, loaded, saved
from tests.trees import random_tree

RECALLED_FROM = {
    "speech, filled up with narration": ("poppin-party", "roselia", "afterglow", "kon"),
    "narration": ("agot",),
}
IMPORT = """
import time
clock, cpu = time.perf_counter(), time.process_time()
import storyc_runtime
print([1000 * (time.perf_counter() - clock), 1000 * (time.process_time() - cpu)])
"""
PLAY = """
import asyncio, importlib, json, pathlib, sys
from storyc_runtime import Cached, ChatChecker, guide_async
checker = Cached(ChatChecker(sys.argv[1], "scripted"))
said = {}
for path in pathlib.Path().glob("character_*.py"):
    module = importlib.import_module(path.stem)
    turn = guide_async(module, "Tib: Why?", checker=checker, deadline=30, top_k=8)
    said[path.name] = asyncio.run(turn).statements
print(json.dumps([sys.version.split()[0], said]))
"""


def measure():
    return {
        "vendored": vendored(),
        "round trips": round_trips(),
        "a turn": turns(),
        "a turn with no checker": turns_alone(),
        "recall": recall(),
    }


def example_modules():
    paths = sorted(FORMAT_1.glob("character_*.py"))
    return {path.name: SimpleNamespace(**runpy.run_path(str(path))) for path in paths}


def all_yes(request):
    if "questions" in request:
        return Status(200, {"answers": [True] * len(request["questions"])})
    schema = request["response_format"]["json_schema"]["schema"]
    return dict.fromkeys(schema["required"], "yes")


def vendored(runs=15):
    """Import and run a copy in new processes that can see no installed package."""
    old = os.environ.get("STORYC_PYTHON39") or shutil.which("python3.9")
    expected = {
        name: guide(module, "Tib: Why?", checker=lambda *_: True, top_k=8).statements
        for name, module in example_modules().items()
    }
    figures = {} if old else {"3.9": "not measured: set STORYC_PYTHON39"}
    with tempfile.TemporaryDirectory() as game, scripted_server(all_yes) as server:
        shutil.copytree(FORMAT_1, game, dirs_exist_ok=True)
        vendor_runtime(game)

        def run(python, *arguments):
            command = [python, "-S", "-E", *arguments]
            return json.loads(subprocess.check_output(command, cwd=game))

        for python in filter(None, (sys.executable, old)):
            first = [run(python, "-B", "-c", IMPORT) for _ in range(runs)]
            version, said = run(python, "-c", PLAY, server.url)
            later = [run(python, "-c", IMPORT) for _ in range(runs)]
            figures[version] = {
                "import, ms": medians(later),
                "import with no bytecode yet, ms": medians(first),
                "modules": len(expected),
                "guided as here": sum(said[n] == expected[n] for n in expected),
            }
    return figures


def medians(runs):
    clock, cpu = map(median, zip(*runs, strict=True))
    return {"clock": clock, "CPU": cpu}


def round_trips(trees=100):
    """Count the requests that a server gets, against the depth of random trees."""
    counts = []
    with scripted_server(all_yes) as server:

        def to_its_one_path(url, *rest):
            return over_sockets(f"{server.url}/chat/completions", *rest)

        checkers = (
            ServerChecker(server.url, transport=to_its_one_path),
            ChatChecker(server.url, "scripted"),
        )
        for tree in map(random_tree, range(trees)):
            module = loaded(emit(tree))
            levels = depth([node for each in tree.sections for node in each.body])
            for checker in checkers:
                server.requests.clear()
                guidance = guide(module, "Tib: Why?", checker=checker)
                assert guidance.failure is None, guidance.failure
                counts.append((len(server.requests), levels, len(guidance.trace)))
    return {
        "scenes": len(counts),
        "questions": sum(questions for _, _, questions in counts),
        "requests": sum(requests for requests, _, _ in counts),
        "more requests than levels": sum(r > levels for r, levels, _ in counts),
    }


def cpu_ms(work, *arguments, **keywords):
    start = time.process_time()
    result = work(*arguments, **keywords)
    assert not getattr(result, "failure", None), result.failure
    return 1000 * (time.process_time() - start)


def turns(count=60, free_form=10):
    """Add a new line each turn, and time guidance beside encoding that line."""
    rows = list(dict.fromkeys(each.in_scene for each in read_story(SCRIPT).actions))
    checker, encoder = LocalChecker(), Encoder(on_disk=False)
    encoder.encode(["The model loads at the first line."])
    modules = {
        name: (module, count)
        for name, module in example_modules().items()
        if hasattr(module, "check_scene")
    }
    own = by_hand("scene", "return [str(check_scene(scene, 'Is the boat late?'))]")
    modules["one free-form question"] = own, free_form
    figures, start = {}, 0
    for name, (module, length) in modules.items():
        guide(module, "\n".join(rows[start : start + 10]), checker=checker)
        guiding, encoding = [], []
        for end in range(start + 11, start + 11 + length):
            scene, new = "\n".join(rows[end - 10 : end]), rows[end - 1]
            guiding.append(cpu_ms(guide, module, scene, checker=checker, top_k=8))
            encoding.append(cpu_ms(encoder.encode, [model_text(read_line(new))]))
        start += 10 + length
        figures[name] = {
            "guidance, CPU ms": sum(guiding) / length,
            "one line's encoding, CPU ms": sum(encoding) / length,
            "ratio": sum(guiding) / sum(encoding),
        }
    return figures


def turns_alone(count=200):
    """Time whole turns, prompt and recall included, of the example's own modules."""
    rows = [each.in_scene for each in read_story(SCRIPT).actions]
    scenes = ["\n".join(rows[end - 10 : end]) for end in range(10, 10 + count)]

    def turn(module, scene):
        return guide(module, scene, checker=no_checker, to=module.CHARACTER).messages

    figures = {}
    for path in sorted(Path(__file__).parents[2].glob("generated/character_*.py")):
        module = SimpleNamespace(**runpy.run_path(str(path)))
        turn(module, "Tib: Hello?")
        times = sorted(cpu_ms(turn, module, scene) for scene in scenes)
        figures[path.name] = {
            "median, CPU ms": median(times),
            "99th percentile, CPU ms": times[count * 99 // 100],
        }
    return figures


def recall(count=5000, scenes=500):
    """Time turns with a memory of real lines, on scenes from the same stories."""
    figures = {}
    for kind, stories in RECALLED_FROM.items():
        actions = [each for story in stories for each in storyline(story).actions]
        lines = list(dict.fromkeys(each.text for each in actions))[:count]
        assert len(lines) == count
        ends = random.Random(0).sample(range(10, len(actions)), scenes)
        told = ["\n".join(x.in_scene for x in actions[end - 10 : end]) for end in ends]
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "character_odo.py"
            module = saved(path, "def parse_by_scene(scene):\n    return []")
            rows = (json.dumps({"chapter": 1, "says": line}) for line in lines)
            lines_path(path).write_text("\n".join(rows))
            figures[kind] = {"loading, CPU ms": cpu_ms(guide, module, "Tib: Hello.")}
            # A question is searched for more widely than any other line.
            for asked, end in (("as written", ""), ("as questions", "?")):
                times = sorted(cpu_ms(guide, module, scene + end) for scene in told)
                figures[kind][f"a turn, {asked}, CPU ms"] = {
                    "median": median(times),
                    "99th percentile": times[scenes * 99 // 100],
                }
    return figures
