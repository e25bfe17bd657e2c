"""What a compile tells the writer about a model's work."""

from __future__ import annotations

from collections import Counter

from storyc.learn.frontend import Holdout
from storyc.learn.llm.deciding import counted
from storyc.learn.llm.ledger import Fate, Kind, Ledger
from storyc.learn.llm.script import CharacterScript

_MOST_REJECTED = 8


def account(script: CharacterScript, ledger: Ledger) -> list[str]:
    """Return what was kept, each rule's hit rate, and what was rejected and why."""
    by_fate = {f: [x for x in ledger.candidates if x.fate is f] for f in Fate}
    kinds = Counter(each.kind for each in by_fate[Fate.KEPT])
    rejected = by_fate[Fate.REJECTED]
    lines = [
        f"From the model: facts {kinds[Kind.SELF] + kinds[Kind.FACT]}, traits "
        f"{kinds[Kind.TRAIT] + kinds[Kind.VOICE]}, rules {kinds[Kind.RULE]}, habits "
        f"{len(by_fate[Fate.HABIT])}, rejected {len(rejected)}."
    ]
    for title, fate in ("Rules", Fate.KEPT), (
        "Habits, given as “now and then”",
        Fate.HABIT,
    ):
        rules = [each for each in by_fate[fate] if each.kind is Kind.RULE]
        lines += [f"{title}, with the scenes in which each was right:"] * bool(rules)
        for each in rules:
            support = counted(script, ledger, each).support
            lines.append(f"  {support.shown:>3} of {support.scenes:<3} {each.in_words}")
    lines += ["Rejected:"] * bool(rejected)
    lines += (f"  {x.in_words} ({x.why})" for x in rejected[-_MOST_REJECTED:])
    if len(rejected) > _MOST_REJECTED:
        lines.append(
            f"  The other {len(rejected) - _MOST_REJECTED} are in the sidecar."
        )
    return lines


def decoys(passed: int, count: int) -> str:
    """Say how the judge did on statements that are known to be false."""
    return f"The judge rejected {count - passed} of {count} decoys."


def distrust(name: str, passed: int, count: int) -> str:
    """Warn of a judge that says yes too easily."""
    return (
        f"Warning: the judge passed {passed} of {count} false statements about {name}, "
        "so nothing is kept on its word. Name an abler model."
    )


def unread(name: str, lines: int) -> str:
    """Warn that some of the story has yet to be learned from."""
    return (
        f"Warning: {lines:,} lines about {name} have not been learned from. Compile "
        "again to go on, with a larger budget or --context if that was short."
    )


def trial(holdout: Holdout, reached: int, scenes: int) -> str:
    """Say how the rules did on lines that were set aside."""
    if not holdout.fired:
        return f"No rule fired in {scenes} later scenes."
    return (
        f"In {reached} of {scenes} later scenes, the model's rules {holdout.in_words}."
    )
