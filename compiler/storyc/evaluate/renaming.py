"""Giving one character's lines and rules to another, so no name gives them away."""

from __future__ import annotations

import re
from dataclasses import replace

from storyc.tree import Branch, Character, Node, Question, Statement, mapped


def swapped(text: str, one: str, other: str) -> str:
    """Return the text with each of two names in the other's place."""
    names = sorted((one, other), key=len, reverse=True)
    either = rf"(?<!\w)(?:{'|'.join(map(re.escape, names))})(?!\w)"
    return re.sub(either, lambda found: other if found[0] == one else one, text)


def nameless(text: str, name: str) -> str:
    """Return the text without the name, which an encoder would hear above all else."""
    return " ".join(
        re.sub(rf"(?<!\w){re.escape(name)}(?:['’]s)?(?!\w)", "", text).split()
    )


def lent(character: Character, name: str) -> Character:
    """Return a tree as if it were this other character's."""

    def given(node: Node) -> Node:
        if isinstance(node, Statement):
            return replace(node, text=swapped(node.text, character.name, name))
        if isinstance(node, Branch) and isinstance(node.guard, Question):
            question = Question(swapped(node.guard.text, character.name, name))
            return replace(node, guard=question)
        return node

    sections = tuple(mapped(each, given) for each in character.sections)
    return replace(character, name=name, sections=sections)
