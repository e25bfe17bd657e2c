"""What a writer has changed in a module since it was compiled."""

from __future__ import annotations

from dataclasses import dataclass

from storyc.module.sidecar import Conditions
from storyc.review.diff.rules import RuleChange, compare_rules
from storyc.review.diff.version import ModuleVersion
from storyc.tree import Character, Evidence, Rule, rules_in


@dataclass(frozen=True)
class Provenance:
    """Where a rule comes from."""

    edited: bool
    edit: RuleChange | None
    """None too for a None arm that was edited along with its rule."""
    evidence: Evidence | None
    """For an edited rule, that of the rule as it was compiled."""


class HandEdits:
    """A module against its last compile. With none, no edit can be known."""

    def __init__(self, version: ModuleVersion, compiled: Character | None) -> None:
        changes, self.reorderings = compare_rules(
            compiled or version.character, version.character
        )
        self._compiled = compiled is not None
        self._evidence = {
            (_condition(rule), rule.statement.text): rule.statement.evidence
            for section in (compiled.sections if compiled else ())
            for rule in rules_in(section)
        }
        gone = [change for change in changes if change.kind == "removed"]
        self._edits = {(c.when, c.statement): c for c in changes if c.kind != "removed"}
        in_code = {text for piece in version.pieces for text in piece.texts}
        self.deleted = [each for each in gone if not each.is_among(in_code)]
        self.into_code = [each for each in gone if each.is_among(in_code)]
        self.outside = [piece.source for piece in version.pieces if piece.topic is None]
        """Hand-written code that is in no section."""
        self.has_code = bool(version.pieces)
        self.count = len(changes) + len(self.reorderings) + len(version.pieces)

    def origin(self, rule: Rule) -> Provenance:
        """Return a rule's edit, if any, and its evidence."""
        when, text = _condition(rule), rule.statement.text
        edited = self._compiled and (when, text) not in self._evidence
        if edit := self._edits.get((when, text)):
            when = when if edit.old_when is None else edit.old_when
            text = edit.old_statement or text
        return Provenance(edited or bool(edit), edit, self._evidence.get((when, text)))


def _condition(rule: Rule) -> Conditions:
    return tuple(dict.fromkeys((guard.text, answer) for guard, answer in rule.path))
