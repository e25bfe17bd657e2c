"""Chapters, variables and machines, for text that has no turns."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from storyc.learn.arcs.arcs import arcs_in
from storyc.review.turns import holding
from storyc.tree import UNACTIVATED, Character, Rule, Statement, Variable, rules_in
from storyc.variables import Value

_START = (
    f"The state starts as “{UNACTIVATED}”. After each action, make the first change "
    "below that applies. With none, the state stays."
)


def in_chapter(
    character: Character, rules: Iterable[Rule], chapter: int | None
) -> Iterator[Rule]:
    """Yield the rules that a game gets in this chapter, with no sign of later ones."""
    holding(character, "", chapter=chapter)  # Refuses a chapter that the story lacks.
    # An arc's own title says where it ends.
    titles = {
        section.topic: f"Arc of {arc.title}"
        for section in character.guidance
        for arc in arcs_in(Character("", (section,)))
    }
    for rule in rules:
        ranges = [(g, yes) for g, yes in rule.path if g.chapter_edges]
        if any(guard.at_chapter(chapter) is not yes for guard, yes in ranges):
            continue
        statement = rule.statement
        # A module names a quotation's chapter and does not number it.
        if chapter and chapter != character.chapters:
            statement = replace(statement, example=None)
        path = tuple(step for step in rule.path if step not in ranges)
        yield Rule(titles.get(rule.topic, rule.topic), path, statement)


def with_values(
    character: Character, rules: Iterable[Rule], variables: Mapping[str, Value]
) -> Iterator[Rule]:
    """Yield the rules that are left once each test of these variables is decided."""
    holds = holding(character, "", variables=variables)
    for rule in rules:
        tests = [
            (guard, yes)
            for guard, yes in rule.path
            if isinstance(guard, Variable) and variables.keys() & guard.comparison.names
        ]
        if all(holds(guard) is yes for guard, yes in tests):
            yield replace(rule, path=tuple(x for x in rule.path if x not in tests))


def has_phases(rules: Iterable[Rule]) -> bool:
    """Whether some rule is given only when the chapter is known."""
    return any(g.chapter_edges and yes for r in rules for g, yes in r.path)


def changes_of_state(character: Character) -> Iterator[Rule]:
    """Yield the machine as rules that a reader can follow."""
    if machine := character.machine:
        topic = machine.topic.strip() or "States"
        yield Rule(topic, (), Statement(_START))
        for rule in rules_in(machine):
            becomes = Statement(f"The state becomes “{rule.statement.text}”.")
            yield Rule(topic, rule.path, becomes)
