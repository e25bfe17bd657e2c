"""A character's tree as the page draws it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from storyc.guards import Answer, Question, Variable
from storyc.learn.arcs.arcs import Arc
from storyc.learn.llm.ledger import Candidate
from storyc.module.sidecar import Sidecar
from storyc.review.report.edits import HandEdits, Provenance
from storyc.review.report.machine import Diagram
from storyc.review.report.rates import Rate, rates_of
from storyc.review.report.recall import Recall
from storyc.review.report.scenes import LETTERS, NOT_REPLAYED, Scenes
from storyc.review.report.wording import condition
from storyc.story.readers.tidy import as_json
from storyc.tree import ANSWERS, Block, Branch, Character, Code, Path, Rule, rules_in


@dataclass(frozen=True)
class Leaf:
    """A rule, and what is known of it."""

    rule: Rule
    origin: Provenance
    rates: list[Rate]
    fired: int
    unknown: int
    """The scenes that may reach it, but were not replayed."""

    @property
    def is_fallback(self) -> bool:
        """Whether it is given only for want of an answer."""
        return bool(self.rule.path) and not self.rule.gated


@dataclass(frozen=True)
class Fork:
    """A question and the arms that hold something, or one arm of any other guard."""

    text: str
    letters: str
    arms: dict[Answer, list[Drawn]]
    is_question: bool


Drawn = Leaf | Fork | Code


@dataclass(frozen=True)
class GameVariable:
    """A variable, and how many rules and lines for recall hang on it."""

    name: str
    default: str
    rules: int
    lines: int


@dataclass(frozen=True)
class CharacterView:
    """All that the panels of one character show."""

    name: str
    file: str
    sections: list[tuple[str, list[Drawn]]]
    edits: HandEdits
    scenes: Scenes
    missing: tuple[str, ...]
    """What the page cannot show for this character, and why."""
    machine: Diagram | None
    arcs: tuple[Arc, ...]
    chapters: dict[str, int]
    """Each chapter's number, by its title. Empty where there is no story."""
    chapter_count: int
    recall: Recall
    variables: list[GameVariable]
    rejected: list[Candidate]

    @property
    def is_edited(self) -> bool:
        """Whether the module, or its lines for recall, were edited by hand."""
        return bool(self.edits.count or self.recall.written or self.recall.deleted)

    @property
    def has_gaps(self) -> bool:
        """Whether some guard was not replayed."""
        return any(NOT_REPLAYED in given.values() for given in self.scenes.answers)


def draw(
    character: Character, edits: HandEdits, scenes: Scenes, sidecar: Sidecar | None
) -> list[tuple[str, list[Drawn]]]:
    """Return each section's topic and nodes."""

    def within(topic: str, block: Block, path: Path, letters: str) -> Iterator[Drawn]:
        fired = letters.count(LETTERS[path[-1][1]]) if path else len(scenes.pairs)
        for node in block:
            if isinstance(node, Code):
                yield node
            elif isinstance(node, Branch):
                yield from forks(topic, node, path)
            else:
                rule = Rule(topic, path, node)
                origin = edits.origin(rule)
                format = sidecar.format if sidecar else 0
                rates = rates_of(origin.compiled, character.name, format)
                yield Leaf(rule, origin, rates, fired, letters.count(NOT_REPLAYED))

    def forks(topic: str, branch: Branch, path: Path) -> list[Fork]:
        guard = branch.guard
        letters = scenes.letters(path, guard.text)
        arms = {
            x: list(within(topic, branch.arm(x), (*path, (guard, x)), letters))
            for x in filter(branch.arm, ANSWERS)
        }
        if isinstance(guard, Question):
            return [Fork(guard.text, letters, arms, True)]
        return [Fork(condition(guard, x), letters, {x: arms[x]}, False) for x in arms]

    return [
        (each.topic, list(within(each.topic, each.body, (), "")))
        for each in character.guidance
    ]


def variables_of(character: Character, recall: Recall) -> list[GameVariable]:
    """Return the game's variables that the module needs."""
    rules = [
        {
            name
            for x, _ in rule.path
            if isinstance(x, Variable)
            for name in x.comparison.names
        }
        for section in character.sections
        for rule in rules_in(section)
    ]
    lines = [
        {n for x in each.when for n in (x.variable, x.other)} for each in recall.lines
    ]
    return [
        GameVariable(
            name,
            as_json(default),
            sum(name in each for each in rules),
            sum(name in each for each in lines),
        )
        for name, default in character.variables
    ]
