"""The verbalised tree: rules as indented if-then text."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import takewhile

from storyc.clauses import opening, with_restatements, worded
from storyc.guards import Question
from storyc.review.ranking import is_conditional
from storyc.story.readers.tidy import one_line
from storyc.tree import Answer, Exchange, Guard, Path, Rule

EXCHANGES = "Example exchanges"
"""Their heading, whichever sections they stand in."""

_INDENT = "  "


def without_restatements(rules: Sequence[Rule]) -> list[Rule]:
    """Drop each None arm's "If X, Y" where the tree already says "If X: Y"."""
    return [
        rule
        for rule in with_restatements(rules)
        if not (is_conditional(rule) and rule.statement.restates)
    ]


def by_topic(rules: Sequence[Rule]) -> dict[str, list[Rule]]:
    """Return the rules under their sections' titles."""
    topics: dict[str, list[Rule]] = {}
    for rule in rules:
        title = one_line(rule.topic)
        topics.setdefault(title[:1].upper() + title[1:], []).append(rule)
    return topics


def condition(guard: Guard, answer: Answer) -> str:
    """Return the words that follow "If" for this answer."""
    if isinstance(guard, Question):
        guard = worded(Question(one_line(guard.text)))
    return guard.when(answer, one_line)


def lines_of(rule: Rule) -> list[str]:
    """Return an exchange's lines, or a statement as one."""
    said = rule.statement
    return [*map(one_line, said.lines if isinstance(said, Exchange) else [said.text])]


def verbalise(rules: Sequence[Rule]) -> str:
    """Return one section's rules, each indented under its conditions."""
    return "\n".join(_lines(rules))


def _lines(rules: Sequence[Rule]) -> Iterator[str]:
    above: Path = ()
    for rule in rules:
        steps = zip(above, rule.path, strict=False)
        shared = len(list(takewhile(lambda pair: pair[0] == pair[1], steps)))
        for depth in range(shared, len(rule.path)):
            yield f"{_INDENT * depth}{opening(condition(*rule.path[depth]))}:"
        first, *more = lines_of(rule)
        yield f"{_INDENT * len(rule.path)}- {first}"
        yield from (f"{_INDENT * len(rule.path)}  {line}" for line in more)
        above = rule.path
