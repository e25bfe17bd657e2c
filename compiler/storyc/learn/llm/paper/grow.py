"""The recursive grower: propose, validate, then accept, discard, leaf or recurse."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Generic, Protocol, TypeVar

from storyc.clauses import restated
from storyc.guards import Guard
from storyc.tree import Block, Branch, Path, Question, Statement

# The published limits: three nested gates, and no growth from eight pairs or fewer.
DEPTH_LIMIT = 3
FEWEST_PAIRS = 9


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
class Survivor:
    """A candidate that survived validation."""

    statement: Statement | None
    """None if the gate matters but the statement is too weak to keep: recurse only."""
    gate: Question | None = None
    """None if the statement holds all over the site."""


_T = TypeVar("_T")
Proposed = TypeVar("Proposed", covariant=True)
Judged = TypeVar("Judged", contravariant=True)


class Proposer(Protocol[Proposed]):
    """Suggests rules that might hold at a site."""

    def propose(self, site: Site) -> Sequence[Proposed]: ...


class Validator(Protocol[Judged]):
    """Tests suggestions against the character's pairs."""

    def validate(self, site: Site, candidates: Sequence[Judged]) -> Sequence[Survivor]:
        """Return what holds, the best first."""

    def split(self, site: Site, gate: Question) -> tuple[int, ...]:
        """Return the site's rows on which the gate opens."""


@dataclass(frozen=True)
class Grower(Generic[_T]):
    """Grows a character's trees from one proposer and one judge."""

    proposer: Proposer[_T]
    judge: Validator[_T]

    def grow(self, site: Site) -> Block:
        """Grow the tree below one site."""
        if len(site.rows) < FEWEST_PAIRS:
            return ()
        survivors = self.judge.validate(site, self.proposer.propose(site))
        said = site.said | {f.statement.text for f in survivors if f.statement}
        block: Block = _statements(survivors, None)
        for gate in dict.fromkeys(f.gate for f in survivors if f.gate):
            branch = self._branch(replace(site, said=said), gate, survivors)
            said |= _texts((branch,))
            block += (branch,)
        return block

    def _branch(
        self, site: Site, gate: Question, survivors: Sequence[Survivor]
    ) -> Branch:
        leaves = _statements(survivors, gate)
        yes: Block = leaves
        path = (*site.path, (gate, True))
        recurses = any(f.gate == gate and not f.statement for f in survivors)
        if recurses and len(path) < DEPTH_LIMIT:
            rows = self.judge.split(site, gate)
            yes += self.grow(replace(site, rows=rows, path=path))
        return Branch(gate, yes, (), none_arm(gate, leaves))


def _statements(
    survivors: Sequence[Survivor], gate: Question | None
) -> tuple[Statement, ...]:
    return tuple(f.statement for f in survivors if f.statement and f.gate == gate)


def none_arm(gate: Guard, leaves: Sequence[Statement]) -> Block:
    """Return the None arm beside these leaves, which restates only the first."""
    return tuple(restated(((gate, True),), first) for first in leaves[:1])


def _texts(block: Block) -> frozenset[str]:
    texts: set[str] = set()
    for node in block:
        if isinstance(node, Statement):
            texts.add(node.text)
        elif isinstance(node, Branch):
            texts |= _texts(node.yes)
    return frozenset(texts)
