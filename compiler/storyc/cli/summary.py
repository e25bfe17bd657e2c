"""What a compile says about each character."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from storyc.learn.arc.spoilers import without_veils
from storyc.learn.origins import Origin, part_of
from storyc.tree import Character, Exchange, rules_of

if TYPE_CHECKING:
    from storyc.compiling import Compiled
    from storyc.learn.model.estimate import Estimate
    from storyc.models.chat import Usage

# With fewer firings than this, a ratio would be mostly luck.
_FEWEST_FIRINGS = 10
# The lift below which a recompile would drop a rule.
_NEAR_CHANCE = 1.25


def summary(result: Compiled) -> str:
    """Return a few lines: what was found, how it held up, and what would help."""
    name, holdout = result.character.name, result.holdout
    rules = list(map(without_veils, rules_of(result.character)))
    examples = sum(isinstance(rule.statement, Exchange) for rule in rules)
    rules = [rule for rule in rules if not isinstance(rule.statement, Exchange)]
    gated = sum(rule.gated for rule in rules)
    lasting = sum(not rule.path for rule in rules)
    sources = [_count(result.lines, "line")] if result.lines else []
    sources += ["a profile"] * bool(part_of(result.character, Origin.PROFILE).sections)
    lines = [
        f"{name}: {result.module} ({_state(result)})",
        f"  {_count(gated, 'rule')}, {_count(lasting, 'trait')} and "
        f"{_count(examples, 'exchange')}, from {' and '.join(sources) or '0 lines'}.",
    ]
    if rows := (result.plan.lines_after or b"").splitlines():
        recalled = sum(row.startswith(b"{") for row in rows)
        lines.append(f"  {_count(recalled, 'line')} to recall.")
    modelled = _rules_in(part_of(result.character, Origin.MODEL))
    keyless = result.lines and any(
        without_veils(rule).gated
        for rule in rules_of(part_of(result.character, Origin.KEYLESS))
    )
    which = "keyless rules" if modelled else "rules"
    if keyless and holdout.fired >= _FEWEST_FIRINGS:
        where = "In trials on scenes set aside" if result.trial else "On later scenes"
        lines.append(
            f"  {where}, {which} fired {holdout.fired} times and were right "
            f"{holdout.shown / holdout.fired:.0%} of the time "
            f"(by chance: {holdout.expected / holdout.fired:.0%})."
        )
        if holdout.lift < _NEAR_CHANCE:
            lines.append(
                "  That is about chance, so read each rule before you keep it."
            )
    elif keyless:
        lines.append(
            f"  {which.capitalize()} fired too seldom on unseen scenes to say how "
            "they hold."
        )
    lines += _of_the_model(result, modelled)
    lines += (f"  {note}" for note in result.notes)
    return "\n".join(lines)


def usage_line(usage: Usage) -> str:
    """Return what a compile asked of the model."""
    return (
        f"Model: {_count(usage.requests, 'request')} sent and {usage.cached:,} "
        f"answered from the cache; {usage.prompt_tokens:,} prompt and "
        f"{usage.reply_tokens:,} reply tokens."
    )


def costs(estimates: Sequence[Estimate], uncounted: Sequence[str]) -> str:
    """Return what a compile with a model would cost, and which options that omits."""
    lines = [
        f"{each.name}: about {_count(each.requests, 'request')}, "
        f"{each.prompt_tokens:,} prompt tokens and at most {each.reply_tokens:,} reply "
        "tokens"
        + (f"; about {each.local_checks:,} local checks." if each.local_checks else ".")
        for each in estimates
    ]
    if estimates:
        lines.append(
            "That is for the top level of each tree. Each gate that grows on adds to "
            "it, and cached replies are free."
        )
    if uncounted:
        lines.append(
            f"Not estimated: the requests for {', '.join(uncounted)}. To bound them, "
            "pass --max-requests or --max-tokens."
        )
    return "\n".join([*lines, "Nothing was sent."])


def _of_the_model(result: Compiled, modelled: int) -> list[str]:
    learned = result.learned
    if not learned:
        before = _rules_in(result.standing) if result.standing else 0
        fate = (
            "kept unchecked. Pass --model to check them, or --fresh to drop them"
            if modelled
            else "dropped. Pass --model to learn them again"
        )
        return [f"  Learned with a model: {before}, {fate}."] if before else []
    lines = [f"  From the model: {modelled}, after {_count(learned.checks, 'check')}."]
    if learned.supported + learned.contradicted >= _FEWEST_FIRINGS:
        lines.append(
            f"  In a sample of unseen scenes, they were borne out {learned.supported} "
            f"times and contradicted {learned.contradicted}."
        )
    elif modelled:
        lines.append("  Too few unseen scenes bear on them to say how they hold.")
    return lines


def _rules_in(character: Character) -> int:
    return sum(rule.gated or not rule.path for rule in rules_of(character))


def _state(result: Compiled) -> str:
    if result.plan.before is None:
        return "new"
    state = "updated" if result.changed else "unchanged"
    return f"{state}, your edits kept" if result.plan.edited else state


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"
