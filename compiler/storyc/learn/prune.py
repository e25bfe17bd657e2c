"""Remove from a tree what could never help: dead gates and repeated statements."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

from storyc.tree import (
    ANSWERS,
    Answer,
    Block,
    Branch,
    Character,
    Machine,
    Node,
    Section,
    Statement,
)


def prune(character: Character) -> Character:
    """Return the tree with the same guidance for every scene, and nothing idle."""
    sections: list[Section] = []
    said: set[str] = set()
    for section in character.sections:
        if isinstance(section, Machine):
            sections.append(section)
        elif body := _prune(section.body, said, {}):
            sections.append(replace(section, body=body))
    return replace(character, sections=tuple(sections))


def _prune(block: Block, said: set[str], known: Mapping[str, Answer]) -> Block:
    kept: list[Node] = []
    for node in block:
        if isinstance(node, Statement):
            if node.text not in said:
                said.add(node.text)
                kept.append(node)
        elif not isinstance(node, Branch):
            kept.append(node)
        elif node.guard.text in known:
            kept += _prune(node.arm(known[node.guard.text]), said, known)
        else:
            arms = [
                _prune(node.arm(answer), set(said), {**known, node.guard.text: answer})
                for answer in ANSWERS
            ]
            if any(arms):
                kept.append(Branch(node.guard, *arms))
    return tuple(kept)
