"""The learned rules that the writer has taken over, remembered between compiles."""

from __future__ import annotations

from collections.abc import Iterable

from storyc.module.merge.items import Item
from storyc.module.merge.match import Matching
from storyc.module.sidecar import EditedRule, Edits


class Claims:
    """A claimed rule is one that no compile adds, changes or removes."""

    def __init__(self, edits: Edits, matching: Matching) -> None:
        self._earlier = edits.rules
        self.gone = {
            _claim(old): old
            for old in matching.base.rules()
            if old not in matching.story.forth and old not in matching.edits.forth
        }
        """What the writer changed or deleted, and the story drops in this compile."""
        self._all = dict.fromkeys((*edits.rules, *self.gone))
        learned = matching.new.rules()
        self._lost = [c for c in self._all if not any(_is_at(c, x) for x in learned)]
        self.topics = dict.fromkeys(edits.sections)
        """Sections that the writer deleted."""

    def holds(self, rule: Item) -> bool:
        """Whether an earlier compile found this rule claimed."""
        return any(_is_at(claim, rule) for claim in self._earlier)

    def bars(self, rule: Item) -> bool:
        """Whether this is a claimed rule found again, in whichever section."""
        return self.holds(rule) or any(
            claim.when == rule.when and _is_of(claim, rule) for claim in self._lost
        )

    def elsewhere(self, rule: Item) -> EditedRule | None:
        """Return the claimed rule that this is, under another condition."""
        # Doing without a None arm's repeat says nothing against the rule itself.
        unsure = any(answer is None for _, answer in rule.when)
        for claim in self._lost:
            if _is_of(claim, rule) and (unsure or not claim.restates):
                return claim
        return None

    def add(self, rules: Iterable[Item]) -> None:
        self._all |= dict.fromkeys(_claim(x) for x in rules if not self.holds(x))

    def release(self, rules: Iterable[Item]) -> None:
        for rule in rules:
            self._all = {claim: None for claim in self._all if not _is_at(claim, rule)}

    def edits(self) -> Edits:
        return Edits(tuple(self._all), tuple(self.topics))


def _claim(rule: Item) -> EditedRule:
    return EditedRule(
        rule.topic, rule.when, rule.text, rule.behaviour, bool(rule.restates)
    )


def _is_of(claim: EditedRule, rule: Item) -> bool:
    same_behaviour = bool(claim.behaviour) and claim.behaviour == rule.behaviour
    return same_behaviour or claim.statement == rule.text


def _is_at(claim: EditedRule, rule: Item) -> bool:
    return (claim.topic, claim.when) == (rule.topic, rule.when) and _is_of(claim, rule)
