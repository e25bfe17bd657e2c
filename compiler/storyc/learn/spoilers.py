"""Holding general rules back until the story has reached what they speak of.

A spoiler guard is `if not in_chapters(1, k)`, so that a game that gives no chapter
still gets the rule.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from typing import TYPE_CHECKING

from storyc.learn.frontend import Inputs
from storyc.tree import (
    ANSWERS,
    Block,
    Branch,
    InChapters,
    Node,
    Path,
    Rule,
    Section,
    Statement,
)

if TYPE_CHECKING:
    from storyc.learn.keyless.record import TaggedPairs

_QUOTED = re.compile(r"[“\"]([^“”\"]+)[”\"]")
_WORD = re.compile(r"(?P<opens>(?:^|[.!?])\s*)?(?P<word>\w+)")


class FirstAppearances:
    """The chapter in which each person, name and saying of a story first appears."""

    def __init__(self, inputs: Inputs) -> None:
        self.chapters = inputs.story.chapters()
        self._cast = set(inputs.story.cast())
        lines: dict[str, list[str]] = {name: [] for name in self.chapters}
        for action in inputs.story.actions:
            lines[action.chapter] += [*action.performers, action.text]
        self._texts = [(self.chapters[k], "\n".join(x)) for k, x in lines.items()]
        self._found: dict[str, int] = {}

    def of(self, text: str) -> int:
        """Return the first chapter by which all that the text names has appeared."""
        names = [
            found["word"]
            for found in _WORD.finditer(text)
            if found["word"][0].isupper() and found["opens"] is None
        ]
        people = [
            name
            for name in self._cast
            if name in text and re.search(_whole(name), text)
        ]
        patterns = [
            *map(_whole, (*names, *people)),
            *(f"(?i){_whole(words)}" for words in _QUOTED.findall(text)),
        ]
        return max(map(self._first, patterns), default=1)

    def _first(self, pattern: str) -> int:
        if pattern not in self._found:
            search = re.compile(pattern).search
            found = (n for n, text in self._texts if search(text))
            self._found[pattern] = next(found, 1)
        return self._found[pattern]


def with_spoiler_guards(
    sections: tuple[Section, ...], inputs: Inputs
) -> tuple[Section, ...]:
    """Return the sections with each rule held back until it gives nothing away."""
    guards = _SpoilerGuards(inputs)
    return tuple(
        replace(each, body=guards.added(each.body, (), guards.entrance))
        for each in sections
    )


def without_spoiler_guards(sections: tuple[Section, ...]) -> tuple[Section, ...]:
    """Undo `with_spoiler_guards`."""
    return tuple(replace(each, body=_lifted(each.body)) for each in sections)


def as_learned(rule: Rule) -> Rule:
    """Return the rule as it was learned: a trait that is held back is still a trait."""
    steps = (
        (guard, answer)
        for guard, answer in rule.path
        if answer or not (isinstance(guard, InChapters) and guard.first == 1)
    )
    return replace(rule, path=tuple(steps))


def _lifted(block: Block) -> Block:
    nodes: list[Node] = []
    for node in block:
        match node:
            case Branch(InChapters(1, int()), (), hidden, ()) if hidden:
                nodes += _lifted(hidden)
            case Branch(guard):
                nodes.append(Branch(guard, *(_lifted(node.arm(a)) for a in ANSWERS)))
            case _:
                nodes.append(node)
    return tuple(nodes)


class _SpoilerGuards:
    def __init__(self, inputs: Inputs) -> None:
        self._appears = FirstAppearances(inputs)
        self._numbers = [self._appears.chapters[p.action.chapter] for p in inputs.pairs]
        self._record: TaggedPairs | None = None
        if inputs.keyless and inputs.pairs:
            self._record = inputs.keyless.record(inputs.name, inputs.pairs)
        self.entrance = self._appears.of(inputs.name)
        """The chapter before which there is no character to play."""

    def added(
        self, block: Block, path: Path, reached: int, least: Sequence[int] = ()
    ) -> Block:
        """Guard a block that is itself out of reach before the chapter `reached`."""

        def chapter_of(node: Node) -> int:
            return max(self._safe_from(node, path), reached, *least)

        nodes: list[Node] = []
        for chapter, run in groupby(block, chapter_of):
            inner = tuple(self._within(node, path, chapter) for node in run)
            held = Branch(InChapters(1, chapter - 1), no=inner)
            nodes += [held] if chapter > reached else inner
        return tuple(nodes)

    def _within(self, node: Node, path: Path, reached: int) -> Node:
        if not isinstance(node, Branch):
            return node
        yes, no, unknown = ((*path, (node.guard, answer)) for answer in ANSWERS)
        # A None arm restates the True arm's first statement.
        said = [self._safe_from(n, yes) for n in node.yes if isinstance(n, Statement)]
        return Branch(
            node.guard,
            self.added(node.yes, yes, reached),
            self.added(node.no, no, reached),
            self.added(node.unknown, unknown, reached, said[:1]),
        )

    def _safe_from(self, node: Node, path: Path) -> int:
        if isinstance(node, Statement):
            return max(self._appears.of(node.text), self._first_shown(node, path))
        if not isinstance(node, Branch):
            return 1
        below = (
            self._safe_from(each, (*path, (node.guard, answer)))
            for answer in (True, False)
            for each in node.arm(answer)
        )
        return max(self._appears.of(node.guard.text), min(below, default=1))

    def _first_shown(self, statement: Statement, path: Path) -> int:
        from storyc.learn.keyless.behaviour import Behaviour

        evidence, record = statement.evidence, self._record
        if not evidence or any(answer is None for _, answer in path):
            return 1
        known = self._appears.chapters
        shown = [
            known[line.chapter] for line in evidence.lines if line.chapter in known
        ]
        # The sidecar keeps the clearest lines, which need not be the first.
        if record and (does := Behaviour.from_key(evidence.behaviour, record.lexicon)):
            rows = record.shows(does).nonzero()[0]
            shown += [self._numbers[row] for row in rows]
        return min(shown, default=1)


def _whole(words: str) -> str:
    return rf"(?<!\w){re.escape(words)}(?!\w)"
