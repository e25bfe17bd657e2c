"""Start Her Up: talk Odo into starting the ferry. Run `python ferry.py`.

character_odo.py decides how Odo takes each line. This file decides what that does.
"""

from __future__ import annotations

import argparse
import os
import re
import sys

import character_odo

from storyc_runtime import Checker, ServerChecker, guide

TURNS = 6
# A player notices a longer wait. A server that has only just started may miss it.
DEADLINE_SECONDS = 5.0
OPENING = f"""\
Lowmarket pier, four minutes past nine. You are the captain. The ferry leaves at
ten past, the engine is cold, and Odo the engineer has his arms folded.
Each thing you say takes a minute, and you have {TURNS}. Ctrl-D gives up.
"""

# A crude checker, so that the game needs no model.
CUES = {
    "Has someone just asked a question?": r"\?|^(what|why|how|where|who)\b",
    "Has someone just said what should be done?": r"\b(should|ought|let's|we could)\b",
    "Has someone just given an order?": (
        r"(^|[,.!] |please )(start|fix|mend|clear|clean|get|go|pull|take|do it)\b"
    ),
}


def by_cues(scene: str, question: str) -> bool | None:
    """Look for telltale words in the newest line. Any other question is left open."""
    if question not in CUES:
        return None
    words = scene.splitlines()[-1].partition(": ")[2]
    return bool(re.search(CUES[question], words, re.IGNORECASE))


class EngineRoom:
    """What the game knows for certain."""

    def __init__(self) -> None:
        self.fault_known = False
        self.mended = False
        self.running = False

    def facts(self) -> dict[str, bool]:
        return {"Are plans being made?": self.mended}

    def reply(self, statements: list[str]) -> str:
        """Act on Odo's guidance, and return what he says."""
        end = "!" if "Odo tends to exclaim." in statements else "."
        # An order also says what should be done, so it is looked for first.
        if "Odo tends to say “Under protest”." in statements:
            return f"Under protest. {self._obey()}{end}"
        if "Odo tends to say no." in statements:
            return f"No. I don't take suggestions, Skipper{end}"
        if "Odo tends to answer with facts and reasons." in statements:
            self.fault_known = True
            if self.mended:
                return f"She's clear. All she lacks is an order{end}"
            return "There's an eel in Beatrice's intake. Nobody's ordered it out."
        return f"We'll all be drowned by Thursday{end}"

    def _obey(self) -> str:
        if self.mended:
            self.running = True
            return "Come on, Beatrice, old girl"
        if self.fault_known:
            self.mended = True
            return "There, one eel. She might start now, if I'm told to"
        return "Hear that? Nothing. Not that anyone asks me why"


def play(checker: Checker) -> None:
    room = EngineRoom()
    lines: list[str] = []
    print(OPENING)
    for _ in range(TURNS):
        lines.append("Mara: " + " ".join(input("> ").split()))
        scene, facts = "\n".join(lines), room.facts()
        guidance = guide(
            character_odo,
            scene,
            checker=checker,
            facts=facts,
            deadline=DEADLINE_SECONDS,
        )
        if guidance.failure:
            guidance = guide(character_odo, scene, checker=by_cues, facts=facts)
        lines.append("Odo: " + room.reply(list(guidance.statements)))
        print(lines[-1])
        if room.running:
            print("\nSomething below coughs, and begins to thump. You leave on time.")
            return
    print("\nTen past nine. The rubbish barge leaves without you.")


def main() -> None:
    parser = argparse.ArgumentParser(description="Talk Odo into starting the ferry.")
    parser.add_argument("--server", metavar="URL", help="where storyc serve listens")
    url = parser.parse_args().server
    token = os.environ.get("STORYC_TOKEN")
    try:
        checker = ServerChecker(url, token=token) if url else by_cues
    except ValueError as error:
        sys.exit(f"--server: {error}")
    try:
        play(checker)
    except (EOFError, KeyboardInterrupt):
        print()


if __name__ == "__main__":
    main()
