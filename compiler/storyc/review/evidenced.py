"""A module as it stands now, with the evidence that its sidecar has for each rule."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from storyc.learn.origins import Origin
from storyc.module.limits import FORMAT
from storyc.module.read import read_module
from storyc.tree import (
    Character,
    Code,
    Evidence,
    Node,
    Rule,
    Section,
    Statement,
    mapped,
    nodes_of,
    rules_in,
    rules_of,
)


@dataclass(frozen=True)
class Evidenced:
    """A module's tree, and the tree that was last compiled into it."""

    character: Character
    compiled: Character | None
    """None if there is no sidecar."""
    format: int = FORMAT

    @property
    def has_code(self) -> bool:
        """Whether the module holds hand-written code, which no tree walk runs."""
        return any(
            isinstance(node, Code)
            for section in self.character.guidance
            for node in nodes_of(section.body)
        )

    @property
    def evidenced_tree(self) -> Character:
        """The module's tree, with the evidence of each rule that is unedited."""
        found = iter(self.with_evidence(rules_of(self.character)))

        def evidenced(node: Node) -> Node:
            return next(found).statement if isinstance(node, Statement) else node

        origins = {
            rule.statement.evidence: section.origin
            for section in (self.compiled.sections if self.compiled else ())
            for rule in rules_in(section)
        }

        def with_origin(section: Section) -> Section:
            shown = filter(None, (r.statement.evidence for r in rules_in(section)))
            return replace(section, origin=next((origins[e] for e in shown), ""))

        sections = [with_origin(mapped(x, evidenced)) for x in self.character.guidance]
        machine = [self.character.machine] if self.character.machine else []
        return replace(self.character, sections=(*sections, *machine))

    def with_evidence(self, rules: Iterable[Rule]) -> list[Rule]:
        """Attach the evidence of each rule whose words and questions are unedited."""

        def key(rule: Rule) -> object:
            return rule.path, type(rule.statement), rule.statement.text

        learned = {
            key(rule): rule.statement
            for section in (self.compiled.sections if self.compiled else ())
            for rule in rules_in(section)
        }
        return [
            replace(rule, statement=learned.get(key(rule), rule.statement))
            for rule in rules
        ]


def is_fact(evidence: Evidence | None) -> bool:
    """Whether it is that of a model's fact: some lines that say so, and no rate."""
    return (
        evidence is not None
        and evidence.behaviour.startswith(f"{Origin.MODEL}:")
        and evidence.support.shown == evidence.support.scenes
        and not evidence.baseline.scenes
    )


def read_evidenced(module: str | Path) -> Evidenced:
    """Parse a module, never running it, and read its sidecar if it has one."""
    read = read_module(module)
    compiled = read.sidecar.character if read.sidecar else None
    return Evidenced(read.character, compiled, read.parsed.format)
