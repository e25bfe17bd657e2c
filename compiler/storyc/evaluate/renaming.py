"""Giving one character's lines and rules to another, so no name gives them away."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from storyc.guards import Question
from storyc.nlp.language import is_function_word, word_list
from storyc.story.storyline import Storyline
from storyc.tree import Branch, Character, Node, Statement, mapped

# Names that do not say who is a man or a woman, since a story's pronouns stay.
_STAND_INS = (
    "Wren Arden Sky Marlo Devi Quin Remy Noor Jules Teal Bryn Kit Lio Oren Pax Sasha "
    "Vesper Indi Ellis Hollis Lark Merit Nico Reese Tam Uri Vale Yael Zev Corin"
)
# Nobody knows a story by someone with fewer lines.
_KNOWN_BY = 10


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


def disguise_for(story: Storyline) -> Callable[[str], str]:
    """Return what gives the cast other names, so that a model cannot know the story."""
    everything = " ".join(action.in_scene for action in story.actions)
    spare = (name for name in _STAND_INS.split() if name not in everything)
    words = dict.fromkeys(
        word.title()
        for name, count in story.cast().items()
        if count >= _KNOWN_BY
        for word in re.findall(r"[^\W\d_]{2,}", name)
        if not is_function_word(word) and word.lower() not in word_list("vague")
    )
    names = dict(zip(words, spare, strict=False))
    names |= {old.upper(): new.upper() for old, new in names.items()}
    # A stammer, as in "T-Tib", changes with the name.
    found = re.compile(rf"(?<!\w)(\w{{1,2}}-)?({'|'.join(names) or '(?!)'})(?!\w)")

    def changed(match: re.Match[str]) -> str:
        new, before = names[match[2]], match[1] or ""
        stammers = before and match[2].startswith(before[:-1])
        return (f"{new[0]}-" if stammers else before) + new

    return partial(found.sub, changed)
