"""How long `storyc check` takes, and how `--story` judges true and false rules."""

import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from storyc.module.emit import emit
from storyc.module.sidecar import Sidecar, dump_sidecar, sidecar_path
from storyc.review.check import Flaw, check_modules
from storyc.story import read_story
from storyc.tree import Branch, Character, Question, Quote, Section, Statement
from tests.example import FORMAT_1, SCRIPT

RUNS = 7
# Model-labelled, from reading the example. The thresholds were chosen on these...
TUNING = {
    True: [
        *("Odo complains about things.", "Tib is polite.", "Mara never begs."),
        *("Tib never threatens anyone.", "Bess is affectionate."),
        "Quill cites rules and regulations.",
    ],
    False: [
        *("Odo never complains.", "Odo is cheerful and optimistic."),
        *("Tib is rude to people.", "Tib never apologises."),
        *("Mara never gives orders.", "Mara is timid and unsure."),
        *("Bess is cold and unfriendly.", "Quill ignores the rules."),
    ],
}
# ...and not on these.
UNSEEN = {
    True: [
        *("Mara speaks bluntly.", "Mara never gossips.", "Mara rarely jokes."),
        *("Odo is sarcastic.", "Odo expects the worst.", "Odo loves the engine."),
        *("Tib is eager to please.", "Tib never insults anyone.", "Tib likes eels."),
        *("Bess gossips.", "Bess offers people food.", "Quill speaks formally."),
        *(
            "Quill never swears.",
            "Tib is quick to apologise.",
            "Quill speaks at length.",
        ),
    ],
    False: [
        *("Mara rambles on and on.", "Mara never asks anything.", "Mara obeys meekly."),
        *(
            "Odo never insults anyone.",
            "Odo is polite and gentle.",
            "Odo praises Quill.",
        ),
        *("Tib never asks questions.", "Tib is arrogant.", "Tib hates eels."),
        *("Bess never mentions food.", "Bess is shy.", "Quill speaks in slang."),
        *("Quill never mentions money.", "Mara speaks at length."),
        "Tib takes charge and gives orders.",
    ],
}


def hundred_gates(folder):
    def gate(n):
        does = f"Mara tends to mention thing {n}."
        return Branch(
            Question(f"Has the word “thing{n}” just come up?", f"thing {n}"),
            (Statement(does, Quote("I was counting lifeboats.", "The Storm")),),
            unknown=(Statement(f"If the word “thing{n}” has just come up, {does}"),),
        )

    sections = (
        Section(f"Topic {s}", tuple(map(gate, range(s, s + 20))))
        for s in range(0, 100, 20)
    )
    character = Character("Mara", tuple(sections))
    module = folder / "character_mara.py"
    module.write_text(emit(character), encoding="utf-8")
    sidecar = dump_sidecar(Sidecar(character, {}))
    sidecar_path(module).write_text(sidecar, encoding="utf-8")
    return module


def seconds(folder):
    command = [sys.executable, "-m", "storyc", "check", hundred_gates(folder)]
    times = []
    for _ in range(RUNS):
        start = time.perf_counter()
        subprocess.run(command, check=True, capture_output=True)
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def called_contradicted(folder, story, statements):
    paths = [folder / f"character_{n}.py" for n in range(len(statements))]
    for path, text in zip(paths, statements, strict=True):
        character = Character(text.split()[0], (Section("Own", (Statement(text),)),))
        path.write_text(emit(character), encoding="utf-8")
    findings = check_modules(paths, story=story).findings
    assert all(finding.code is Flaw.CONTRADICTED for finding in findings)
    called = [statements[paths.index(finding.path)] for finding in findings]
    return {"rules": len(statements), "called contradicted": called}


def measure():
    story = read_story(SCRIPT)
    with tempfile.TemporaryDirectory() as name:
        figures = {"100 gates, s": seconds(Path(name))}
        for title, rules in (("tuning", TUNING), ("unseen", UNSEEN)):
            for truth, statements in rules.items():
                key = f"{title}, {'true' if truth else 'false'}"
                figures[key] = called_contradicted(Path(name), story, statements)
    report = check_modules(FORMAT_1, story=story)
    figures["compiled rules"] = sum(len(card.scores) for card in report.scorecards)
    figures["findings in them"] = len(report.findings)
    return figures
