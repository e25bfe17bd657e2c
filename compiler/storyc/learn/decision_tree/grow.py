"""The recursive grower: propose, validate, then accept, discard, leaf or recurse."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Generic, Protocol, TypeVar

from storyc.tree import Block, Branch, Path, Question, Section, Statement

# The published limits: three nested gates, and no growth from eight pairs or fewer.
DEPTH_LIMIT = 3
FEWEST_PAIRS = 9


@dataclass(frozen=True)
class Gate:
    """A question, and the clause that states it after "If"."""

    question: Question
    clause: str


@dataclass(frozen=True)
class Site:
    """A place in a tree that is being grown."""

    topic: str
    rows: tuple[int, ...]
    """Which of the character's pairs reach this place."""
    path: Path = ()
    said: frozenset[str] = frozenset()
    """Statements that a scene reaching this place may already have been given."""
    otherwise: frozenset[str] = frozenset()
    """In a False arm: the True arm's statements, which may have a second trigger."""


@dataclass(frozen=True)
class Finding:
    """A candidate that survived validation."""

    statement: Statement | None
    """None if the gate matters but the statement is too weak to keep: recurse only."""
    gate: Gate | None = None
    """None if the statement holds all over the site."""
    answer: bool = True


Candidate = TypeVar("Candidate")
Proposed = TypeVar("Proposed", covariant=True)
Judged = TypeVar("Judged", contravariant=True)


class Proposer(Protocol[Proposed]):
    """Suggests rules that might hold at a site."""

    def propose(self, site: Site) -> Sequence[Proposed]: ...


class Judge(Protocol[Judged]):
    """Tests suggestions against the character's pairs."""

    def validate(self, site: Site, candidates: Sequence[Judged]) -> Sequence[Finding]:
        """Return what holds, the best first."""

    def split(self, site: Site, gate: Gate, answer: bool) -> tuple[int, ...]:
        """Return the site's rows on which the gate gets this answer."""


@dataclass(frozen=True)
class Grower(Generic[Candidate]):
    """Grows a character's trees from one proposer and one judge."""

    proposer: Proposer[Candidate]
    judge: Judge[Candidate]
    depth_limit: int = DEPTH_LIMIT
    beneath_rules: bool = True
    """Whether both arms of a rule grow on. As published, a rule is a leaf."""

    def sections(self, topics: Sequence[str], pairs: int) -> tuple[Section, ...]:
        """Grow one tree for each topic, none repeating what an earlier one says."""
        sections: list[Section] = []
        said: frozenset[str] = frozenset()
        for topic in topics:
            body = self.grow(Site(topic, tuple(range(pairs)), said=said))
            sections.append(Section(topic, body))
            said |= _texts(body)
        return tuple(sections)

    def grow(self, site: Site) -> Block:
        """Grow the tree below one site."""
        if len(site.rows) < FEWEST_PAIRS or len(site.path) >= self.depth_limit:
            return ()
        findings = self.judge.validate(site, self.proposer.propose(site))
        said = site.said | {f.statement.text for f in findings if f.statement}
        block: Block = _statements(findings, None, True)
        for gate in dict.fromkeys(f.gate for f in findings if f.gate):
            branch = self._branch(replace(site, said=said), gate, findings)
            said |= _texts((branch,))
            block += (branch,)
        return block

    def _branch(self, site: Site, gate: Gate, findings: Sequence[Finding]) -> Branch:
        def child(answer: bool, otherwise: frozenset[str]) -> Block:
            if len(site.path) + 1 >= self.depth_limit:
                return ()
            rows = self.judge.split(site, gate, answer)
            path = (*site.path, (gate.question, answer))
            said = site.said - otherwise
            return self.grow(Site(site.topic, rows, path, said, otherwise))

        leaves = _statements(findings, gate, True)
        yes: Block = leaves
        no: Block = _statements(findings, gate, False)
        opening = [f for f in findings if f.gate == gate and f.answer]
        if any(self.beneath_rules or not f.statement for f in opening):
            yes += child(True, frozenset())
        if leaves and self.beneath_rules:
            no += child(False, _texts(leaves))
        return Branch(gate.question, yes, no, conditional(gate.clause, leaves))


def _statements(
    findings: Sequence[Finding], gate: Gate | None, answer: bool
) -> tuple[Statement, ...]:
    return tuple(
        finding.statement
        for finding in findings
        if finding.statement and finding.gate == gate and finding.answer is answer
    )


def conditional(clause: str, leaves: Sequence[Statement]) -> Block:
    """Return a None arm: the playing model may judge what the checker could not."""
    return tuple(
        Statement(f"If {clause}, {first.text}", evidence=first.evidence)
        for first in leaves[:1]
    )


def _texts(block: Block) -> frozenset[str]:
    texts: set[str] = set()
    for node in block:
        if isinstance(node, Statement):
            texts.add(node.text)
        elif isinstance(node, Branch):
            texts |= _texts(node.yes + node.no)
    return frozenset(texts)
