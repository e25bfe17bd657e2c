"""The parts of a tree, each with an identity and its place, so they can be paired."""

from __future__ import annotations

from collections.abc import Container, Iterator, Mapping
from dataclasses import dataclass, field, replace

from storyc.module.sidecar import Conditions
from storyc.tree import (
    ANSWERS,
    Answer,
    Block,
    Branch,
    Character,
    Code,
    Exchange,
    Machine,
    Node,
    Quote,
    Section,
    Statement,
)

BODY = True
"""The one arm of a character or a section."""


@dataclass(frozen=True, eq=False)
class Item:
    """A character, section, gate, statement or piece of code, where it stands."""

    node: Character | Section | Node
    topic: str = ""
    when: Conditions = ()
    arms: Mapping[Answer, tuple[Item, ...]] = field(default_factory=dict)
    restates: Item | None = None
    """For a rule in a None arm: the True arm's rule with the same behaviour."""

    @property
    def text(self) -> str:
        match self.node:
            case Statement(text=text) | Code(source=text) | Section(topic=text):
                return text
            case Branch(guard=guard):
                return guard.text
        return self.node.name

    @property
    def strings(self) -> list[str]:
        """The text as a module's literals hold it."""
        return self.node.lines if isinstance(self.node, Exchange) else [self.text]

    @property
    def behaviour(self) -> str:
        evidence = self.node.evidence if isinstance(self.node, Statement) else None
        return evidence.behaviour if evidence else ""

    @property
    def example(self) -> Quote | None:
        return self.node.example if isinstance(self.node, Statement) else None

    @property
    def is_rule(self) -> bool:
        return isinstance(self.node, Statement | Code)

    @property
    def is_code(self) -> bool:
        return isinstance(self.node, Code)

    @property
    def is_gate(self) -> bool:
        return isinstance(self.node, Branch)

    @property
    def is_section(self) -> bool:
        return isinstance(self.node, Section)

    @property
    def is_machine(self) -> bool:
        return isinstance(self.node, Machine)

    def children(self) -> Iterator[Item]:
        for arm in self.arms.values():
            yield from arm

    def walk(self) -> Iterator[Item]:
        """Yield this item and all below it, in the module's order."""
        yield self
        for child in self.children():
            yield from child.walk()

    def rules(self) -> list[Item]:
        return [item for item in self.walk() if item.is_rule]


def outline(character: Character) -> Item:
    """Return the items of a learned tree."""

    def items(block: Block, topic: str, when: Conditions) -> tuple[Item, ...]:
        return tuple(item(node, topic, when) for node in block)

    def item(node: Node, topic: str, when: Conditions) -> Item:
        if not isinstance(node, Branch):
            return Item(node, topic, when)
        arms = {
            answer: items(node.arm(answer), topic, (*when, (node.guard.text, answer)))
            for answer in ANSWERS
        }
        stated = {rule.behaviour: rule for rule in arms[True] if rule.behaviour}
        arms[None] = tuple(
            replace(each, restates=stated.get(each.behaviour)) for each in arms[None]
        )
        return Item(node, topic, when, arms)

    sections = tuple(
        Item(each, each.topic, (), {BODY: items(each.body, each.topic, ())})
        for each in character.sections
    )
    return Item(character, arms={BODY: sections})


def only(item: Item, kept: Container[Item]) -> Item:
    """Return the item with nothing below it but what is in `kept`."""
    arms = {
        answer: tuple(only(child, kept) for child in arm if child in kept)
        for answer, arm in item.arms.items()
    }
    nodes = {answer: tuple(child.node for child in arm) for answer, arm in arms.items()}
    blocks = {
        answer: tuple(n for n in arm if not isinstance(n, Character | Section))
        for answer, arm in nodes.items()
    }
    node = item.node
    if isinstance(node, Branch):
        node = Branch(node.guard, *(blocks[answer] for answer in ANSWERS))
    elif isinstance(node, Section):
        node = replace(node, body=blocks[BODY])
    elif isinstance(node, Character):
        sections = tuple(n for n in nodes[BODY] if isinstance(n, Section))
        node = replace(node, sections=sections)
    return replace(item, node=node, arms=arms)
