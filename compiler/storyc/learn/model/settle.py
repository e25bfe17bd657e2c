"""Testing one candidate on as few pairs as will settle it."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from scipy.stats import binom

from storyc.learn.significance import excess_p
from storyc.models.statements import Verdict
from storyc.tree import Answer

# The published thresholds on precision: supports, out of supports and contradictions.
ACCEPT = 0.8
REJECT = 0.5
# Fewer supporting lines than this are an incident, not a habit.
FEWEST_SUPPORTS = 5
# A trait is given in every scene, so it must show in this share of the lines.
LEAST_RATE = 0.1
# A gate must raise the precision by this much to be worth a check in the game.
LEAST_GAIN = 0.1
# Standard errors between an estimate and a threshold that settle which side it is on.
SURE = 1.28
# Pairs checked between looks: enough to keep concurrent requests busy.
STEP = 8

Verdicts = Callable[[Sequence[int]], Sequence[Verdict]]
Answers = Callable[[Sequence[int]], Sequence[Answer]]


class Fate(Enum):
    """What becomes of a candidate."""

    DISCARD = auto()
    TRAIT = auto()
    IF_TRUE = auto()
    IF_FALSE = auto()
    RECURSE = auto()


@dataclass(frozen=True)
class Outcome:
    """A candidate's fate, and how likely chance is to give evidence as good."""

    fate: Fate
    p: float = 1.0


def above(count: int, among: int, line: float, errors: float) -> bool | None:
    """Say whether a share reaches the line, or None if its Wilson bounds span it."""
    if not among:
        return None if errors else False
    gap = round(count - among * line, 9)
    margin = errors * math.sqrt(among * line * max(0.0, 1 - line))
    return True if gap >= margin else False if gap < -margin else None


def settle(
    rows: Sequence[int],
    verdicts: Verdicts,
    answers: Answers | None,
    sure_p: float,
    step: int = STEP,
) -> tuple[Outcome, dict[int, Verdict]]:
    """Check rows in the order given until the rest are unlikely to change the fate.

    Nothing is accepted early unless its p is at most `sure_p`. The gate is asked only
    if the statement fails without it, and only where the action is evidence.
    """
    seen: dict[int, Verdict] = {}
    for start in range(0, len(rows), step):
        batch = rows[start : start + step]
        seen.update(zip(batch, verdicts(batch), strict=True))
        # The bounds close on the counts themselves as the rows run out.
        errors = SURE * math.sqrt(1 - len(seen) / len(rows))
        outcome = _outcome(seen, len(rows), answers, errors)
        if outcome and (
            outcome.fate is Fate.DISCARD or outcome.p <= sure_p or not errors
        ):
            return outcome, seen
    return Outcome(Fate.DISCARD), seen


def _outcome(
    seen: Mapping[int, Verdict], total: int, answers: Answers | None, errors: float
) -> Outcome | None:
    evidence = [row for row in seen if seen[row] is not Verdict.UNRELATED]
    supports = sum(seen[row] is Verdict.SUPPORTS for row in evidence)
    least = max(LEAST_RATE, FEWEST_SUPPORTS / total)
    common = above(supports, len(seen), least, errors)
    if common is False:
        return Outcome(Fate.DISCARD)
    precise = above(supports, len(evidence), ACCEPT, errors)
    if precise is False and answers is None:
        return Outcome(Fate.DISCARD)
    if precise is False and answers:
        gated = [
            (answer, seen[row] is Verdict.SUPPORTS)
            for row, answer in zip(evidence, answers(evidence), strict=True)
        ]
        outcome = _gated(gated, errors)
        return outcome if common or outcome == Outcome(Fate.DISCARD) else None
    if precise and common and supports >= FEWEST_SUPPORTS:
        return Outcome(Fate.TRAIT, float(binom.sf(supports - 1, len(evidence), REJECT)))
    return None


def _gated(evidence: Sequence[tuple[Answer, bool]], errors: float) -> Outcome | None:
    """Decide on a gate, from its answer and the support at each piece of evidence."""
    everywhere = sum(support for _, support in evidence)
    gain = everywhere / len(evidence) + LEAST_GAIN
    unsettled = False
    for answer, leaf, floor in (
        (True, Fate.IF_TRUE, REJECT),
        (False, Fate.IF_FALSE, ACCEPT),
    ):
        arm = [support for given, support in evidence if given is answer]
        useful = above(sum(arm), len(arm), max(gain, floor), errors)
        precise = above(sum(arm), len(arm), ACCEPT, errors)
        if useful and precise is not None and sum(arm) >= FEWEST_SUPPORTS:
            # Both arms had their chance, so the test is two-sided.
            p = 2 * float(excess_p(sum(arm), len(arm), everywhere, len(evidence)))
            return Outcome(leaf if precise else Fate.RECURSE, min(p, 1.0))
        unsettled |= useful is not False and errors > 0
    return None if unsettled else Outcome(Fate.DISCARD)
