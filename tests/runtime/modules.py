"""Modules to guide, and a checker that notes how it was asked."""

from types import ModuleType

from storyc.module.emit import emit
from storyc.tree import Branch, Character, Question, Section, Statement
from storyc_runtime import FixedAnswers

SCENE = "Finn: Were you worried, captain?"


def loaded(source):
    module = ModuleType("character")
    exec(source, vars(module))
    return module


def saved(path, source):
    """Return a module that has a file, so that what lies beside it is found."""
    path.write_text(source, encoding="utf-8")
    module = loaded(source)
    module.__file__ = str(path)
    return module


def by_hand(parameters, *lines):
    head = f"from storyc_runtime import *\ndef parse_by_scene({parameters}):"
    return loaded("\n    ".join([head, *lines]))


def gate(word, *inner):
    return Branch(
        Question(f"{word}?"),
        (Statement(f"{word}."), *inner),
        (),
        (Statement(f"If {word}, so."),),
    )


def depth(block):
    gates = [node for node in block if hasattr(node, "guard")]
    arms = [arm for gate in gates for arm in (gate.yes, gate.no, gate.unknown)]
    return max((1 + depth(arm) for arm in arms), default=0)


RULES = (gate("Teased", gate("Finn")), gate("Storm"), Statement("Leads."))
MARA = loaded(emit(Character("Mara", (Section("Ways", RULES),))))


class Batches(FixedAnswers):
    def __init__(self, mapping=None, default=True):
        super().__init__(mapping or {}, default)
        self.asked = []

    def batch(self, scene, questions):
        self.asked.append(questions)
        return [self(scene, question) for question in questions]
