"""Validating a model's candidates: as published."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import partial

from storyc.learn.llm.paper.checks import Checks
from storyc.learn.llm.paper.grow import Site, Survivor
from storyc.learn.llm.paper.propose import Proposal
from storyc.llm import together
from storyc.nlp.statements import Verdict
from storyc.tree import Question

# The published thresholds on precision: supports, out of supports and contradictions.
ACCEPT = 0.8
REJECT = 0.5
# The published filter: the largest share of a node's pairs that a gate may pass.
WIDEST_GATE = 0.8


class Decision(Enum):
    """What the grower does with a candidate."""

    DISCARD = auto()
    TRAIT = auto()
    RULE = auto()
    RECURSE = auto()


@dataclass(frozen=True)
class PaperJudge:
    """Checks every candidate on every pair, against the published thresholds."""

    checks: Checks

    def split(self, site: Site, gate: Question) -> tuple[int, ...]:
        """Return the site's rows on which the gate opens."""
        return tuple(self.checks.reaching(((gate, True),), site.rows))

    def _each(self, site: Site, candidates: Sequence[Proposal]) -> Iterator[Proposal]:
        where = "".join(f", under gate {n + 1}" for n in range(len(site.path))[-1:])
        step = f"Checking {self.checks.name!a} on {site.topic!a}{where}"
        for done, candidate in enumerate(candidates):
            self.checks.progress(step, done, len(candidates))
            yield candidate
            self.checks.progress(step, done + 1, len(candidates))

    def _survivor(
        self, candidate: Proposal, fate: Decision, seen: Mapping[int, Verdict]
    ) -> Survivor:
        if fate is Decision.TRAIT:
            return Survivor(self.checks.statement(candidate.statement, seen, ()))
        gate = self.checks.question(candidate.question)
        if fate is Decision.RECURSE:
            return Survivor(None, gate)
        path = ((gate, True),)
        statement = self.checks.statement(candidate.statement, seen, path)
        return Survivor(statement, gate)

    def validate(self, site: Site, candidates: Sequence[Proposal]) -> list[Survivor]:
        """Return the candidates that hold, in the order proposed."""
        survivors = []
        # Asked together first, so that in batch files they share one round.
        ask = self.checks.verdicts
        judged = together(partial(ask, x.statement, site.rows) for x in candidates)
        both = list(zip(candidates, judged, strict=True))
        self.checks.ask(
            (x.question for x, v in both if precision(v) < ACCEPT), site.rows
        )
        for each, verdicts in zip(self._each(site, candidates), judged, strict=True):
            seen = dict(zip(site.rows, verdicts, strict=True))
            if (fate := self._fate(each, seen)) is not Decision.DISCARD:
                survivors.append(self._survivor(each, fate, seen))
        return survivors

    def _fate(self, candidate: Proposal, seen: Mapping[int, Verdict]) -> Decision:
        if precision(list(seen.values())) >= ACCEPT:
            return Decision.TRAIT
        rows = self.checks.reaching(((Question(candidate.question), True),), [*seen])
        gated = precision([seen[row] for row in rows])
        if len(rows) > WIDEST_GATE * len(seen) or gated <= REJECT:
            return Decision.DISCARD
        return Decision.RULE if gated >= ACCEPT else Decision.RECURSE


def precision(verdicts: Sequence[Verdict]) -> float:
    """Return the supports' share of the evidence, and 0 if there is none."""
    supports = verdicts.count(Verdict.SUPPORTS)
    return supports / (supports + verdicts.count(Verdict.CONTRADICTS) or 1)
