"""A character's tree as the page draws it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from storyc.guards import Answer
from storyc.learn.arcs.arcs import Arc
from storyc.review.report.edits import HandEdits, Provenance
from storyc.review.report.machine import Diagram
from storyc.review.report.scenes import LETTERS, Scenes
from storyc.tree import ANSWERS, Block, Branch, Character, Code, Path, Rule


@dataclass(frozen=True)
class Leaf:
    """A rule, and what is known of it."""

    rule: Rule
    origin: Provenance
    fired: int


@dataclass(frozen=True)
class Fork:
    """A guard, and those of its arms that hold something."""

    text: str
    letters: str
    arms: dict[Answer, list[Drawn]]


Drawn = Leaf | Fork | Code


@dataclass(frozen=True)
class Outline:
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


def draw(
    character: Character, edits: HandEdits, scenes: Scenes
) -> list[tuple[str, list[Drawn]]]:
    """Return each section's topic and nodes."""

    def within(topic: str, block: Block, path: Path, fired: int) -> Iterator[Drawn]:
        for node in block:
            if isinstance(node, Code):
                yield node
            elif isinstance(node, Branch):
                yield fork(topic, node, path)
            else:
                rule = Rule(topic, path, node)
                yield Leaf(rule, edits.origin(rule), fired)

    def fork(topic: str, branch: Branch, path: Path) -> Fork:
        letters = scenes.letters(path, branch.guard.text)
        arms = {}
        for answer in filter(branch.arm, ANSWERS):
            below, fired = (*path, (branch.guard, answer)), letters.count(
                LETTERS[answer]
            )
            arms[answer] = list(within(topic, branch.arm(answer), below, fired))
        return Fork(branch.guard.text, letters, arms)

    return [
        (each.topic, list(within(each.topic, each.body, (), len(scenes.pairs))))
        for each in character.guidance
    ]
