"""Compare the rules of two trees."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Container, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher, get_close_matches
from itertools import groupby, product
from typing import Literal

from storyc.clauses import clause_before
from storyc.module.sidecar import Conditions
from storyc.review.exchanges import as_given
from storyc.tree import (
    ANSWERS,
    Answer,
    Block,
    Branch,
    Character,
    Exchange,
    Statement,
    Transition,
)

# Learned statements share "Mara tends to", so a rewording must share far more.
_SIMILAR = 0.8
# Each removed statement is compared with each added one, up to this many at a spot.
_MOST_COMPARED = 30


@dataclass(frozen=True)
class RuleChange:
    """One statement that is given differently."""

    kind: Literal["added", "removed", "reworded", "condition", "into_code"]
    statement: str
    when: Conditions
    old_statement: str | None = None
    old_when: Conditions | None = None
    unsure_arm: Literal["follows", "stale"] | None = None
    """Whether the None arm that restates the rule changed with it, or was left."""

    def is_among(self, strings: Container[str]) -> bool:
        """Whether code that has these strings spells it out."""
        return self.statement in strings


@dataclass(frozen=True)
class ExchangeChange(RuleChange):
    """One exchange that is given differently. Its text has one action a line."""

    def is_among(self, strings: Container[str]) -> bool:
        return all(line in strings for line in self.statement.split("\n"))


@dataclass(frozen=True)
class Reordering:
    """Neighbouring statements that passed another, which one scene can give too."""

    statements: tuple[str, ...]
    now: Literal["before", "after"]
    other: str


@dataclass(frozen=True, eq=False)
class _Rule:
    """One statement of one version. Two that read alike are still two."""

    text: str
    when: Conditions
    restates: _Rule | None
    is_exchange: bool = False

    @property
    def key(self) -> Hashable:
        return frozenset(self.when), self.text, self.is_exchange

    @property
    def given(self) -> str:
        return as_given(Exchange(self.text)) if self.is_exchange else self.text


def compare_rules(
    old: Character, new: Character
) -> tuple[list[RuleChange], list[Reordering]]:
    """Return the changes. If there are none, every scene gets the same list."""
    before, after = _rules(old), _rules(new)
    kept = _pair(before, after, lambda rule: rule.key)
    survivors = {*kept, *kept.values()}
    changed = [rule for rule in (*before, *after) if rule not in survivors]
    # A nested rule is restated under each of its questions.
    echoes: dict[_Rule, list[_Rule]] = defaultdict(list)
    for rule in changed:
        if rule.restates and rule.restates not in survivors:
            echoes[rule.restates].append(rule)
    settled = survivors.union(*echoes.values())

    def left(rules: Sequence[_Rule]) -> list[_Rule]:
        return [rule for rule in rules if rule not in settled]

    moved = _pair(left(before), left(after), lambda r: (r.text, r.is_exchange))
    settled |= {*moved, *moved.values()}
    restated = {rule.restates for rule in kept if rule.restates}
    # Rewording a question carries its None arm along, still in the old words.
    restated |= {
        was
        for was, now in moved.items()
        for echo, carried in product(echoes[was], echoes[now])
        if echo.text == carried.text and echo.when[-1] != carried.when[-1]
    }
    anchors = kept | {now: now for now in kept.values()}
    reworded = _reworded(
        _spots(before, anchors, settled), _spots(after, anchors, settled)
    )
    settled |= {*reworded, *reworded.values()}

    edits: list[tuple[_Rule | None, _Rule | None]] = []
    was_of = {now: was for was, now in (moved | reworded).items()}
    edits += [(rule, None) for rule in left(before)]
    edits += [(was_of.get(r), r) for r in after if r in was_of or r not in settled]
    changes = [change for edit in edits for change in _told(*edit, echoes, restated)]
    return changes, list(_reorderings(before, after, kept | reworded))


def possible(when: Iterable[tuple[str, Answer]]) -> bool:
    """Whether one scene can give all these answers."""
    steps = set(when)
    return len(steps) == len({question for question, _ in steps})


def _rules(character: Character) -> list[_Rule]:
    """Return the statements that some scene can reach, in order."""

    def within(block: Block, when: Conditions, leads: list[_Rule]) -> list[_Rule]:
        rules: list[_Rule] = []
        for node in block:
            if isinstance(node, Transition):
                rules.append(_Rule(f"Next state: {node.text}", when, None))
            elif isinstance(node, Exchange):
                rules.append(_Rule(node.text, when, None, is_exchange=True))
            elif isinstance(node, Statement):
                lead = next(
                    (x for x in leads if clause_before(x.text, node.text)), None
                )
                leads = [each for each in leads if each is not lead]
                rules.append(_Rule(node.text, when, lead))
            elif isinstance(node, Branch):
                arms: dict[Answer, list[_Rule]] = {}
                for answer in ANSWERS:
                    inner = tuple(dict.fromkeys((*when, (node.guard.text, answer))))
                    led = arms[True] + arms[False] if answer is None else []
                    restated = [rule for rule in led if not rule.restates]
                    arm = node.arm(answer) if possible(inner) else ()
                    arms[answer] = within(arm, inner, restated)
                    rules += arms[answer]
        return rules

    return [rule for each in character.sections for rule in within(each.body, (), [])]


def _pair(
    before: Sequence[_Rule], after: Sequence[_Rule], key: Callable[[_Rule], Hashable]
) -> dict[_Rule, _Rule]:
    """Pair rules with equal keys, keeping repeated ones with their neighbours."""
    keys = [[key(rule) for rule in rules] for rules in (before, after)]
    pairs = {
        before[run.a + step]: after[run.b + step]
        for run in SequenceMatcher(None, keys[0], keys[1]).get_matching_blocks()
        for step in range(run.size)
    }
    taken = set(pairs.values())
    free = defaultdict(list)
    for rule in reversed(after):
        if rule not in taken:
            free[key(rule)].append(rule)
    for rule in before:
        if rule not in pairs and free[key(rule)]:
            pairs[rule] = free[key(rule)].pop()
    return pairs


def _spots(
    rules: Sequence[_Rule], anchors: dict[_Rule, _Rule], settled: set[_Rule]
) -> dict[Hashable, list[_Rule]]:
    """Group the unsettled rules by condition and by the kept rule above them."""
    spots: dict[Hashable, list[_Rule]] = defaultdict(list)
    above: dict[Hashable, _Rule] = {}
    for rule in rules:
        when = frozenset(rule.when)
        if rule in anchors:
            above[when] = anchors[rule]
        elif rule not in settled:
            spots[when, above.get(when), rule.is_exchange].append(rule)
    return spots


def _reworded(
    before: dict[Hashable, list[_Rule]], after: dict[Hashable, list[_Rule]]
) -> dict[_Rule, _Rule]:
    """Pair each statement with the one that took its place."""
    pairs = {}
    for spot, gone in before.items():
        come = after.get(spot, [])
        if len(gone) == len(come) == 1:
            pairs[gone[0]] = come[0]
        elif max(len(gone), len(come)) <= _MOST_COMPARED:
            free = {rule.text: rule for rule in come}
            for rule in gone:
                for text in get_close_matches(rule.text, free, 1, _SIMILAR):
                    pairs[rule] = free.pop(text)
    return pairs


def _told(
    was: _Rule | None,
    now: _Rule | None,
    echoes: dict[_Rule, list[_Rule]],
    restated: set[_Rule],
) -> Iterator[RuleChange]:
    """Yield a rule's change, and its None arm's unless that merely follows."""
    sides = [rule for rule in (was, now) if rule]
    rule = sides[-1]
    record = ExchangeChange if rule.is_exchange else RuleChange
    if not (was and now):
        change = record("added" if now else "removed", rule.text, rule.when)
    elif was.text != now.text:
        change = record("reworded", now.text, now.when, old_statement=was.text)
    else:
        change = record("condition", now.text, now.when, old_when=was.when)

    clauses = [
        [clause_before(side.text, x.text) for x in echoes[side]] for side in sides
    ]
    # A new statement under a new clause is two changes.
    if all(clauses) and (change.kind != "reworded" or clauses[0] == clauses[1]):
        yield replace(change, unsure_arm="stale" if was in restated else "follows")
        return
    yield replace(change, unsure_arm="stale" if was in restated else None)
    for echo in echoes[was] if was else ():
        yield RuleChange("removed", echo.text, echo.when)
    for echo in echoes[now] if now else ():
        yield RuleChange("added", echo.text, echo.when)


def _reorderings(
    before: Sequence[_Rule], after: Sequence[_Rule], pairs: dict[_Rule, _Rule]
) -> Iterator[Reordering]:
    old_order = [pairs[rule] for rule in before if rule in pairs]
    old_place = {rule: at for at, rule in enumerate(old_order)}
    order = [rule for rule in after if rule in old_place]
    runs = SequenceMatcher(None, old_order, order).get_matching_blocks()
    still = {rule for run in runs for rule in order[run.b : run.b + run.size]}

    def passed(at: int) -> tuple[Literal["before", "after"], _Rule] | None:
        rule = order[at]
        for there in (*range(at + 1, len(order)), *reversed(range(at))):
            other = order[there]
            if (
                (at < there) != (old_place[rule] < old_place[other])
                and (other.text, other.is_exchange) != (rule.text, rule.is_exchange)
                and possible(rule.when + other.when)
            ):
                return "before" if at < there else "after", other
        return None

    # Of any two rules that changed places, at least one is not among `still`.
    moves = [(r, passed(at)) for at, r in enumerate(order) if r not in still]
    moving = {rule for rule, move in moves if move}
    told = [(rule, move) for rule, move in moves if rule.restates not in moving]
    for move, group in groupby(told, key=lambda each: each[1]):
        if move:
            yield Reordering(tuple(r.given for r, _ in group), move[0], move[1].given)
