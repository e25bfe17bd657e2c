"""Rules as a sentence or a model states them, and their place in the tree."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import product

from storyc.clauses import restated_in_turn
from storyc.learn.origins import Origin
from storyc.learn.profile.odds import rounded
from storyc.nlp.language import is_function_word
from storyc.tree import (
    ANSWERS,
    Block,
    Branch,
    Chance,
    Evidence,
    Path,
    Question,
    Quote,
    SourceLine,
    Statement,
    Tally,
    nodes_of,
)

# Enough to say which chance it is, and to fit on the line of its `if`.
_NAME_WORDS = 6

When = tuple[tuple[Question, bool], ...]
"""Questions about the scene, each with the answer that the rule needs."""


@dataclass(frozen=True)
class Draft:
    """One rule."""

    statements: tuple[str, ...]
    """With more than one, one of them is picked by luck."""
    when: When = ()
    chance: float = 1.0
    otherwise: str = ""
    """What is said when the chance does not come up."""

    @property
    def guarded(self) -> bool:
        """Whether it hangs on a question or on luck."""
        return bool(self.when) or self.chance < 1 or len(self.statements) > 1


def source_key(topic: str, sentence: str, occurrence: int) -> str:
    """Return the name that all the rules of one sentence start with in a sidecar."""
    digest = hashlib.sha256(f"{topic}\n{sentence}\n{occurrence}".encode()).hexdigest()
    return f"{Origin.PROFILE}:{digest[:12]}"


def key_of(statement: Statement) -> str:
    """Return the `source_key` of the sentence that a statement came from."""
    return statement.evidence.behaviour.rpartition(":")[0] if statement.evidence else ""


def with_drafts(
    block: Block,
    drafts: Sequence[Draft],
    key: str,
    source: SourceLine,
    elsewhere: Block = (),
    cases: Sequence[Path] = ((),),
) -> Block:
    """Add one sentence's rules to a block. Each question in it is asked once."""
    quote = Quote(source.text, source.chapter)
    number = 0
    for gates, draft in product(cases, drafts):
        guards = (n.guard for n in nodes_of(block + elsewhere) if isinstance(n, Branch))
        taken = {guard.name for guard in guards if isinstance(guard, Chance)}
        asked = draft.when
        for luck, text in _outcomes(draft, taken):
            number += 1
            evidence = Evidence(f"{key}:{number}", Tally(), Tally(), (source,))
            rule = Statement(text, quote, evidence)
            block = _grafted(block, gates + asked + luck, rule)
            for depth, (question, _) in enumerate(asked):
                unsure = (*gates, *asked[:depth], (question, None), *luck)
                block = _grafted(block, unsure, _restated(asked[depth:], rule))
    return block


def _restated(when: When, rule: Statement) -> Statement:
    first = rule.text.split()[0]
    keeps_case = first == "I" or not is_function_word(first)
    return restated_in_turn(when, rule, keeps_case)


def _outcomes(draft: Draft, taken: set[str]) -> Iterator[tuple[Path, str]]:
    def throw(probability: float, statement: str) -> Chance:
        name = _chance_name(statement, taken)
        taken.add(name)
        return Chance(rounded(probability), name)

    luck: Path = ()
    if draft.chance < 1:
        luck = ((throw(draft.chance, draft.statements[0]), True),)
    rest = luck
    for place, text in enumerate(draft.statements[:-1]):
        pick = throw(1 / (len(draft.statements) - place), text)
        yield (*rest, (pick, True)), text
        rest = (*rest, (pick, False))
    yield rest, draft.statements[-1]
    if luck and draft.otherwise:
        yield ((luck[0][0], False),), draft.otherwise


def _chance_name(statement: str, taken: Collection[str]) -> str:
    words = re.findall(r"[\w'’]+", statement)
    words = (words[1:] or words)[:_NAME_WORDS]
    while len(words) > 1 and is_function_word(words[-1]):
        words.pop()
    name = stem = " ".join(words) or "luck"
    number = 1
    while name in taken:
        number += 1
        name = f"{stem} {number}"
    return name


def _grafted(block: Block, path: Path, statement: Statement) -> Block:
    if not path:
        said = any(isinstance(n, Statement) and n.text == statement.text for n in block)
        return block if said else (*block, statement)
    guard, answer = path[0]
    place = next(
        (i for i, n in enumerate(block) if isinstance(n, Branch) and n.guard == guard),
        len(block),
    )
    branch = block[place] if place < len(block) else Branch(guard)
    assert isinstance(branch, Branch)
    arms = [branch.arm(each) for each in ANSWERS]
    arms[ANSWERS.index(answer)] = _grafted(branch.arm(answer), path[1:], statement)
    return (*block[:place], Branch(branch.guard, *arms), *block[place + 1 :])
