"""What a writer has changed in a module since it was compiled."""

from __future__ import annotations

from dataclasses import dataclass

from storyc.module.sidecar import Conditions
from storyc.review.diff.rules import RuleChange, compare_rules
from storyc.review.diff.version import ModuleVersion
from storyc.review.report.wording import condition
from storyc.tree import Character, Evidence, Rule, Transition, rules_in
from storyc_runtime.words import subjects_in

# A rewording keeps at least this share of the words that carry the meaning.
_SAME_WORDS = 0.5


@dataclass(frozen=True)
class Provenance:
    """Where a rule comes from."""

    edited: str
    """What was done to it by hand, in a word or two. Empty if nothing."""
    edit: RuleChange | None
    """None too for a None arm that was edited along with its rule."""
    compiled: Rule | None
    """The rule as it was compiled, unless it now says something else altogether."""

    @property
    def evidence(self) -> Evidence | None:
        return self.compiled.statement.evidence if self.compiled else None


class HandEdits:
    """A module against its last compile. With none, no edit can be known."""

    def __init__(self, version: ModuleVersion, compiled: Character | None) -> None:
        changes, self.reorderings = compare_rules(
            compiled or version.character, version.character
        )
        self._compiled = compiled is not None
        self._name = version.character.name
        self._rules = {
            (_condition(rule), rule.statement.text): rule
            for section in (compiled.sections if compiled else ())
            for rule in rules_in(section)
        }
        self._guards = {
            guard.text: guard for rule in self._rules.values() for guard, _ in rule.path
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
        said = f"Next state: {text}" if isinstance(rule.statement, Transition) else text
        if not (edit := self._edits.get((when, said))):
            was = self._rules.get((when, text))
            return Provenance("edited" if self._compiled and not was else "", None, was)
        if edit.old_statement is None:
            was = (
                None
                if edit.old_when is None
                else self._rules.get((edit.old_when, text))
            )
            done = "added" if edit.kind == "added" else "condition changed"
            return Provenance(done, edit, was)
        if said == text and self._alike(edit.old_statement, text):
            was = self._rules.get((when, edit.old_statement))
            return Provenance("reworded", edit, was)
        return Provenance("replaced", edit, None)

    def in_words(self, when: Conditions) -> str:
        """Return the conditions of a rule that was compiled."""
        steps = (condition(self._guards[text], answer) for text, answer in when)
        return ", and ".join(steps) or "in every scene"

    def _alike(self, old: str, new: str) -> bool:
        name = set(subjects_in(self._name))
        one, other = (set(subjects_in(text)) - name for text in (old, new))
        return len(one & other) >= _SAME_WORDS * max(1, min(len(one), len(other)))


def _condition(rule: Rule) -> Conditions:
    return tuple(dict.fromkeys((guard.text, answer) for guard, answer in rule.path))
