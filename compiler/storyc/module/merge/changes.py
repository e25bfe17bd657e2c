"""What is to be done to a module, and all that is known while that is decided."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field

from storyc.module.literals import read_example
from storyc.module.merge.claims import Claims
from storyc.module.merge.conflicts import Choices, described
from storyc.module.merge.items import Item
from storyc.module.merge.join import Join
from storyc.module.merge.layout import Layout
from storyc.module.merge.match import Matching
from storyc.tree import Answer

Place = tuple[Item, Answer]
"""One arm of one of the module's items."""


@dataclass
class Changes:
    """Changes to the module's items. What they bring in is from the new tree."""

    dropped: set[Item] = field(default_factory=set)
    updated: dict[Item, Item] = field(default_factory=dict)
    """Statements and gates that take new words or a new example."""
    rewritten: dict[Item, Item] = field(default_factory=dict)
    """Functions that are printed afresh. The root stands for `parse_by_scene`."""
    added: dict[Place, dict[Item | None, list[Item]]] = field(default_factory=dict)
    """New items, by the item that they follow."""
    order: dict[Place, list[Item]] = field(default_factory=dict)

    def add(self, place: Place, after: Item | None, new: Item) -> None:
        self.added.setdefault(place, {}).setdefault(after, []).append(new)


@dataclass(frozen=True)
class Merge:
    """One module's merge, under way."""

    matching: Matching
    join: Join | None
    claims: Claims
    choices: Choices
    changes: Changes = field(default_factory=Changes)
    arrived: set[Item] = field(default_factory=set)
    """The new rules that have been given a place."""

    @property
    def layout(self) -> Layout:
        return self.matching.layout

    def own_comments(self, mine: Item) -> list[str]:
        """Return the comments on and in an item, but for the examples we wrote."""
        old = self.matching.edits.back.get(mine)
        examples = {rule.example for rule in old.rules() if rule.example} if old else ()
        comments = self.layout.source.comments(*self.layout.spots[mine].span)
        return [
            text for text in comments.values() if read_example(text) not in examples
        ]

    def yours(self, items: Iterable[Item]) -> list[str]:
        """Say all that the writer would lose with these items."""
        lines = []
        for item in items:
            said = described([item])
            comments = self.own_comments(item)
            lines += said + [c for c in comments if not any(c in x for x in said)]
        return lines
