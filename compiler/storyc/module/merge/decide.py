"""Decide what becomes of each thing that is in the module."""

from __future__ import annotations

from collections.abc import Sequence

from storyc.module.literals import string_literal
from storyc.module.merge.arrivals import bring_in
from storyc.module.merge.changes import Merge, Place
from storyc.module.merge.conflicts import described
from storyc.module.merge.items import Item
from storyc.module.scopes import read_in, set_by


def decide(merge: Merge, mine: Item) -> None:
    """Fill in the changes to all that is below one of the module's items."""
    new = merge.matching.twins.forth.get(mine)
    for answer in (new or mine).arms:
        place = mine, answer
        for child in mine.arms.get(answer, ()):
            if child.is_rule:
                _rule(merge, child)
            else:
                _holder(merge, place, child)
        if new:
            _sealed_gates(merge, place)
            _follow_order(merge, place, new.arms[answer])
            bring_in(merge, place, new)


def _rule(merge: Merge, mine: Item) -> None:
    old = merge.matching.edits.back.get(mine)
    new = merge.matching.twins.forth.get(mine)
    if old is None or merge.claims.holds(old):
        merge.claims.add([new] if new else [])
    elif new:
        if (new.text, new.example) != (old.text, old.example):
            merge.changes.updated[mine] = new
    elif not merge.own_comments(mine) or merge.choices.story_wins(
        old,
        merge.layout.spots[mine].line,
        "the story no longer has this rule, and you commented on it.",
        merge.yours([mine]),
        [],
    ):
        merge.changes.dropped.add(mine)
    else:
        merge.claims.add([old])


def _holder(merge: Merge, place: Place, mine: Item) -> None:
    """Decide on a section or a gate."""
    old = merge.matching.edits.back.get(mine)
    new = merge.matching.twins.forth.get(mine)
    name = string_literal((old or mine).text)
    if old is None:
        decide(merge, mine)
    elif mine.is_section and not merge.layout.functions[mine].result:
        if _differs(old, new):
            problem = f"the story changed the section {name}, which you made into code."
            _contest(merge, place, mine, problem)
    elif new and (mine.is_section or new.text in (old.text, mine.text)):
        decide(merge, mine)
    elif _holds_edits(merge, mine):
        if mine.is_section:
            problem = f"the story no longer has the section {name}"
        elif new:
            problem = (
                f"the story now asks {string_literal(new.text)} in place of {name}"
            )
        else:
            problem = f"the story no longer asks {name} here"
        _contest(merge, place, mine, f"{problem}, where you made edits.")
    elif new:
        merge.changes.updated[mine] = new
        decide(merge, mine)
    else:
        merge.changes.dropped.add(mine)


def _holds_edits(merge: Merge, mine: Item) -> bool:
    """Whether the writer put anything here. What they took away is claimed anyway."""
    matching = merge.matching
    for item in mine.walk():
        old = matching.edits.back.get(item)
        if old is None or old.text != item.text or item in matching.moved:
            return True
        if item.is_rule and merge.claims.holds(old):
            return True
        if item.is_section and (
            merge.layout.functions[item].reshaped
            or not matching.has_given_name(old, item)
        ):
            return True
    return bool(merge.own_comments(mine))


def _contest(merge: Merge, place: Place, mine: Item, problem: str) -> None:
    """Keep a whole section or gate as it is, or put the story's in its place."""
    old = merge.matching.edits.back[mine]
    new = merge.matching.twins.forth.get(mine)
    line, story = merge.layout.spots[mine].line, described([new] if new else [])
    if not merge.choices.story_wins(old, line, problem, merge.yours([mine]), story):
        _keep(merge, old)
        return
    if new and mine.is_section:
        merge.changes.rewritten[mine] = new
    else:
        merge.changes.dropped.add(mine)
        if new:
            merge.changes.add(place, mine, new)
    merge.claims.release(new.rules() if new else [])


def _keep(merge: Merge, old: Item) -> None:
    """Remember the rules that stay in the module against the story."""
    for rule in old.rules():
        new = merge.matching.story.forth.get(rule)
        if new is None or merge.claims.holds(rule):
            merge.claims.add([new or rule])


def _differs(old: Item, new: Item | None) -> bool:
    def rules(item: Item) -> set[object]:
        return {(x.when[len(item.when) :], x.text) for x in item.walk()}

    return new is None or rules(old) != rules(new)


def _sealed_gates(merge: Merge, place: Place) -> None:
    """Ask about each change to a gate that now lies inside hand-written code."""
    matching = merge.matching
    holder = matching.edits.back.get(place[0])
    learned = holder.arms[place[1]] if holder else ()
    groups: dict[Item, list[Item]] = {}
    for gate in learned:
        if gate in matching.sealed:
            groups.setdefault(matching.sealed[gate][0], []).append(gate)

    for first, gates in groups.items():
        changed = [g for g in gates if _differs(g, matching.story.forth.get(g))]
        if not changed:
            continue
        held = {piece for gate in gates for piece in matching.sealed[gate]}
        pieces = [item for item in place[0].arms[place[1]] if item in held]
        strings = {text for piece in pieces for text in matching.strings_in(piece)}
        story = [
            matching.story.forth[old]
            for old in learned
            if old in matching.story.forth and old not in matching.edits.forth
            if old in gates or (old.is_rule and strings.issuperset(old.strings))
        ]
        if merge.choices.story_wins(
            changed[0],
            merge.layout.spots[first].line,
            f"the story changed what hangs on {string_literal(changed[0].text)}, "
            "which you made into code.",
            merge.yours(pieces),
            described(story),
        ):
            _drop_code(merge, pieces)
            for new in story:
                merge.changes.add(place, pieces[-1], new)
                merge.claims.release(new.rules())
        else:
            for gate in gates:
                _keep(merge, gate)


def _drop_code(merge: Merge, pieces: Sequence[Item]) -> None:
    """Drop these pieces, but for those that set a variable which other code needs."""
    layout, dropped = merge.layout, merge.changes.dropped
    section = next(s for s in layout.functions if pieces[0] in s.rules())

    for piece in reversed(pieces):
        sets = set(set_by(layout.code_in(piece))) - {layout.functions[section].result}
        others = (
            x for x in section.rules() if x.is_code and x not in (piece, *dropped)
        )
        if not any(sets & {*read_in(line)} for x in others for line in layout.lines[x]):
            dropped.add(piece)


def _follow_order(merge: Merge, place: Place, learned: Sequence[Item]) -> None:
    """Take the story's order, where the writer has shown no care for the old one."""
    matching, (holder, answer) = merge.matching, place
    arm = holder.arms.get(answer, ())
    before = matching.edits.back.get(holder)
    olds = [matching.edits.back.get(item) for item in arm]
    if not before or olds != [old for old in before.arms[answer] if old in olds]:
        return
    kept = [item for item in arm if item in matching.twins.forth]
    order = iter(sorted(kept, key=lambda x: learned.index(matching.twins.forth[x])))
    arranged = [next(order) if item in kept else item for item in arm]
    if arranged == list(arm):
        return

    spots, source = merge.layout.spots, merge.layout.source
    if holder is merge.layout.root:
        join = merge.join
        names = [spots[item].name for item in arm if not item.is_machine]
        free = join and join.names == names and not source.comments(*join.span)
    else:
        comments = source.comments(spots[arm[0]].span[0], spots[arm[-1]].span[1])
        free = all(spots[item].alone for item in arm) and not (
            set(comments.values()) & set(merge.own_comments(holder))
        )
    if free:
        merge.changes.order[place] = arranged
