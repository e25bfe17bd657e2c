"""What a rule's counts are counts of, which depends on how it was learned."""

from __future__ import annotations

from dataclasses import dataclass

from storyc.guards import InState, Question
from storyc.learn.origins import Origin
from storyc.review.evidenced import is_fact
from storyc.tree import Rule, Tally


@dataclass(frozen=True)
class Rate:
    """One bar of a rule's evidence."""

    label: str
    tally: Tally
    unit: str = "lines"
    """Empty for an estimate, whose tally is no count."""


def rates_of(compiled: Rule | None, name: str, format: int) -> list[Rate]:
    """Return the support, and then the baseline, of a rule as the sidecar has it."""
    evidence = compiled.statement.evidence if compiled else None
    if not (compiled and evidence and evidence.support.scenes) or is_fact(evidence):
        return []
    support, baseline = evidence.support, evidence.baseline
    origin = evidence.behaviour.partition(":")[0]
    # A guard against spoilers, on the chapter or a variable, came after the counting.
    guards = {type(guard) for guard, _ in compiled.path}
    everywhere = f"In all of {name}’s lines"
    if origin == Origin.ARCS:
        unit = "lines that bear on it"
        rates = [Rate("In these chapters", support, unit)]
        # Format 1 added up the counts of opposite phases.
        rates += [Rate("In the whole story", baseline, unit)] * (format > 1)
    elif InState in guards:
        rates = [Rate("In this state", support), Rate(everywhere, baseline)]
    elif Question in guards and origin == Origin.MODEL:
        rates = [Rate("Right when it applies", support, "scenes tested")]
        rates += [Rate("In any scene", baseline, "")]
    elif Question in guards:
        rates = [Rate("When it applies", support), Rate(everywhere, baseline)]
    elif origin == Origin.MODEL:
        rates = [Rate(f"In {name}’s lines", support, "lines tested")]
    else:
        rates = [
            Rate(everywhere, support),
            Rate("In other characters’ lines", baseline),
        ]
    return [each for each in rates if each.tally.scenes]
