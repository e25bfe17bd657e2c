"""The stories of the play test. BENCHMARK_GAMES is a folder of the games' clones."""

import os
from dataclasses import dataclass, field
from pathlib import Path

from tests.benchmarks.stories import BENCHMARK, path_of

GAMES = Path(os.environ.get("BENCHMARK_GAMES", "games"))
_SPACE = GAMES / "wild-space" / "Assets" / "Dialogue"
_KATAWA = GAMES / "KatawaShoujo-RenPy8" / "game"
_WEEK = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday")


@dataclass(frozen=True)
class Dialogue:
    files: list
    leads: str
    narrator: str = ""
    aliases: dict = field(default_factory=dict)

    @property
    def cast(self):
        return self.leads.split(", ")


TUNING = {
    "poppin-party": Dialogue([path_of("poppin-party")], "Kasumi, Arisa, Tae, Rimi"),
    "roselia": Dialogue([path_of("roselia")], "Sayo, Yukina, Lisa, Ako"),
    "somnova": Dialogue(
        [GAMES / "somnova-nanoreno-2018" / "game"], "Roman, Eris, Parker", "Roman"
    ),
}
APART = {
    "afterglow": Dialogue([path_of("afterglow")], "Ran, Moca, Himari, Tomoe"),
    "wild-space": Dialogue(
        [_SPACE / f"DAY{day}.yarn" for day in (1, 2, 3)],
        "Alfie, Purble, Gnarp, Joey",
        aliases={
            "birdName": "Alfie",
            "dogName": "Purble",
            "catName": "Gnarp",
            "opossumName": "Joey",
        },
    ),
    "nanoreno": Dialogue(
        [GAMES / "NaNoRenO2024" / "game" / "script"], "Ophelia, Freya", "Ophelia"
    ),
    "katawa": Dialogue(
        [_KATAWA / f"script-a1-{day}.rpy" for day in _WEEK[:5]],
        "Misha, Rin, Lilly, Kenji",
        aliases={
            "hi": "Hisao",
            "mi": "Misha",
            "shi": "Shizune",
            "rin": "Rin",
            "li": "Lilly",
            "ke": "Kenji",
            "emi": "Emi",
            "ha": "Hanako",
            "nk": "Nurse",
            "mu": "Mutou",
            "yu": "Yuuko",
        },
    ),
    "pygmalion": Dialogue(
        [BENCHMARK.parent / "formats" / "play" / "pygmalion-3825.txt"],
        "Higgins, Liza",
        aliases={
            "HIGGINS": "Higgins",
            "THE NOTE TAKER": "Higgins",
            "LIZA": "Liza",
            "THE FLOWER GIRL": "Liza",
        },
    ),
}
GROUPS = {"tuning": TUNING, "apart": APART}
GROUPS["narrated"] = {
    "atla": Dialogue([path_of("atla")], "Aang, Katara, Sokka, Zuko"),
}
