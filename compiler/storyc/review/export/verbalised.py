"""The verbalised tree: rules as indented if-then text."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import takewhile

from storyc.clauses import clause_of, joined, opening, with_restatements
from storyc.review.ranking import is_conditional
from storyc.story.readers.tidy import one_line
from storyc.tree import Answer, Chance, Exchange, Guard, InState, Path, Rule

EXCHANGES = "Example exchanges"
"""Their heading, whichever sections they stand in."""

_INDENT = "  "
_ANSWERS = {True: "yes", False: "no", None: "unclear"}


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


def condition(question: Guard, answer: Answer) -> str:
    """Return the words that follow "If" for this answer."""
    if isinstance(question, InState):
        return f"the state is {'' if answer else 'not '}“{one_line(question.state)}”"
    if isinstance(question, Chance):
        share = question.probability if answer else 1 - question.probability
        return f"chance has it {'so' if answer else 'otherwise'} ({_odds(share)})"
    text = one_line(question.text)
    clause = clause_of(text)
    if clause is None:
        return f"the answer to “{text}” is {_ANSWERS[answer]}"
    return joined([(clause, answer)])


def _odds(share: float) -> str:
    odds = Fraction(share).limit_denominator(1000)
    if odds.denominator == 1:
        return "always" if share == 1 else "never" if not share else f"{share:.4%}"
    return f"{odds.numerator} time{'s' * (odds.numerator > 1)} in {odds.denominator}"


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
