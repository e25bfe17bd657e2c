"""Which parts of the last compile, the edited module and the new tree are the same.

A statement in the module is a learned one only if it has the same words in the same
place. So a reworded or moved rule reads as a deleted one and a hand-written one, and
both of those are left alone: nothing depends on guessing what became what.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from storyc.module.merge.items import Item
from storyc.module.merge.layout import Layout
from storyc.module.names import CHECK, function_name, variable_name
from storyc.module.syntax import text_of
from storyc.tree import (
    Answer,
    Branch,
    Chance,
    Guard,
    InChapters,
    InState,
    Question,
    Variable,
)

# A section or a question under a wholly new name is known by half of what it holds.
TELLING_SHARE = 0.5

_ASKS = re.compile(rf"\w+\s*=\s*{CHECK}\(")

Score = Callable[[Item, Item], float]


@dataclass
class Pairs:
    """A one-to-one pairing of the items of two trees."""

    forth: dict[Item, Item] = field(default_factory=dict)
    back: dict[Item, Item] = field(default_factory=dict)

    def add(self, left: Item, right: Item) -> None:
        self.forth[left], self.back[right] = right, left

    def within(self, left: Item, right: Item, *scores: Score) -> None:
        """Pair two items, and then their children by each score in turn."""
        self.add(left, right)
        for answer, arm in left.arms.items():
            for score in scores:
                for pair in self.best(arm, right.arms.get(answer, ()), score):
                    self.within(*pair, *scores)

    def best(
        self, lefts: Iterable[Item], rights: Iterable[Item], score: Score
    ) -> Iterator[tuple[Item, Item]]:
        """Yield pairs of one kind that score above zero and are still free."""
        free = [right for right in rights if right not in self.back]
        scored = [
            (points, left, right)
            for left in lefts
            if left not in self.forth
            for right in free
            if _kind(left) == _kind(right) and (points := score(left, right))
        ]
        for _, left, right in sorted(scored, key=lambda each: -each[0]):
            if left not in self.forth and right not in self.back:
                yield left, right


class Matching:
    """The three trees, tied together."""

    def __init__(self, base: Item, layout: Layout, new: Item) -> None:
        self.base, self.layout, self.new = base, layout, new
        self.story = Pairs()
        """From the last compile to the new tree."""
        self.edits = Pairs()
        """From the last compile to the module."""
        self.twins = Pairs()
        """From the module to the new tree."""
        self.moved: set[Item] = set()
        """The module's learned gates that stand somewhere else."""
        self.sealed: dict[Item, list[Item]] = {}
        """Learned gates that were turned into code, and the pieces of that code."""

        self.story.within(base, new, _same_text, _relearned)
        self.edits.within(base, layout.root, self._kept, self._reworded)
        self._find_moved()
        self._find_sealed()
        for old, mine in self.edits.forth.items():
            if old in self.story.forth:
                self.twins.add(mine, self.story.forth[old])
        self._adopt(layout.root)

    def has_given_name(self, old: Item, mine: Item) -> bool:
        """Whether a function or variable is called what storyc would call it."""
        if old.is_machine:
            return True
        if isinstance(old.node, Branch):
            if not isinstance(old.node.guard, Question):
                return False
            name = variable_name(old.node.guard, self.base.text, ())
        else:
            name = function_name(old.text, ())
        return bool(re.fullmatch(rf"{name}(_\d+)?", self.layout.spots[mine].name))

    def strings_in(self, code: Item) -> set[str | None]:
        return set(map(text_of, self.layout.code_in(code))) - {None}

    def _kept(self, old: Item, mine: Item) -> float:
        if not old.is_section:
            return _same_text(old, mine)
        share = _share(old, mine)
        named = (old.text == mine.text) + self.has_given_name(old, mine) / 2
        return named + share if named or share >= TELLING_SHARE else 0

    def _reworded(self, old: Item, mine: Item) -> float:
        """Know a reworded question by its rules, unless they changed sides."""
        before, now = _by_arm(old), _by_arm(mine)
        strays = {text for _, text in now - before}
        if not old.is_gate or any(text in strays for _, text in before - now):
            return 0
        sure = before <= now or self.has_given_name(old, mine)
        return len(before & now) if sure else 0

    def _find_moved(self) -> None:
        gates = [item for item in self.layout.root.walk() if item.is_gate]
        for old in self.base.walk():
            if not old.is_gate or old in self.edits.forth:
                continue
            found = [
                mine
                for mine in gates
                if mine not in self.edits.back
                and (mine.text, _kind(mine)) == (old.text, _kind(old))
                and _by_arm(old) & _by_arm(mine)
            ]
            if len(found) == 1:
                self.moved.add(found[0])
                self.edits.within(old, found[0], self._kept, self._reworded)

    def _find_sealed(self) -> None:
        for old, mine in self.edits.forth.items():
            for answer, arm in mine.arms.items():
                code = [x for x in arm if x.is_code and x not in self.edits.back]
                for gate in old.arms[answer]:
                    if gate.is_gate and gate not in self.edits.forth:
                        texts = {text for item in gate.walk() for text in item.strings}
                        if pieces := [x for x in code if texts & self.strings_in(x)]:
                            self.sealed[gate] = _whole(pieces, arm)

    def _adopt(self, mine: Item) -> None:
        """Pair what the writer wrote with the same thing newly learned."""
        new = self.twins.forth.get(mine)
        for answer, arm in mine.arms.items() if new else ():
            own = [x for x in arm if x not in self.edits.back and self._is_open(x)]
            learned = new.arms[answer] if new else ()
            free = [x for x in learned if self.story.back.get(x) not in self.sealed]
            for pair in self.twins.best(own, free, _same_text):
                self.twins.add(*pair)
        for child in mine.children():
            self._adopt(child)

    def _is_open(self, mine: Item) -> bool:
        return not mine.is_section or bool(self.layout.functions[mine].result)


def _whole(pieces: list[Item], arm: tuple[Item, ...]) -> list[Item]:
    """Keep a question and its `if` together, though one has no learned words left."""
    held = set(pieces)
    for asks, tests in pairwise(arm):
        is_gate = asks.is_code and tests.is_code and _ASKS.match(asks.text)
        if is_gate and tests.text.startswith("if") and held & {asks, tests}:
            held |= {asks, tests}
    return [item for item in arm if item in held]


def _kind(item: Item) -> type:
    return type(item.node.guard if isinstance(item.node, Branch) else item.node)


def _same_text(left: Item, right: Item) -> float:
    if left.text != right.text:
        return 0
    alike = (left.example == right.example) + (left.behaviour == right.behaviour)
    return 1 + alike + _share(left, right)


def _relearned(old: Item, new: Item) -> float:
    """Know a rule by its behaviour, and a question by its label or its rules."""
    if old.is_machine:
        return 1
    if isinstance(old.node, Branch) and isinstance(new.node, Branch):
        if isinstance(old.node.guard, InState):
            return 0
        label = _label(old.node.guard)
        before, now = (
            {(x.when[len(g.when)][1], x.behaviour or x.text) for x in g.rules()}
            for g in (old, new)
        )
        share = len(before & now) / max(len(before | now), 1)
        labelled = bool(label) and label == _label(new.node.guard)
        return labelled + share if labelled or share >= TELLING_SHARE else 0
    # An exchange is reworded line by line, which keeps the comments between them.
    fits = len(old.strings) == len(new.strings)
    return fits and bool(old.behaviour) and old.behaviour == new.behaviour


def _label(guard: Guard) -> str:
    """Return what stays of a guard when its words or numbers change."""
    match guard:
        case Question(label=label) | Chance(name=label) | Variable(label=label):
            return label
        case InChapters(first=first):
            return str(first)
    return ""


def _share(left: Item, right: Item) -> float:
    """Return how much of what is below `left` is also below `right`."""
    before, now = _by_arm(left), _by_arm(right)
    return len(before & now) / len(before) if before else 0


def _by_arm(item: Item) -> set[tuple[Answer, str]]:
    return {
        (answer, inner.text)
        for answer, arm in item.arms.items()
        for child in arm
        for inner in child.walk()
    }
