"""An arc, and the section of a module that holds it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from storyc.learn.origins import Origin, part_of
from storyc.tree import (
    ANSWERS,
    Block,
    Branch,
    Character,
    Evidence,
    InChapters,
    Quote,
    Section,
    SourceLine,
    Statement,
    Tally,
    Variable,
)
from storyc.variables import Comparison

DIRECTIONS = ("positive", "negative", "flat", "disillusionment", "ambivalent")
_Route = tuple[Comparison, ...]
_TOPIC = re.compile(
    r"Arc of (?P<axis>.+?)(?: towards (?P<target>.+?))?"
    r"(?:: from “(?P<start>.*)” to “(?P<end>.*)”)?"
    rf"(?: \((?P<direction>{'|'.join(DIRECTIONS)})\))?\.?",
    re.DOTALL,
)


@dataclass(frozen=True)
class Phase:
    """Where a character stands in a run of chapters."""

    label: str
    first: int
    last: int | None
    """None for the last phase, which lasts as long as the story does."""
    description: str
    """It says nothing of what comes later."""
    moments: tuple[SourceLine, ...] = ()
    support: Tally = Tally()
    """In how many of the phase's actions it shows, if that was counted."""
    baseline: Tally = Tally()
    """The same, in the whole story."""
    conditions: tuple[Comparison, ...] = ()
    """The route that it lies on. A phase that all routes share has none."""

    def covers(self, chapter: int) -> bool:
        """Whether this chapter lies in the phase."""
        return self.first <= chapter and (self.last is None or chapter <= self.last)


@dataclass(frozen=True)
class Arc:
    """How a character changes along one axis."""

    axis: str
    poles: tuple[str, str]
    """Where the character starts, and where they end."""
    direction: str
    phases: tuple[Phase, ...]
    target: str = ""
    """The other person of a relational arc. An inner arc has none."""

    @property
    def kind(self) -> str:
        """Either "inner" or "relational"."""
        return "relational" if self.target else "inner"

    @property
    def title(self) -> str:
        """The axis, with its target."""
        return f"{self.axis} towards {self.target}" if self.target else self.axis


def plain(text: str) -> str:
    """Take out the signs that part a section's docstring."""
    return text.translate(str.maketrans("", "", "“”:()")).strip(" .")


def as_section(arc: Arc) -> Section:
    """Return the arc as a module holds it: a branch for each phase, under its route."""
    start, end = arc.poles
    phases = [(x.conditions, _as_branch(arc, n)) for n, x in enumerate(arc.phases)]
    return Section(
        f"Arc of {arc.title}: from “{start}” to “{end}” ({arc.direction})",
        _by_route(phases),
        Origin.ARCS,
    )


def arcs_in(character: Character, compiled: Character | None = None) -> tuple[Arc, ...]:
    """Return the arcs of a tree, hand edits included.

    A parsed module has no evidence. Labels and key moments then come from `compiled`,
    the tree in its sidecar.
    """
    learned = [
        (section.topic, (route, branch.guard), statement)
        for section in part_of(compiled or character, Origin.ARCS).sections
        for route, branch in _phases_in(section)
        for statement in _statements_in(branch)
        if statement.evidence
    ]

    def evidence(topic: str, route: _Route, branch: Branch) -> Evidence | None:
        said = _statements_in(branch)
        same_words = (s for _, _, s in learned if s in said)
        place = topic, (route, branch.guard)
        same_place = (s for t, g, s in learned if (t, g) == place)
        return next((s.evidence for s in (*same_place, *same_words)), None)

    arcs = []
    for section in character.guidance:
        named, branches = _TOPIC.fullmatch(section.topic.strip()), _phases_in(section)
        if named and branches:
            phases = tuple(
                _as_phase(route, branch, place, evidence(section.topic, route, branch))
                for place, (route, branch) in enumerate(branches)
            )
            poles = named["start"] or phases[0].label, named["end"] or phases[-1].label
            direction = named["direction"] or "ambivalent"
            arcs.append(
                Arc(named["axis"], poles, direction, phases, named["target"] or "")
            )
    return tuple(arcs)


def _by_route(phases: Sequence[tuple[_Route, Branch]]) -> Block:
    nodes = [branch for route, branch in phases if not route]
    for test in dict.fromkeys(route[0] for route, _ in phases if route):
        inner = [(route[1:], x) for route, x in phases if route[:1] == (test,)]
        nodes.append(Branch(Variable(test), _by_route(inner)))
    return tuple(nodes)


def _as_branch(arc: Arc, place: int) -> Branch:
    phase = arc.phases[place]
    behaviour = f"{Origin.ARCS}:{arc.title.replace(':', '')}:{place + 1}:{phase.label}"
    quotes = (Quote(line.text, line.chapter) for line in phase.moments)
    statement = Statement(
        phase.description,
        next(quotes, None),
        Evidence(behaviour, phase.support, phase.baseline, phase.moments),
    )
    return Branch(InChapters(phase.first, phase.last), (statement,))


def _as_phase(
    route: _Route, branch: Branch, place: int, evidence: Evidence | None
) -> Phase:
    assert isinstance(branch.guard, InChapters)
    return Phase(
        evidence.behaviour.split(":", 3)[-1] if evidence else f"phase {place + 1}",
        branch.guard.first,
        branch.guard.last,
        " ".join(statement.text for statement in _statements_in(branch)),
        evidence.lines if evidence else (),
        evidence.support if evidence else Tally(),
        evidence.baseline if evidence else Tally(),
        route,
    )


def _phases_in(section: Section) -> list[tuple[_Route, Branch]]:
    def within(block: Block, route: _Route) -> Iterator[tuple[int, _Route, Branch]]:
        for node in block:
            if not isinstance(node, Branch):
                continue
            if isinstance(node.guard, InChapters) and _statements_in(node):
                yield node.guard.first, route, node
            for answer in ANSWERS:
                tests: _Route = ()
                if isinstance(node.guard, Variable):
                    test = node.guard.comparison
                    tests = (test if answer else test.negated,)
                yield from within(node.arm(answer), route + tests)

    by_start = sorted(within(section.body, ()), key=lambda each: each[0])
    return [(route, branch) for _, route, branch in by_start]


def _statements_in(branch: Branch) -> list[Statement]:
    return [node for node in branch.yes if isinstance(node, Statement)]
