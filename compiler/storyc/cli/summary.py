"""What a compile says about each character."""

from __future__ import annotations

from typing import TYPE_CHECKING

from storyc.tree import rules_of

if TYPE_CHECKING:
    from storyc.compiling import Compiled

_FEW_RULES = 3
# With fewer firings than this, a ratio would be mostly luck.
_FEWEST_FIRINGS = 10


def summary(result: Compiled) -> str:
    """Return a few lines: what was found, how it held up, and what would help."""
    name, holdout = result.character.name, result.holdout
    rules = list(rules_of(result.character))
    gated = sum(rule.gated for rule in rules)
    lasting = sum(not rule.path for rule in rules)
    lines = [
        f"{name}: {result.module} ({_state(result)})",
        f"  {_count(gated, 'rule')} and {_count(lasting, 'trait')}, "
        f"from {_count(result.lines, 'line')}.",
    ]
    if gated and holdout.fired >= _FEWEST_FIRINGS:
        where = "In trials on scenes set aside" if result.trial else "On later scenes"
        lines.append(
            f"  {where}, rules fired {holdout.fired} times and were right "
            f"{holdout.shown / holdout.fired:.0%} of the time "
            f"(by chance: {holdout.expected / holdout.fired:.0%})."
        )
    elif gated:
        lines.append("  Rules fired too seldom on unseen scenes to say how they hold.")
    if gated < _FEW_RULES:
        lines.append(
            f"  Little evidence of when {name} does what. It would help to have more "
            f"scenes in which {name} reacts to others, or to add rules by hand."
        )
    return "\n".join(lines)


def _state(result: Compiled) -> str:
    if result.plan.before is None:
        return "new"
    state = "updated" if result.changed else "unchanged"
    return f"{state}, your edits kept" if result.plan.edited else state


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"
