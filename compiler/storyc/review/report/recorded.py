"""What a model answered while it learned a character, as the sidecar keeps it."""

from __future__ import annotations

from pydantic import ValidationError

from storyc.learn.frontend import Inputs
from storyc.learn.llm.deciding import counted
from storyc.learn.llm.ledger import Ledger
from storyc.learn.llm.script import CharacterScript
from storyc.learn.origins import Origin
from storyc.module.sidecar import Sidecar
from storyc.story import Storyline, find_character

Recorded = dict[tuple[int, str], bool]
"""The answer to a question, by the place in the story of the line that follows."""


def ledger_of(sidecar: Sidecar | None) -> Ledger | None:
    """Return the model's ledger, which may be empty, or None if it is broken."""
    try:
        return Ledger.model_validate(
            sidecar.memory.get(Origin.MODEL, {}) if sidecar else {}
        )
    except ValidationError:
        return None


def recorded_answers(ledger: Ledger, name: str, story: Storyline) -> Recorded:
    """Return the answers for those scenes that are still as the model read them."""
    if not ledger.yes:
        return {}
    script = CharacterScript(Inputs(find_character(story, name), story))
    answers: Recorded = {}
    for each in ledger.candidates:
        for depth, gate in enumerate(each.gates if each.cites else ()):
            # Only a yes is kept, and a nested question was asked only below its gates.
            if (yes := ledger.yes.get(gate.question)) is not None:
                above = each.model_copy(update={"gates": each.gates[:depth]})
                for at in counted(script, ledger, above).opened:
                    for copy in story.copies_of(at):
                        answers[copy, gate.question] = script.keys[at] in yes
    return answers
