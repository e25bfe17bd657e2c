"""Validating a model's candidates: by our tests, or as published."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from storyc.learn.decision_tree.grow import Finding, Gate, Site
from storyc.learn.model.checks import Checks
from storyc.learn.model.propose import Candidate
from storyc.learn.model.settle import ACCEPT, REJECT, Fate, settle
from storyc.learn.significance import discoveries
from storyc.models.statements import Verdict
from storyc.tree import Question

# Of the rules accepted at a node, the share that may be there by chance.
FALSE_DISCOVERIES = 0.1
# The published filter: the largest share of a node's pairs that a gate may pass.
WIDEST_GATE = 0.8


@dataclass(frozen=True)
class _Judge:
    checks: Checks

    def split(self, site: Site, gate: Gate, answer: bool) -> tuple[int, ...]:
        """Return the site's rows on which the gate gets this answer."""
        return tuple(self.checks.reaching(((gate.question, answer),), site.rows))

    def _each(self, site: Site, candidates: Sequence[Candidate]) -> Iterator[Candidate]:
        where = "".join(f", under gate {n + 1}" for n in range(len(site.path))[-1:])
        step = f"Checking {self.checks.name!a} on {site.topic!a}{where}"
        for done, candidate in enumerate(candidates):
            self.checks.progress(step, done, len(candidates))
            yield candidate
            self.checks.progress(step, done + 1, len(candidates))

    def _finding(
        self, candidate: Candidate, fate: Fate, seen: Mapping[int, Verdict]
    ) -> Finding:
        if fate is Fate.TRAIT:
            return Finding(self.checks.statement(candidate.statement, seen, ()))
        question, answer = Question(candidate.question), fate is not Fate.IF_FALSE
        gate = Gate(question, self.checks.clause(question.text))
        if fate is Fate.RECURSE:
            return Finding(None, gate)
        path = ((question, answer),)
        statement = self.checks.statement(candidate.statement, seen, path)
        return Finding(statement, gate, answer)


class ConfirmingJudge(_Judge):
    """Keeps what fresh pairs confirm, with false discoveries controlled."""

    def validate(self, site: Site, candidates: Sequence[Candidate]) -> list[Finding]:
        """Return the candidates that hold, the surest first."""
        order = self.checks.shuffled(site.rows)
        asked = {question.text for question, _ in site.path}
        trials = [
            settle(
                [row for row in order if row not in each.suggested_by],
                partial(self.checks.verdicts, each.statement),
                (
                    None
                    if each.question in asked
                    else partial(self.checks.answers, each.question)
                ),
                FALSE_DISCOVERIES / len(candidates),
            )
            for each in self._each(site, candidates)
        ]
        p = np.array([outcome.p for outcome, _ in trials])
        return [
            self._finding(candidates[index], trials[index][0].fate, trials[index][1])
            for index in discoveries(p, FALSE_DISCOVERIES)
        ]


class PaperJudge(_Judge):
    """Checks every candidate on every pair, against the published thresholds."""

    def validate(self, site: Site, candidates: Sequence[Candidate]) -> list[Finding]:
        """Return the candidates that hold, in the order proposed."""
        findings = []
        for each in self._each(site, candidates):
            verdicts = self.checks.verdicts(each.statement, site.rows)
            seen = dict(zip(site.rows, verdicts, strict=True))
            if (fate := self._fate(each, seen)) is not Fate.DISCARD:
                findings.append(self._finding(each, fate, seen))
        return findings

    def _fate(self, candidate: Candidate, seen: Mapping[int, Verdict]) -> Fate:
        if precision(list(seen.values())) >= ACCEPT:
            return Fate.TRAIT
        rows = self.checks.reaching(((Question(candidate.question), True),), [*seen])
        gated = precision([seen[row] for row in rows])
        if len(rows) > WIDEST_GATE * len(seen) or gated <= REJECT:
            return Fate.DISCARD
        return Fate.IF_TRUE if gated >= ACCEPT else Fate.RECURSE


def precision(verdicts: Sequence[Verdict]) -> float:
    """Return the supports' share of the evidence, and 0 if there is none."""
    supports = verdicts.count(Verdict.SUPPORTS)
    return supports / (supports + verdicts.count(Verdict.CONTRADICTS) or 1)
