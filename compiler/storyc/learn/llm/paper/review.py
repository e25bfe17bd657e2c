"""Judging a model's standing rules by the story as it is now."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from storyc.learn.llm.paper.checks import Checks
from storyc.learn.llm.paper.judge import REJECT
from storyc.nlp.statements import Verdict
from storyc.tree import Quote, Rule, SourceLine, Statement

# Enough pairs to see a rule turn, and no more than finding one costs.
REVIEWED = 48
# Standard errors by which a rule must have fallen below the bar.
SURE = 1.28
# A model words one idea anew each time. This share of words in common gives it away.
SAME_WORDS = 0.6


@dataclass(frozen=True)
class ModelReviewer:
    """Keeps a standing rule unless it is clearly contradicted, or its lines go."""

    checks: Checks
    rows: range
    room: int
    """How many statements one place in a tree may hold."""

    def review(self, old: Rule, found: Statement | None) -> Statement | None:
        """Return the rule with its lines where they now are, or None if it must go."""
        actions = (self.checks.pairs[row].action for row in self.rows)
        lines = [a.source for a in actions]
        statement = found or self._recounted(old, lines)
        example = old.statement.example
        if statement and example in {Quote(x.text, x.chapter) for x in lines}:
            return replace(statement, example=example)
        return statement

    def crowds(self, kept: Sequence[Rule], new: Rule) -> bool:
        """Whether the rule's place is full, or a kept rule has nearly its words."""
        beside = [r for r in kept if (r.topic, r.path) == (new.topic, new.path)]
        words = _words(new)
        return len(beside) >= self.room or any(
            len(words & _words(old)) > SAME_WORDS * len(words | _words(old))
            for old in kept
        )

    def _recounted(self, old: Rule, story: Sequence[SourceLine]) -> Statement | None:
        text, evidence = old.statement.text, old.statement.evidence
        seen = self.checks.sample(old.path, text, self.rows, REVIEWED)
        supports = sum(verdict is Verdict.SUPPORTS for verdict in seen.values())
        margin = SURE * math.sqrt(len(seen) * REJECT * (1 - REJECT))
        if supports < len(seen) * REJECT - margin:
            return None
        today = {line.text: line for line in story}
        lines = tuple(
            line if line in story else today[line.text]
            for line in (evidence.lines if evidence else ())
            if line.text in today
        )
        if evidence and lines:
            example = Quote(lines[0].text, lines[0].chapter)
            return Statement(text, example, replace(evidence, lines=lines))
        return self.checks.statement(text, seen, old.path) if supports else None


def _words(rule: Rule) -> set[str]:
    return set(re.findall(r"\w+", rule.statement.text.casefold()))
