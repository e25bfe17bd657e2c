"""Asking what tells a middling rule's hits from its misses."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from storyc.learn.llm.deciding import FEWEST_HITS, counted
from storyc.learn.llm.evidence import answer, try_lines
from storyc.learn.llm.ledger import Candidate, Fate, Kind, Ledger
from storyc.learn.llm.reading import LONGEST, gate_from, is_sentence
from storyc.learn.llm.script import CharacterScript, Window
from storyc.learn.llm.testing import SCENE_LINES, Judge
from storyc.llm import Chat, render, together
from storyc.llm.schemas import NUMBER, checked, fields, listed, words

MOST_RULES = 6
# With fewer scenes, none could be held back to test the answer on.
FEWEST_SCENES = 8
_MOST_CASES = 6
_HELD_BACK = 3
_TEXT = words(LONGEST)
_REPLY = fields(
    rules=listed(
        fields(n=NUMBER, question=_TEXT, clause=_TEXT, otherwise=_TEXT), MOST_RULES
    )
)


def refined(chat: Chat, judge: Judge, script: CharacterScript, ledger: Ledger) -> None:
    """Add nested rules, and rules for their False arms, each with its test."""
    # Once a reading, so that an unchanged story asks nothing.
    is_due = ledger.refinings < len(ledger.readings)
    studies = _studies(script, ledger) if is_due else ()
    ledger.refinings = len(ledger.readings)
    if not studies:
        return
    shown = [
        (rule.in_words, *([_case(script, at) for at in side] for side in sides))
        for rule, *sides in studies
    ]
    prompt = render(
        "refine_rules", _REPLY, 150 * len(studies), name=script.name, rules=shown
    )
    (reply,) = chat.ask_each([prompt], partial(checked, _REPLY))
    children: list[Candidate] = []
    others: list[Candidate] = []
    cases: list[Window] = []
    places: set[int] = set()
    for row in {row["n"]: row for row in reply["rules"]}.values() if reply else ():
        gate = gate_from(script, row)
        # An old question has been asked of other scenes than these.
        if not (gate and 1 <= row["n"] <= len(studies)) or gate.question in ledger.yes:
            continue
        parent, hits, misses = studies[row["n"] - 1]
        count = counted(script, ledger, parent)
        places.update(count.opened)
        child = parent.model_copy(update={"fate": Fate.REJECTED, "refined": True})
        child.gates, child.studied = [*parent.gates, gate], script.keys_of(
            hits + misses
        )
        children.append(child)
        if is_sentence(row["otherwise"]) and row["otherwise"] != parent.text:
            other = child.untested()
            other.text = row["otherwise"]
            other.gates = [*parent.gates, gate.model_copy(update={"answer": False})]
            children.append(other)
            others.append(other)
            cases.append(count.fired)
    questions = [each.gates[-1].question for each in children]
    together(
        [
            partial(answer, judge, script, ledger, sorted(places), questions),
            partial(try_lines, judge, script, others, cases),
        ]
    )
    for rule, _, _ in studies:
        rule.refined = True
    ledger.candidates += children


def _studies(
    script: CharacterScript, ledger: Ledger
) -> Sequence[tuple[Candidate, list[int], list[int]]]:
    """Return the rules worth refining, with the hits and misses to be shown."""
    counts = [
        (each, counted(script, ledger, each))
        for each in ledger.candidates
        if each.kind is Kind.RULE and each.fate is Fate.HABIT and not each.refined
    ]
    found, room = [], script.room
    for each, count in sorted(counts, key=lambda pair: -len(pair[1].hits)):
        misses = [at for at in count.fired if at not in count.hits]
        hits, misses = (
            [at for n, at in enumerate(side) if n % _HELD_BACK != 1][:_MOST_CASES]
            for side in (count.hits, misses)
        )
        size = SCENE_LINES * script.size(hits + misses)
        enough = len(count.fired) >= FEWEST_SCENES and len(count.hits) >= FEWEST_HITS
        if enough and misses and size <= room:
            found.append((each, hits, misses))
            room -= size
    return found[:MOST_RULES]


def _case(script: CharacterScript, at: int) -> list[str]:
    scene = script.pairs[at].scene[1 - SCENE_LINES :]
    return [*(each.in_scene[:LONGEST] for each in scene), script.line(at)]
