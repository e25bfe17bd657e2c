"""The rule tree: what every front end builds and the one back end prints."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

Answer = bool | None
ANSWERS: tuple[Answer, ...] = (True, False, None)


@dataclass(frozen=True)
class Quote:
    """A line of the story, as a module's comment shows it."""

    text: str
    chapter: str = ""


@dataclass(frozen=True)
class SourceLine:
    """A line of the story, and where it stands in the writer's files."""

    text: str
    chapter: str
    file: str
    line: int


@dataclass(frozen=True)
class Tally:
    """In how many scenes, out of how many, a behaviour was shown."""

    shown: int = 0
    scenes: int = 0

    @property
    def rate(self) -> float:
        return self.shown / self.scenes if self.scenes else 0.0


@dataclass(frozen=True)
class Evidence:
    """Why a statement is believed. It lives in the sidecar, never in the module."""

    behaviour: str
    """The learner's stable name for what the statement says the character does."""
    support: Tally
    """The behaviour in the scenes that reach the statement."""
    baseline: Tally
    """What that beats: all the character's scenes or, for a trait, the cast's."""
    lines: tuple[SourceLine, ...] = ()


@dataclass(frozen=True)
class Statement:
    """One sentence of guidance."""

    text: str
    example: Quote | None = None
    evidence: Evidence | None = field(default=None, compare=False)


@dataclass(frozen=True)
class Question:
    """A guard that a checker answers about the scene."""

    text: str
    label: str = field(default="", compare=False)
    """A few words from which the answer's variable is named."""


@dataclass(frozen=True)
class Branch:
    """A guard, with one block for each of its outcomes."""

    guard: Question
    yes: Block = ()
    no: Block = ()
    unknown: Block = ()

    def arm(self, answer: Answer) -> Block:
        """Return the block that this answer leads to."""
        return self.unknown if answer is None else self.yes if answer else self.no


@dataclass(frozen=True)
class Code:
    """Hand-written Python, kept without being understood."""

    source: str


Node = Statement | Branch | Code
Block = tuple[Node, ...]


@dataclass(frozen=True)
class Section:
    """One topic or relation: one function of the module."""

    topic: str
    body: Block = ()


@dataclass(frozen=True)
class Character:
    """All that is known of how one character behaves."""

    name: str
    sections: tuple[Section, ...] = ()


Path = tuple[tuple[Question, Answer], ...]


@dataclass(frozen=True)
class Rule:
    """A statement, with the answers that lead to it."""

    topic: str
    path: Path
    statement: Statement

    @property
    def gated(self) -> bool:
        """Whether it hangs on known answers. A None arm only restates a rule."""
        return bool(self.path) and all(answer is not None for _, answer in self.path)


def rules_of(character: Character) -> Iterator[Rule]:
    """Yield every statement of the tree, in the module's order."""

    def within(topic: str, block: Block, path: Path) -> Iterator[Rule]:
        for node in block:
            if isinstance(node, Statement):
                yield Rule(topic, path, node)
            elif isinstance(node, Branch):
                for answer in ANSWERS:
                    step = (node.guard, answer)
                    yield from within(topic, node.arm(answer), (*path, step))

    for section in character.sections:
        yield from within(section.topic, section.body, ())


def reach(character: Character, ask: Callable[[str], Answer]) -> list[Rule]:
    """Return the rules reached when `ask` answers each question on the way."""

    def within(topic: str, block: Block, path: Path) -> Iterator[Rule]:
        for node in block:
            if isinstance(node, Statement):
                yield Rule(topic, path, node)
            elif isinstance(node, Branch):
                answer = ask(node.guard.text)
                step = (node.guard, answer)
                yield from within(topic, node.arm(answer), (*path, step))

    return [
        rule
        for section in character.sections
        for rule in within(section.topic, section.body, ())
    ]
