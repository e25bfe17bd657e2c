"""What a compile says about each character."""

from __future__ import annotations

from codecs import BOM_UTF8
from collections.abc import Sequence
from typing import TYPE_CHECKING

from storyc.learn.origins import Origin, part_of
from storyc.learn.spoilers import as_learned
from storyc.review.exchanges import set_apart
from storyc.review.ranking import on_a_subject
from storyc.tree import rules_of

if TYPE_CHECKING:
    from storyc.compiled import Compiled
    from storyc.learn.llm.cost import Estimate
    from storyc.llm import Usage


def summary(result: Compiled) -> str:
    """Return a few lines: what was found, how it held up, and what would help."""
    from storyc.module.parse import parse

    name = result.character.name
    # The module may differ from what was learned, by the writer's edits.
    written = parse(result.plan.after) if result.plan.edited else result.character
    rules, exchanges = set_apart(map(as_learned, rules_of(written)))
    examples = len(exchanges)
    gated = sum(rule.gated and not on_a_subject(rule) for rule in rules)
    lasting = sum(not rule.path or on_a_subject(rule) for rule in rules)
    sources = [_count(result.lines, "line")] if result.lines else []
    sources += ["a profile"] * bool(part_of(result.character, Origin.PROFILE).sections)
    lines = [
        f"{name}: {result.module} ({_state(result)})",
        f"  {_count(gated, 'rule')}, {_count(lasting, 'statement')} and "
        f"{_count(examples, 'exchange')}, from {' and '.join(sources) or '0 lines'}.",
    ]
    if rows := (result.plan.lines_after or b"").removeprefix(BOM_UTF8).splitlines():
        recalled = sum(row.lstrip().startswith(b"{") for row in rows)
        lines.append(f"  {_count(recalled, 'line')} to recall.")
    if old := result.plan.moved_from:
        lines.append(f"  Renamed from {old.name}. Change what imports or loads it.")
    lines += (f"  {note}" for note in result.notes)
    return "\n".join(lines)


def usage_line(usage: Usage) -> str:
    """Return what a compile asked of the model."""
    return (
        f"Model: {_count(usage.requests, 'request')} sent and {usage.cached:,} "
        f"answered from the cache; {usage.prompt_tokens:,} prompt and "
        f"{usage.reply_tokens:,} reply tokens."
    )


def costs(estimates: Sequence[Estimate], uncounted: Sequence[str], paper: bool) -> str:
    """Return what a compile with a model would cost, and which options that omits."""
    lines = [
        f"{each.name}: about {_count(each.requests, 'request')}, "
        f"{each.prompt_tokens:,} prompt tokens and {each.reply_tokens:,} reply "
        "tokens"
        + (f"; about {each.local_checks:,} local checks." if each.local_checks else ".")
        for each in estimates
    ]
    if estimates and paper:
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


def _state(result: Compiled) -> str:
    if result.plan.before is None:
        return "new"
    state = "updated" if result.changed else "unchanged"
    return f"{state}, your edits kept" if result.plan.edited else state


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"
