"""A small story, modules with arcs in it, and probes written by hand."""

import json

from storyc.learn.arcs.arcs import Arc, Phase, as_section
from storyc.module.emit import emit
from storyc.module.sidecar import Sidecar, dump_sidecar, sidecar_path
from storyc.tree import Character, SourceLine

# What Ilse says in each chapter, and a word that only that chapter has.
LINES = {
    1: ("Nobody rows my skiff but me.", "herring"),
    2: ("Take your hands off the lantern.", "lantern"),
    3: ("I will carry the anchor alone.", "anchor"),
    4: ("Bram, hold the tiller. I cannot do this by myself.", "tiller"),
    5: ("Show me how you mend a trawl.", "trawl"),
    6: ("Half of the orchard is yours.", "orchard"),
}
EARLY = "Ilse refuses all help, and takes an offer as an insult."
LATE = "Ilse asks for help openly, and is glad of it."
SCENARIO = "A cart of salt is stuck in the mud, and a neighbour offers to push."
QUESTION = "What do you do?"


def moments(*chapters):
    return tuple(SourceLine(LINES[n][0], f"Chapter {n}", "", 0) for n in chapters)


PRIDE = Arc(
    "surrendering pride",
    ("self-reliant", "interdependent"),
    "positive",
    (
        Phase("guarded", 1, 3, EARLY, moments(1, 3)),
        Phase("leaning", 4, None, LATE, moments(4, 6)),
    ),
)
NERVE = Arc(
    "nerve",
    ("timid", "bold"),
    "positive",
    (
        Phase("meek", 1, 4, "Bram backs down at once."),
        Phase("firm", 5, None, "Bram stands his ground."),
    ),
    target="Ilse",
)


def write_story(path, chapters=6, padding=0):
    with path.open("w", encoding="utf-8") as file:
        for number, (line, word) in list(LINES.items())[:chapters]:
            file.write(f"# Chapter {number}\nBram: May I help with the {word}?\n")
            for each in range(padding):
                file.write(f"Bram: Look, there go {each} gulls over the {word}.\n")
            file.write(f"Ilse: {line}\nBram: As you like.\n")
    return path


def write_module(folder, name, *arcs):
    character = Character(name, tuple(map(as_section, arcs)), chapters=6)
    module = folder / f"character_{name.lower()}.py"
    module.write_text(emit(character), encoding="utf-8")
    sidecar_path(module).write_text(dump_sidecar(Sidecar(character, {})), "utf-8")
    return module


def probe(kind="in-world", scenario=SCENARIO, **late):
    references = [
        {
            "phase": "guarded",
            "description": EARLY,
            "chapter": 2,
            "thought": "He thinks I am weak. I will owe nobody.",
            "action": "Ilse waves him off and pushes alone.",
            "speech": "Mind your own cart.",
        },
        {
            "phase": "leaning",
            "description": LATE,
            "chapter": 5,
            "thought": "Two backs are better than one, and he means it kindly.",
            "action": "Ilse makes room for him at the wheel.",
            "speech": "On three, and thank you.",
            **late,
        },
    ]
    return {
        "kind": kind,
        "axis": PRIDE.axis,
        "scenario": scenario,
        "question": QUESTION,
        "references": references,
    }


def write_probes(path, *probes):
    document = {"format": 1, "character": "Ilse", "title": "Salt", "probes": probes}
    path.write_text(json.dumps(document, indent=2), encoding="utf-8")
    return path
