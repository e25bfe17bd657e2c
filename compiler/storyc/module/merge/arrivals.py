"""Decide which newly learned rules come into the module, and where."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import libcst as cst

from storyc.module.literals import string_literal
from storyc.module.merge.changes import Merge, Place
from storyc.module.merge.conflicts import ANSWER_WORDS, described, sentence
from storyc.module.merge.folds import lives_on
from storyc.module.merge.items import BODY, Item, only
from storyc.module.names import ENTRY, NEXT_STATE
from storyc.module.sidecar import EditedRule
from storyc.module.syntax import text_of, walk

_BLOCKS = (cst.If, cst.For, cst.While, cst.With, cst.Try)


def bring_in(merge: Merge, place: Place, holder: Item) -> None:
    """Add to one of the module's arms what the story's has gained."""
    matching, learned = merge.matching, holder.arms[place[1]]
    for new in learned:
        if new in matching.twins.back or _stays_away(merge, place, new):
            continue
        found = list(_unseen(merge, new))
        rules = _restated(merge, [x for x in found if not merge.claims.bars(x)])
        is_bare = new not in matching.story.back and not new.rules()
        after, doubt = _position(merge, place, learned, new)
        obstacle = _obstacle(merge, place, new) or doubt
        if obstacle and rules:
            rules = rules if _overrules(merge, place, new, rules, obstacle) else []
        elif rules:
            wanted = [rule for rule in rules if _is_welcome(merge, rule)]
            rules = _restated(merge, wanted)
        merge.claims.add(rule for rule in found if rule not in rules)
        if rules or (is_bare and not obstacle):
            merge.changes.add(place, after, _with_only(new, rules))
            merge.arrived.update(rules)


def _unseen(merge: Merge, new: Item) -> Iterator[Item]:
    """Yield the rules that the last compile lacked, but for those placed elsewhere."""
    old = merge.matching.story.back.get(new)
    if new in merge.matching.twins.back or old in merge.matching.sealed:
        return
    if new.is_rule and old is None:
        yield new
    for child in new.children():
        yield from _unseen(merge, child)


def _with_only(new: Item, rules: Sequence[Item]) -> Item:
    wanted = set(rules)
    return only(new, {x for x in new.walk() if wanted & {*x.rules()} or not x.rules()})


def _restated(merge: Merge, rules: Sequence[Item]) -> list[Item]:
    """Leave out what would bring back an unwanted rule by restating it."""
    present = {None, *rules, *merge.arrived, *merge.matching.twins.back}
    return [rule for rule in rules if rule.restates in present]


def _stays_away(merge: Merge, place: Place, new: Item) -> bool:
    """Whether the writer has clearly done away with the place that this is for."""
    holder, answer = place
    if not new.is_section:
        return answer is None and answer not in holder.arms
    return new.text in merge.claims.topics


def _obstacle(merge: Merge, place: Place, new: Item) -> str:
    """Say what the module has in the way of something new, if anything."""
    (holder, answer), name = place, string_literal(new.text)
    if new.is_machine and any(x.is_machine for x in holder.arms[BODY]):
        return f"your own {NEXT_STATE}, which taking the story's side replaces"
    if new.is_section and not new.is_machine and merge.join is None:
        return f"your own {ENTRY}, which taking the story's side replaces"
    if new in merge.matching.story.back:
        return f"no section {name}" if new.is_section else f"no question {name} here"
    # storyc itself leaves out an `else` that would be empty.
    old = merge.matching.edits.back.get(holder)
    unwritten = old and merge.layout.spots[holder].test and not old.arms[answer]
    if answer not in holder.arms and old and not unwritten:
        return (
            f"no arm for when {string_literal(holder.text)} is {ANSWER_WORDS[answer]}"
        )
    return ""


def _overrules(
    merge: Merge, place: Place, new: Item, rules: Sequence[Item], obstacle: str
) -> bool:
    holder, layout = place[0], merge.layout
    spot = layout.spots[holder]
    replaces = new.is_section and not new.is_machine and merge.join is None
    entry = layout.source.text[spot.span[0] : spot.span[1]] if replaces else ""
    wins = merge.choices.story_wins(
        new,
        spot.line,
        "the story has something new, and your module has no sure place for it.",
        [f"You have {obstacle}.", *entry.expandtabs(4).splitlines()],
        described([_with_only(new, rules)]),
    )
    own = [x for x in holder.arms.get(BODY, ()) if x.is_machine and new.is_machine]
    if wins and own:
        merge.changes.rewritten[own[0]] = new
        return False
    if wins and replaces:
        merge.changes.rewritten[holder] = new
    elif not wins and new.is_section:
        merge.claims.topics[new.text] = None
    return wins


def _is_welcome(merge: Merge, rule: Item) -> bool:
    """Ask about a rule that the writer overrode under its old condition."""
    claim = merge.claims.elsewhere(rule)
    if claim is None or rule.restates:
        return True
    line, rewording = _traces(merge, claim)
    was = sentence(claim.when, claim.statement)
    wins = merge.choices.story_wins(
        rule,
        line,
        "the story now gives another condition to a rule that you changed or deleted.",
        merge.yours([rewording]) if rewording else [f"No longer there: {was}"],
        described([rule]),
    )
    if wins and rewording:
        merge.changes.dropped.add(rewording)
    return wins


def _traces(merge: Merge, claim: EditedRule) -> tuple[int, Item | None]:
    """Return where a claimed rule stood, and the statement that took its example."""
    matching, old = merge.matching, merge.claims.gone.get(claim)
    line = merge.layout.spots[merge.layout.root].line
    for holder in matching.base.walk():
        mine = matching.edits.forth.get(holder)
        if not old or not mine or old not in holder.rules():
            continue
        line = merge.layout.spots[mine].line
        for answer, arm in mine.arms.items():
            for item in arm if old in holder.arms[answer] else ():
                own = item not in matching.edits.back
                if own and old.example and item.example == old.example:
                    return merge.layout.spots[item].line, item
    return line, None


def _position(
    merge: Merge, place: Place, learned: Sequence[Item], new: Item
) -> tuple[Item | None, str]:
    """Return the item that something new follows, and any doubt about that."""
    matching, (holder, answer) = merge.matching, place
    arm = list(merge.changes.order.get(place) or holder.arms.get(answer, ()))
    indexes = {matching.twins.forth.get(item): at for at, item in enumerate(arm)}
    at = learned.index(new)
    before = [x for x in learned[:at] if x in indexes]
    later = [x for x in learned[at:] if x in indexes]
    start = indexes[before[-1]] + 1 if before else 0
    gap = arm[start : indexes[later[0]] if later else len(arm)]
    exits = [item for item in gap if not item.is_section and _can_leave(merge, item)]

    if later and not before:
        start = max(
            (arm.index(x) + 1 for x in gap if x.is_code or x in exits), default=0
        )
    # Step over the writer's own versions of the learned rules that come first.
    since = learned.index(before[-1]) + 1 if before else 0
    missing = sum(x in matching.story.back for x in learned[since:at])
    for item in arm[start : start + missing]:
        if item.is_code or item in exits or item in matching.edits.back:
            break
        start += 1
    doubt = ""
    if exits and bool(before) == bool(later):
        line = merge.layout.spots[exits[0]].line
        doubt = f"an early exit at line {line} (the story's would go first)"
    elif wrapper := _wrapper(merge, place, learned, new):
        line = merge.layout.spots[wrapper].line
        doubt = f"your own condition at line {line} (the story's would go outside it)"
    return arm[start - 1] if start else None, doubt


def _wrapper(
    merge: Merge, place: Place, learned: Sequence[Item], new: Item
) -> Item | None:
    """Return the writer's own block, if something new may be meant to go inside."""
    matching, (holder, answer) = merge.matching, place
    if new.is_section:
        return None
    olds = [x for x in learned if x is new or x in matching.story.back]
    at = olds.index(new)
    for mine in holder.arms.get(answer, ()):
        is_own = mine not in matching.edits.back and mine not in matching.twins.forth
        if not is_own or not isinstance(merge.layout.lines[mine][-1], _BLOCKS):
            continue
        texts = matching.strings_in(mine)
        inside = {
            x
            for x in olds
            if (old := matching.story.back.get(x)) and old not in matching.edits.forth
            if any(texts >= {*rule.strings} for rule in old.rules())
            # A gate that was made into code is no block around that gate.
            if not (old.is_gate and _tests(merge, mine, old))
        }
        beside = {*olds[max(at - 1, 0) : at + 2]} - {new}
        if inside and beside <= inside and len(inside) >= min(len(olds) - 1, 2):
            return mine
    return None


def _tests(merge: Merge, mine: Item, gate: Item) -> bool:
    """Whether a block may be the gate's own `if`, and not one around it."""
    block = merge.layout.lines[mine][-1]
    assert isinstance(block, _BLOCKS)
    return gate.text not in map(text_of, walk(block.body))


def _can_leave(merge: Merge, item: Item) -> bool:
    return any(
        isinstance(node, cst.Return | cst.Raise)
        for code in item.rules()
        if code.is_code
        for node in merge.layout.code_in(code)
    )


def note_deleted_sections(merge: Merge) -> None:
    """Remember the sections that are surely deleted, and forget those put back."""
    matching, claims = merge.matching, merge.claims
    sections = merge.layout.root.arms[BODY]
    # A hand-written section may be a learned one, renamed and reworded throughout.
    sure = all(x in matching.edits.back or x.is_machine for x in sections)
    for old in matching.base.arms[BODY]:
        if old in matching.edits.forth:
            claims.topics.pop(old.text, None)
            continue
        never_written = bool(old.rules()) and all(map(claims.holds, old.rules()))
        deleted = sure and not lives_on(matching, old)
        if not never_written and (deleted or old not in matching.story.forth):
            claims.topics[old.text] = None
