"""Holding rules back until the story, and the player's route, has reached them.

A route's guard is `if variable(...)`. A chapter's is `if not in_chapters(1, k)`, so
that a game that gives no chapter still gets the rule.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from storyc.learn.frontend import Inputs
from storyc.learn.reach import Reach, Reaches, all_of, any_of
from storyc.tree import (
    ANSWERS,
    Block,
    Branch,
    Exchange,
    InChapters,
    Node,
    Path,
    Rule,
    Section,
    Statement,
    Variable,
)
from storyc_runtime.words import subject_of

if TYPE_CHECKING:
    from storyc.learn.keyless.record import TaggedPairs

_Placed = tuple[Reach, Node]


def with_spoiler_guards(
    sections: tuple[Section, ...], inputs: Inputs
) -> tuple[Section, ...]:
    """Return the sections with each rule held back until it gives nothing away.

    What the writer has edited stays under the guards that it had.
    """
    guards = _SpoilerGuards(inputs)
    return tuple(
        replace(each, body=guards.added(each.body, each.topic, (), guards.start))
        for each in sections
    )


def without_spoiler_guards(sections: tuple[Section, ...]) -> tuple[Section, ...]:
    """Undo `with_spoiler_guards`, but for the order."""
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
            case Branch(Variable(), yes, no):
                nodes += _lifted(yes + no)
            case Branch(guard):
                nodes.append(Branch(guard, *(_lifted(node.arm(a)) for a in ANSWERS)))
            case _:
                nodes.append(node)
    return tuple(nodes)


def _grouped(placed: Sequence[_Placed]) -> Block:
    """Return what needs no guard, then one `if` a chapter, then one a route."""
    plain = [(reach.chapter, node) for reach, node in placed if not reach.conditions]
    nodes: list[Node] = []
    for chapter in sorted({chapter for chapter, _ in plain}):
        run = tuple(node for each, node in plain if each == chapter)
        nodes += [Branch(InChapters(1, chapter - 1), no=run)] if chapter > 1 else run
    routed = [each for each in placed if each[0].conditions]
    for first in sorted({reach.conditions[0] for reach, _ in routed}, key=str):
        inner = [
            (replace(reach, conditions=reach.conditions[1:]), node)
            for reach, node in routed
            if reach.conditions[0] == first
        ]
        nodes.append(Branch(Variable(first), _grouped(inner)))
    return tuple(nodes)


def _names_of(node: Node) -> list[str]:
    """Return the ways to know a node again in the next compile."""
    if isinstance(node, Statement):
        behaviour = node.evidence.behaviour if node.evidence else ""
        return [node.text, *[behaviour] * bool(behaviour)]
    return [node.guard.text] if isinstance(node, Branch) else []


def _pins(inputs: Inputs) -> Iterator[tuple[tuple[str, Path, str], Reach]]:
    """Yield each edited node's place, and the guards that stood directly around it."""
    for topic, path, node in inputs.edited:
        asked: Path = ()
        around = Reach()
        for guard, answer in path:
            match guard, answer:
                case InChapters(1, int(last)), False:
                    around = replace(around, chapter=last + 1)
                case Variable(test), _:
                    held = test if answer else test.negated
                    around = replace(around, conditions=(*around.conditions, held))
                case _:
                    asked, around = (*asked, (guard, answer)), Reach()
        yield from (((topic, asked, name), around) for name in _names_of(node))


class _SpoilerGuards:
    def __init__(self, inputs: Inputs) -> None:
        self._reaches, self._pairs = Reaches(inputs.story), inputs.pairs
        self._pins = dict(_pins(inputs))
        self._record: TaggedPairs | None = None
        if inputs.keyless and inputs.pairs:
            self._record = inputs.keyless.record(inputs.name, inputs.pairs)
        self.start = self._reaches.start

    def added(
        self,
        block: Block,
        topic: str,
        path: Path,
        reached: Reach,
        restated: Iterable[Reach] = (),
    ) -> Block:
        """Guard a block that is itself given only where `reached` holds."""
        placed: list[_Placed] = []
        for node in block:
            pins = (self._pins.get((topic, path, name)) for name in _names_of(node))
            reach = next(filter(None, pins), None)
            reach = reach or all_of(self._of(node), *restated).beyond(reached)
            placed.append(
                (reach, self._within(node, topic, path, all_of(reached, reach)))
            )
        return _grouped(placed)

    def _within(self, node: Node, topic: str, path: Path, reached: Reach) -> Node:
        if not isinstance(node, Branch):
            return node
        yes, no, unknown = ((*path, (node.guard, answer)) for answer in ANSWERS)
        # A None arm's statement with no evidence restates the True arm's first.
        said = [self._of(each) for each in node.yes if isinstance(each, Statement)]
        cited = all(isinstance(x, Statement) and x.evidence for x in node.unknown)
        return Branch(
            node.guard,
            self.added(node.yes, topic, yes, reached),
            self.added(node.no, topic, no, reached),
            self.added(
                node.unknown, topic, unknown, reached, [] if cited else said[:1]
            ),
        )

    def _of(self, node: Node) -> Reach:
        if isinstance(node, Statement):
            needs = [any_of(self._shown(node)), self._reaches.of_words(node.text)]
            # Only a fact has no rate to beat, and holds in every line that it counts.
            if (x := node.evidence) and x.support.rate == 1 and not x.baseline.scenes:
                needs.append(self._reaches.of_fact(node.text, x.lines))
            return all_of(*needs)
        if not isinstance(node, Branch):
            return Reach()
        below = any_of(map(self._of, node.yes + node.no))
        # A subject's words only listen, and a fact need not wait for the last of them.
        if subject_of(node.guard.text):
            return below
        return all_of(below, self._reaches.of_words(node.guard.text))

    def _shown(self, statement: Statement) -> Iterator[Reach]:
        from storyc.learn.keyless.behaviour import Behaviour

        evidence, record = statement.evidence, self._record
        if not evidence:
            return
        cued = isinstance(statement, Exchange) and len(statement.lines) > 1
        yield from self._reaches.of_lines(evidence.lines, cued)
        # The sidecar keeps the clearest lines, which need not be the first.
        if record and (does := Behaviour.from_key(evidence.behaviour, record.lexicon)):
            for row in record.shows(does).nonzero()[0]:
                yield self._reaches.of_action(self._pairs[int(row)].index)
