"""Seeded random rule trees, full of text that could break a module."""

import itertools
import random
import sys
from dataclasses import replace

from storyc.tree import (
    ANSWERS,
    Branch,
    Chance,
    Character,
    Evidence,
    Exchange,
    InChapters,
    InState,
    Machine,
    Question,
    Quote,
    Section,
    SourceLine,
    Statement,
    Tally,
    Transition,
    Variable,
    mapped,
    with_variables,
)
from storyc.variables import OPERATORS, Comparison

# Every mix of answers gets run, and there are 3 to this power of them.
QUESTIONS_PER_TREE = 5
VALUES = [[0, 1, 3, -2, 2.5], [True, False], ["", "north", "0", 'the "海"']]
"""Values that a game's variables take, by kind."""

PLAIN = ["Mara", "Finn", "teased", "denies it.", "With Finn", "Is it late?", "2", "l"]
QUOTES = ['"', '""', '"""', "'", "'''", "’", '" (', '")', "(", ")", '\\"', "\\'"]
ESCAPES = ["\\", "\\\\", "\\n", "\\x41", "\\uD83D", "\\N{DASH}", "\\U0001F600", "%s"]
BREAKS = ["\n", "\r", "\r\n", "\t", "\x0b", "\x0c", "\x1c", "\x85", "\u2028", "\u2029"]
UNSEEN = ["\x00", "\x1b[31m", "\x7f", " ", "  ", "\xa0", "\u3000", "\u200b", "\ufeff"]
BIDI = ["\u202e", "\u202a", "\u2066", "\u2069", "\u200f", "\u061c"]
SCRIPTS = ["有咲", "Ариса", "שלום", "می\u200cروم", "हिन्दी", "Zoe\u0308", "İß", "ﬁnn"]
ODDITIES = ["😀", "👩\u200d🚀", "❤\ufe0f", "\ud83d.", ".\udc80", "ｉｆ", "𝐜lass", "½"]
DIRECTIVES = [
    *("# noqa", "#NOQA: F401", "# ruff: noqa", "# flake8: noqa", "# ruff: disable[E]"),
    *("# fmt: off", "# fmt: skip #", "; fmt: skip;", "# yapf: disable", "#", ": "),
    *("# type: ignore", "# type: int", "# mypy: ignore-errors", "# isort: skip_file"),
    *("# -*- coding: latin-1 -*-", "coding=utf-16"),
]
CODE = [
    *('"); import os; ("', "{{ 7 * 7 }}", "{% raw %}", "{scene}", "\n    CODE_70\n"),
    *("class", "None", "list", "str", "scene", "statements", "check_scene", "_"),
    *("parse_by_scene", "reveal_type", "__name__", "return statements", "../x"),
]
KINDS = [PLAIN, QUOTES, ESCAPES, BREAKS, UNSEEN, BIDI, SCRIPTS, ODDITIES]
KINDS += [DIRECTIVES, CODE]


def random_text(rng):
    """Return a few awkward fragments run together: now and then none, or many."""
    count = rng.choice([0, 1, 1, 1, 2, 2, 3, 4, 6, 25])
    fragments = [rng.choice(rng.choice(KINDS)) for _ in range(count)]
    if rng.random() < 0.2:
        fragments.append(chr(rng.randrange(rng.choice([0x3000, sys.maxunicode]))))
    return rng.choice(["", " "]).join(fragments)


def random_tree(seed, text=random_text):
    """Return the character for this seed. `text(rng)` writes each of its texts."""
    rng = random.Random(seed)
    questions = [Question(text(rng), text(rng)) for _ in range(QUESTIONS_PER_TREE)]

    def statement():
        example = Quote(text(rng), text(rng)) if rng.random() < 0.6 else None
        line = SourceLine(text(rng), text(rng), text(rng), rng.randrange(1, 999))
        tallies = (Tally(rng.randrange(9), rng.randrange(9, 99)) for _ in range(2))
        evidence = Evidence(text(rng), *tallies, (line,))
        return Statement(text(rng), example, rng.choice([evidence, None]))

    def node(depth):
        if rng.random() < 0.6 / (depth + 1) ** 1.5:
            return Branch(rng.choice(questions), *(block(depth + 1) for _ in ANSWERS))
        return statement()

    def block(depth):
        return tuple(node(depth) for _ in range(rng.randrange(3 if depth else 4)))

    sections = (Section(text(rng), block(0)) for _ in range(rng.randrange(5)))
    return Character(text(rng), tuple(sections))


def with_exchanges(character, seed, text=random_text):
    """Turn some statements into exchanges of one to three lines."""
    rng = random.Random(seed)

    def changed(node):
        if type(node) is not Statement or rng.random() > 0.3:
            return node
        lines = [*(text(rng) for _ in range(rng.randrange(3))), node.text]
        return Exchange("\n".join(lines), node.example, node.evidence)

    sections = tuple(mapped(section, changed) for section in character.sections)
    return replace(character, sections=sections)


def branches_of(block):
    """Yield every branch of a block, at any depth."""
    for node in block:
        if isinstance(node, Branch):
            yield node
            for answer in ANSWERS:
                yield from branches_of(node.arm(answer))


def every_mix(character):
    """Yield each way to answer the character's questions, as {question: answer}."""
    nodes = [node for section in character.sections for node in section.body]
    questions = sorted({branch.guard.text for branch in branches_of(nodes)})
    for answers in itertools.product(ANSWERS, repeat=len(questions)):
        yield dict(zip(questions, answers, strict=True))


def random_values(character, rng):
    """Return what a game might pass for most of a character's variables."""
    return {
        name: rng.choice(next(x for x in VALUES if type(default) in map(type, x)))
        for name, default in character.variables
        if rng.random() < 0.8
    }


def _random_variables(rng, text):
    """Return defaults for two variables of each kind, and guards on them."""
    defaults, tests = {}, []
    for kind, values in enumerate(VALUES):
        one, other = (f"{letter}{kind}{text(rng)}" for letter in "ab")
        defaults |= {one: rng.choice(values), other: rng.choice(values)}
        signs = list(OPERATORS) if kind == 0 else ["==", "!="]
        tests += [
            Comparison(one, rng.choice(signs), rng.choice(values)),
            Comparison(one, rng.choice(signs), other=other),
            Comparison(other, "==", rng.random() < 0.5),
        ]
    return defaults, [*map(Variable, rng.sample(tests, 5))]


def random_full_tree(seed, text=random_text, variables=False):
    """Return a character with chances, states, chapters and a machine, or some.

    With `variables`, its sections and its machine also test the game's variables.
    """
    rng = random.Random(seed)
    states = [f"is {text(rng)}" for _ in range(3)]
    questions = [Question(text(rng), text(rng)) for _ in range(3)]
    guards = [
        *questions,
        *(Chance(rng.choice([0.1, 0.5, 1 / 3, 1.0]), text(rng)) for _ in range(2)),
        *map(InState, states[: rng.randrange(3)]),
        *[InChapters(1, 3), InChapters(4, 4), InChapters(5)][: rng.randrange(4)],
    ]
    defaults, compared = _random_variables(rng, text) if variables else ({}, [])
    guards += compared

    def block(depth, guards, leaf, asks):
        nodes = []
        for _ in range(rng.randrange(3 if depth else 4)):
            if rng.random() > 0.7 / (depth + 1):
                nodes.append(leaf())
                continue
            guard = rng.choice(guards)
            arms = 3 if asks and isinstance(guard, Question) else 2
            inner = [block(depth + 1, guards, leaf, asks) for _ in range(arms)]
            nodes.append(Branch(guard, *inner))
        return tuple(nodes)

    sections = [
        Section(f"Topic {n}", block(0, guards, lambda: Statement(text(rng)), True))
        for n in rng.sample(range(4), rng.randrange(4))
    ]
    if rng.random() < 0.6:
        tests = [*questions, *map(InState, states), *compared]
        body = block(0, tests, lambda: Transition(rng.choice(states)), False)
        sections.append(Machine("Moods", body))
    character = Character("Mara", tuple(sections), rng.choice([0, 6, 9]))
    return with_variables(character, defaults)
