"""The recursive grower: propose, validate, then accept, discard, leaf or recurse."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Generic, Protocol, TypeVar

from storyc.clauses import restated
from storyc.tree import Block, Branch, Path, Question, Statement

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


@dataclass(frozen=True)
class Finding:
    """A candidate that survived validation."""

    statement: Statement | None
    """None if the gate matters but the statement is too weak to keep: recurse only."""
    gate: Gate | None = None
    """None if the statement holds all over the site."""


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

    def split(self, site: Site, gate: Gate) -> tuple[int, ...]:
        """Return the site's rows on which the gate opens."""


@dataclass(frozen=True)
class Grower(Generic[Candidate]):
    """Grows a character's trees from one proposer and one judge."""

    proposer: Proposer[Candidate]
    judge: Judge[Candidate]

    def grow(self, site: Site) -> Block:
        """Grow the tree below one site."""
        if len(site.rows) < FEWEST_PAIRS:
            return ()
        findings = self.judge.validate(site, self.proposer.propose(site))
        said = site.said | {f.statement.text for f in findings if f.statement}
        block: Block = _statements(findings, None)
        for gate in dict.fromkeys(f.gate for f in findings if f.gate):
            branch = self._branch(replace(site, said=said), gate, findings)
            said |= _texts((branch,))
            block += (branch,)
        return block

    def _branch(self, site: Site, gate: Gate, findings: Sequence[Finding]) -> Branch:
        leaves = _statements(findings, gate)
        yes: Block = leaves
        path = (*site.path, (gate.question, True))
        recurses = any(f.gate == gate and not f.statement for f in findings)
        if recurses and len(path) < DEPTH_LIMIT:
            rows = self.judge.split(site, gate)
            yes += self.grow(replace(site, rows=rows, path=path))
        return Branch(gate.question, yes, (), none_arm(gate.clause, leaves))


def _statements(
    findings: Sequence[Finding], gate: Gate | None
) -> tuple[Statement, ...]:
    return tuple(f.statement for f in findings if f.statement and f.gate == gate)


def none_arm(clause: str, leaves: Sequence[Statement]) -> Block:
    """Return the None arm beside these leaves, which restates only the first."""
    return tuple(restated(clause, first) for first in leaves[:1])


def _texts(block: Block) -> frozenset[str]:
    texts: set[str] = set()
    for node in block:
        if isinstance(node, Statement):
            texts.add(node.text)
        elif isinstance(node, Branch):
            texts |= _texts(node.yes)
    return frozenset(texts)
