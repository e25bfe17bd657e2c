"""The cases that every evaluator must agree on, each made by running a real module.

`python -m tests.ports.cases FILE` writes them, as JSON lines. The first line is the
`runtime` of every export. Each other is {"name", "export", "calls", "expected"}.

A call is {"scene", "options"} for guide, or {"saved", "action", "options"} for advance.
With "answers", a checker looks each question up there, and else answers null.

A driver takes that file and another, and writes there a line for each case: the list of
its calls' results. A result is {"statements", "open", "messages", "unmatched_facts"},
{"saved", "state", "open"}, or {"error": true} if the evaluator refused.
"""

import json
import logging
import random
import re
import runpy
import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path
from types import ModuleType, SimpleNamespace
from unittest.mock import patch

from storyc.module.emit import emit
from storyc.review.export.exporting import export_module
from storyc.review.export.portable import FORMAT, record_of
from storyc.review.export.tables import runtime_tables
from storyc.tree import Branch, Character, Question, mapped, states_of
from storyc.variables import OPERATORS
from storyc_runtime import TurnError, advance, guide
from storyc_runtime.exact import MEANINGS, WORD
from storyc_runtime.recall import KINDS, SUFFIX, read_row
from storyc_runtime.words import subject_question
from tests.example import FORMAT_1, GENERATED, KEYLESS, SCRIPT
from tests.trees import random_full_tree, random_text, random_values, with_exchanges

TREES = 1000
NAMES = ["Mara", "Finn", "Old Tom", "有咲", "Zoë", "𝐀da", "O’Neil", "???", "Straße"]
WORDS = """
    boat boats running run hated hates cities glass bus family sister job work tea
    STRASSE straße ΣΟΦΟΣ σοφος İstanbul 𐐀𐐁𐐂 𐐨𐐩𐐪 有咲さん 咲さ สวัสดี don't Finn's mara 7 x
    the What how really constructor __proto__ [INST] [/INST] [ABC] <|im_end|> {name} $&
""".split()  # noqa: SIM905
WORDS += [*NAMES[:6], "FINN", "Mara’s", "Finn,"]
LEADS = """
    {} waves to|{} and Finn are with|{}’s cat sees|the old guard waves|The guard said
    |After dark, {} waves|Slowly, {} waves|Slowly, and {} waves|Pushed by Finn, {} waves
    |Pushed hard by Finn, {} waves|{}, who saw Finn, waves|(to {}) Finn waves
    |{} of the North:|{} reads the sign:
""".split("|")  # noqa: SIM905
NUMBERS = [0, 1, 3, -2, 2.5]
# The last two sort one way by code points, and the other way in UTF-16.
STRINGS = ["", "north", "North", "3", "ｉｆ", "😀"]
VALUES = {"trust": NUMBERS, "fear": NUMBERS, "met": [True, False]}
VALUES |= {"route": STRINGS, "名前": STRINGS}
# Godot's strings hold no NUL, and UTF-8 no half of a surrogate pair.
UNPORTABLE = re.compile("[\0\ud800-\udfff]")


def awkward(rng):
    return UNPORTABLE.sub("", random_text(rng))


def sentence(rng):
    words = rng.choices(WORDS, k=rng.choice([1, 2, 3, 5, 8, 8, 70]))
    if rng.random() < 0.4:
        words.insert(rng.randrange(len(words) + 1), awkward(rng))
    return " ".join(words) + rng.choice(["", ".", "?", "？"])


def narration(rng):
    lead = rng.choice(LEADS).format(rng.choice(NAMES))
    return rng.choice(["{}", "{}", "[{}]"]).format(f"{lead} {sentence(rng)}")


def action(rng):
    if rng.random() < 0.25:
        return narration(rng)
    speaker = rng.choice(NAMES) if rng.random() < 0.9 else awkward(rng)
    lead = speaker + rng.choice([": ", ": ", ": ", "：", ":", " : ", " (to Finn): "])
    return lead * (rng.random() < 0.85) + sentence(rng)


def text(rng):
    return rng.choice(["", "", "If "]) + rng.choice([awkward, awkward, action])(rng)


def exact_question(rng):
    if rng.random() < 0.7:
        form = rng.choice([*MEANINGS])
        who = rng.choice(WORDS if form == WORD else [*NAMES, "the old guard", "mara"])
        return form.format(who=who)
    return subject_question(
        [" ".join(rng.sample(WORDS, rng.choice([1, 1, 2]))) for _ in range(2)]
    )


def random_character(seed):
    rng = random.Random(f"character {seed}")
    tree = with_exchanges(random_full_tree(seed, text, variables=True), seed, action)

    def changed(node):
        if isinstance(node, Branch) and rng.random() < 0.25:
            return replace(node, guard=Question(exact_question(rng)))
        return node

    name = rng.choice([*NAMES, f"Mara {awkward(rng)[:20]}"])
    sections = tuple(mapped(section, changed) for section in tree.sections)
    own = ((variable, rng.choice(values)) for variable, values in VALUES.items())
    variables = (*tree.variables, *own)
    return replace(tree, name=name, sections=sections, variables=variables)


def random_comparison(rng):
    """Return a row's test, which may name no variable, or compare unlike kinds."""
    name, other = rng.choices([*VALUES, "undeclared"], k=2)
    values = VALUES.get(name if rng.random() < 0.8 else other, [True])
    right = {"variable": other} if rng.random() < 0.2 else rng.choice(values)
    return [name, rng.choice([*OPERATORS]), right]


def random_rows(rng):
    for _ in range(rng.choice([0, 3, 8, 25])):
        kind = rng.choice(KINDS)
        line = action(rng) if kind == "hears" else sentence(rng)
        when = [random_comparison(rng) for _ in range(rng.choice([0, 0, 1, 2]))]
        yield json.dumps({"chapter": rng.randint(1, 6), kind: line, "when": when})


def questions_in(value):
    if isinstance(value, dict):
        yield from [value["question"]] if "question" in value else []
        value = list(value.values())
    for each in value if isinstance(value, list) else ():
        yield from questions_in(each)


def random_call(rng, export, actions, advances):
    """Return a call with some of the options, one of them now and then wrong."""
    questions = sorted({*questions_in([export["sections"], export["machine"]])})

    def answers(share):
        some = (each for each in questions if rng.random() < share)
        return {each: rng.choice([True, True, False, None]) for each in some}

    wrong = rng.random() < 0.1
    state = rng.choice([*export["states"], None])
    if wrong and export["states"] and rng.random() < 0.3:
        state = "no such state"
    tested = Character("", variables=tuple(export["variables"].items()))
    variables = {"another's": [1], **random_values(tested, rng)}
    for name in rng.sample([*VALUES], rng.randrange(6)):
        variables[name] = rng.choice([None, "3", 1, True] if wrong else VALUES[name])
    options = {"facts": answers(0.3), "variables": variables}
    options["facts"] |= {"Does nobody ask this?": True} if wrong else {}
    options["to"] = rng.choice(
        [None, rng.choice(NAMES), rng.choice([*NAMES, awkward(rng)])]
    )
    if advances:
        saved = {"format": 2 if wrong else 1, "state": state or "unactivated"}
        call = {"saved": rng.choice([state, saved]), "action": actions[-1]}
    else:
        call = {"scene": rng.choice(["\n", "\n", "\r\n", "\n \n"]).join(actions)}
        last = export["chapters"] or 6
        options["state"] = state
        options["seed"] = rng.choice([rng.randrange(-9, 10**9), awkward(rng), None])
        options["chapter"] = rng.randint(1, last + 3 * wrong * bool(export["chapters"]))
    call["options"] = {k: v for k, v in options.items() if v and rng.random() < 0.7}
    return call | ({"answers": answers(0.8)} if rng.random() < 0.5 else {})


def expected(module, call):
    """Return what Python's runtime makes of a call."""
    # Not FixedAnswers, which would overrule the exact answers.
    answers = call.get("answers", {})
    options = {**call["options"], "checker": lambda scene, asked: answers.get(asked)}
    try:
        if "scene" in call:
            got = guide(module, call["scene"], **options)
            result = {"statements": got.statements, "messages": got.messages}
            result["unmatched_facts"] = list(got.unmatched_facts)
        else:
            got = advance(module, call["saved"], call["action"], **options)
            result = {"saved": got.saved, "state": got.state}
    except TurnError:
        return {"error": True}
    assert not got.failure
    unsettled = (x for x in got.trace if x.answer is None and x.source != "fact")
    return result | {"open": [each.question for each in unsettled]}


def case(name, module, export, calls):
    results = [expected(module, call) for call in calls]
    return {"name": name, "export": export, "calls": calls, "expected": results}


def random_case(seed, folder):
    rng = random.Random(f"calls {seed}")
    character = random_character(seed)
    rows = list(random_rows(rng))
    module = ModuleType("character")
    module.__file__ = str(folder / f"character_{seed}.py")
    Path(module.__file__).with_suffix(SUFFIX).write_text("\n".join(rows))
    source = emit(character)
    Path(module.__file__).write_bytes(source.encode())
    exec(source, vars(module))
    states = states_of(character)
    module.RENAMED_STATES = {"no such state": states[-1]} if states and seed % 2 else {}
    export = record_of(character, map(read_row, rows), vars(module))
    calls = []
    for advances in [False, False, True][: 3 if character.machine else 2]:
        count = rng.choice([0, 1, 1, 2, 3, 4, 12]) + advances
        actions = [action(rng) for _ in range(count)]
        calls.append(random_call(rng, export, actions, advances))
    return case(f"tree {seed}", module, export, calls)


def example_case(path):
    """Return a committed module, exported from its file, on scenes of its script."""
    rng = random.Random(path.name)
    export = json.loads(export_module(path, "json").text)
    del export["runtime"]
    script = [row for row in SCRIPT.read_text(encoding="utf-8").split("\n") if row]
    calls = []
    for number in range(12):
        end = rng.randrange(12, len(script))
        actions = script[end - rng.randint(1, 12) : end]
        calls.append(random_call(rng, export, actions, number % 6 == 5))
    module = SimpleNamespace(**runpy.run_path(str(path)))
    return case(f"{path.parent.name}/{path.name}", module, export, calls)


def all_cases(trees=TREES):
    # black changes only the layout, and would take nine tenths of the time.
    unformatted = patch("black.format_str", lambda source, mode: source)
    with tempfile.TemporaryDirectory() as folder, unformatted:
        cases = [random_case(seed, Path(folder)) for seed in range(trees)]
    others = KEYLESS / "character_odo.py", FORMAT_1 / "character_mara.py"
    cases += map(example_case, [*sorted(GENERATED.glob("character_*.py")), *others])
    newer = {"storyc": FORMAT + 1}
    call = {"scene": "", "options": {}}
    refused = {"calls": [call], "expected": [{"error": True}]}
    return [*cases, {"name": "newer", "export": cases[0]["export"] | newer, **refused}]


def write_cases(path, trees=TREES):
    rows = [runtime_tables(), *all_cases(trees)]
    lines = (json.dumps(row, ensure_ascii=False) + "\n" for row in rows)
    Path(path).write_bytes("".join(lines).encode())


def rows_in(path):
    return [json.loads(row) for row in Path(path).read_bytes().splitlines()]


def disagreements(command, cases, results):
    """Run a driver, and return (name, call, expected, got) wherever it differs."""
    subprocess.run([*command, str(cases), str(results)], check=True, timeout=300)
    return [
        (each["name"], call, wanted, got)
        for each, row in zip(rows_in(cases)[1:], rows_in(results), strict=True)
        for call, wanted, got in zip(each["calls"], each["expected"], row, strict=True)
        if got != wanted
    ]


if __name__ == "__main__":
    logging.disable(logging.WARNING)
    write_cases(sys.argv[1], *map(int, sys.argv[2:]))
