"""`diff` against an oracle that runs both modules, and its speed."""

import ast
import itertools
import random
import subprocess
import sys
import tempfile
import time
import warnings
from collections import Counter
from inspect import signature
from pathlib import Path

from storyc.errors import StorycError
from storyc.module.emit import emit
from storyc.module.read import module_from
from storyc.review.diff.modules import compare_versions
from storyc.review.diff.version import version_of
from storyc.tree import ANSWERS, Branch, Character, Question, Quote, Section, Statement
from storyc_runtime import FixedAnswers, use
from tests.review.diff_mutations import MUTATIONS, RESPELLINGS, add_code
from tests.trees import random_text, random_tree, with_exchanges

EDITS_A_MODULE = 10


def measure(count=10_000):
    """Return the verdicts on `count` edits, and the command's time."""
    return {**tally(verdicts(count)), **speed()}


def tally(cases):
    """Count the cases in which diff and the oracle agree, and those where not."""
    counts = Counter()
    for case in cases:
        group = "with_code" if case["code"] else "rules_only"
        counts[group, case["diff"], case["oracle"]] += 1
    return {
        group: {
            "both_changed": counts[group, "changed", "changed"],
            "both_same": counts[group, "same", "same"],
            "missed": counts[group, "same", "changed"],
            "changed_but_ran_alike": counts[group, "changed", "same"],
            "refused": sum(counts[group, "refused", o] for o in ("same", "changed")),
        }
        for group in ("rules_only", "with_code")
    }


def verdicts(count, mutations=MUTATIONS + RESPELLINGS):
    """Yield what diff and the oracle say of each of `count` seeded edits."""
    for seed in range(count // EDITS_A_MODULE):
        rng = random.Random(seed)
        # Awkward text in one module of four; in the rest, text that often repeats.
        text = random_text if seed % 4 == 0 else lambda rng: rng.choice("abcd")
        trees = (random_tree(f"{seed} {turn}", text) for turn in itertools.count())
        tree = next(tree for tree in trees if tree.sections)
        python = ast.parse(emit(with_exchanges(tree, seed, text)))
        for _ in range(rng.choice([0, 0, 1, 2, 3])):
            add_code(python, rng)
        old = _source(python)
        before, ran = version_of(module_from(old, "old")), {}
        for _ in range(EDITS_A_MODULE):
            python = ast.parse(old)
            applied = rng.choices(mutations, k=rng.choice([1, 1, 2]))
            for mutate in applied:
                mutate(python, rng)
            new = _source(python)
            try:
                after = version_of(module_from(new, "new"))
                said = compare_versions(before, after).status
            except StorycError:
                after, said = before, "refused"
            yield {
                "diff": said,
                "oracle": "same" if run_alike(old, new, ran) else "changed",
                "code": any(v.syntax is not None for v in (before, after)),
                "edits": [mutate.__name__ for mutate in applied],
                "old": old,
                "new": new,
            }


def _source(python):
    return ast.unparse(ast.fix_missing_locations(python)).encode()


def run_alike(old, new, remembered):
    """Whether two modules give the same list, or error, under every mix of answers."""
    questions = sorted(_questions(old) | _questions(new))
    modules = [_loaded(source) for source in (old, new)]
    for answers in itertools.product(ANSWERS, repeat=len(questions)):
        mix = tuple(zip(questions, answers, strict=True))
        with use(FixedAnswers(dict(mix))):
            if mix not in remembered:
                remembered[mix] = _outcome(modules[0])
            if remembered[mix] != _outcome(modules[1]):
                return False
    return True


def _questions(source):
    calls = (node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Call))
    asking = (call for call in calls if ast.unparse(call.func) != "exchange")
    last = (call.args[1] for call in asking if len(call.args) == 2)
    return {each.value for each in last if isinstance(each, ast.Constant)}


def _loaded(source):
    with warnings.catch_warnings(action="ignore"):
        try:
            return compile(source, "module", "exec")
        except SyntaxError:
            return "raise SyntaxError"


def _outcome(code):
    module = {}
    try:
        exec(code, module)
        parse = module["parse_by_scene"]
        # A game may pass the scene by name.
        first = next(iter(signature(parse).parameters), None)
        return module["CHARACTER"], first, parse("Finn: Hello.")
    except Exception as error:
        return type(error)


def large_module(gates, reworded=None):
    """Return a module of distinct gates, as the learner would write them."""

    def gate(number):
        clause = f"someone has just named Finn{number}"
        text = f"Mara {'denies' if number == reworded else 'admits'} thing {number}."
        said = Statement(text, Quote("I was counting lifeboats.", "The Storm"))
        other = Statement(f"Mara waits for thing {number}.")
        question = Question(f"Has someone just named Finn{number}?")
        return Branch(question, (said,), (other,), (Statement(f"If {clause}, {text}"),))

    sections = (
        Section(f"Topic {start}", tuple(map(gate, range(start, start + 10))))
        for start in range(0, gates, 10)
    )
    return emit(Character("Mara", tuple(sections)))


def speed(runs=7):
    """Time the whole command, from a new process, on two modules of 100 gates."""
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, name) for name in ("old.py", "new.py")]
        for path, reworded in zip(paths, (None, 50), strict=True):
            path.write_text(large_module(100, reworded), encoding="utf-8")
        times = []
        for _ in range(runs):
            start = time.perf_counter()
            command = [sys.executable, "-m", "storyc", "diff", *paths]
            assert b"denies" in subprocess.run(command, capture_output=True).stdout
            times.append(time.perf_counter() - start)
    return {"seconds_100_gates": sorted(times)[runs // 2]}
