"""A character with a chance, states, a machine and an arc, for every tool's tests."""

from types import ModuleType

from storyc.module.emit import emit
from storyc.module.sidecar import Sidecar, dump_sidecar, sidecar_path
from storyc.tree import (
    Branch,
    Chance,
    Character,
    Evidence,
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
)

HIT, REST = "Is there a blow?", "Is there a nap?"
SCRIPT = """# Pier
Tib: Hello.
Mara: Go away.
Tib: Mind the blow!
Mara: Ouch.
# Lock
Tib: Still sore?
Mara: Yes.
Tib: Take a nap.
Mara: Better.
# Sea
Tib: Shall I steer?
Mara: Take the wheel.
"""


def learned(text, behaviour, tally=(0, 0), quote="", chapter="", line=1):
    lines = (SourceLine(quote, chapter, "ferry.txt", line),) if quote else ()
    example = Quote(quote, chapter) if quote else None
    return Statement(text, example, Evidence(behaviour, Tally(*tally), Tally(), lines))


WARY = learned("Mara keeps Tib off.", "arc:trust:1:wary", (3, 4), "Go away.", "Pier", 3)
WARM = learned(
    "Mara trusts Tib.", "arc:trust:2:devoted", (1, 4), "Take the wheel.", "Sea", 12
)
CLAIM = SourceLine("One time in ten she hums.", "", "mara.md", 4)
HUMS = Statement("Mara hums.", None, Evidence("profile:a", Tally(), Tally(), (CLAIM,)))
MARA = Character(
    "Mara",
    (
        Section(
            "Habits",
            (
                Branch(Chance(0.1, "hums"), (HUMS,)),
                Branch(InState("hurt"), (Statement("Mara limps."),)),
            ),
        ),
        Section(
            "Arc of trust: from “wary” to “devoted” (positive)",
            (Branch(InChapters(1, 2), (WARY,)), Branch(InChapters(3), (WARM,))),
        ),
        Machine(
            "Health",
            (
                Branch(
                    InState("hurt"), (Branch(Question(REST), (Transition("well"),)),)
                ),
                Branch(Question(HIT), (Transition("hurt"),)),
            ),
        ),
    ),
    chapters=3,
)


def by_word(scene, question):
    return question.rstrip("?").split()[-1] in scene


def loaded(source):
    module = ModuleType("character")
    exec(source, vars(module))
    return module


def write(folder, tree=MARA):
    path = folder / "character_mara.py"
    path.write_text(emit(tree), "utf-8")
    sidecar = Sidecar(tree, {"stories": ["ferry.txt"]})
    sidecar_path(path).write_text(dump_sidecar(sidecar), "utf-8")
    (folder / "ferry.txt").write_text(SCRIPT, "utf-8")
    return path
