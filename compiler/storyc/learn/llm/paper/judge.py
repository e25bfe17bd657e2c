"""Validating a model's candidates: as published."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import partial

from storyc.learn.llm.paper.checks import Checks
from storyc.learn.llm.paper.grow import Finding, Gate, Site
from storyc.learn.llm.paper.propose import Candidate
from storyc.llm import together
from storyc.nlp.statements import Verdict
from storyc.tree import Question

# The published thresholds on precision: supports, out of supports and contradictions.
ACCEPT = 0.8
REJECT = 0.5
# The published filter: the largest share of a node's pairs that a gate may pass.
WIDEST_GATE = 0.8


class Step(Enum):
    """What the grower does with a candidate."""

    DISCARD = auto()
    TRAIT = auto()
    RULE = auto()
    RECURSE = auto()


@dataclass(frozen=True)
class PaperJudge:
    """Checks every candidate on every pair, against the published thresholds."""

    checks: Checks

    def split(self, site: Site, gate: Gate) -> tuple[int, ...]:
        """Return the site's rows on which the gate opens."""
        return tuple(self.checks.reaching(((gate.question, True),), site.rows))

    def _each(self, site: Site, candidates: Sequence[Candidate]) -> Iterator[Candidate]:
        where = "".join(f", under gate {n + 1}" for n in range(len(site.path))[-1:])
        step = f"Checking {self.checks.name!a} on {site.topic!a}{where}"
        for done, candidate in enumerate(candidates):
            self.checks.progress(step, done, len(candidates))
            yield candidate
            self.checks.progress(step, done + 1, len(candidates))

    def _finding(
        self, candidate: Candidate, fate: Step, seen: Mapping[int, Verdict]
    ) -> Finding:
        if fate is Step.TRAIT:
            return Finding(self.checks.statement(candidate.statement, seen, ()))
        question = Question(candidate.question)
        gate = Gate(question, self.checks.clause(question.text))
        if fate is Step.RECURSE:
            return Finding(None, gate)
        path = ((question, True),)
        statement = self.checks.statement(candidate.statement, seen, path)
        return Finding(statement, gate)

    def validate(self, site: Site, candidates: Sequence[Candidate]) -> list[Finding]:
        """Return the candidates that hold, in the order proposed."""
        findings = []
        # Asked together first, so that in batch files they share one round.
        ask = self.checks.verdicts
        together(partial(ask, each.statement, site.rows) for each in candidates)
        for each in self._each(site, candidates):
            verdicts = ask(each.statement, site.rows)
            seen = dict(zip(site.rows, verdicts, strict=True))
            if (fate := self._fate(each, seen)) is not Step.DISCARD:
                findings.append(self._finding(each, fate, seen))
        return findings

    def _fate(self, candidate: Candidate, seen: Mapping[int, Verdict]) -> Step:
        if precision(list(seen.values())) >= ACCEPT:
            return Step.TRAIT
        rows = self.checks.reaching(((Question(candidate.question), True),), [*seen])
        gated = precision([seen[row] for row in rows])
        if len(rows) > WIDEST_GATE * len(seen) or gated <= REJECT:
            return Step.DISCARD
        return Step.RULE if gated >= ACCEPT else Step.RECURSE


def precision(verdicts: Sequence[Verdict]) -> float:
    """Return the supports' share of the evidence, and 0 if there is none."""
    supports = verdicts.count(Verdict.SUPPORTS)
    return supports / (supports + verdicts.count(Verdict.CONTRADICTS) or 1)
