"""Fork one history, play both branches, and judge their join by its text alone."""

import copy
import itertools
from collections import Counter
from dataclasses import replace
from pathlib import Path

from storyc.module.branches.joining import Files, join
from storyc.module.merge.merging import merge_module
from storyc.module.sidecar import dump_sidecar, sidecar_from
from storyc.tree import rules_of
from tests.module.merging.oracle import History
from tests.module.merging.reading import MARK, Reading, mark_of

MODULE = Path("m.py")


def play_branches(seed, join=join):
    """Return a Counter of the events and faults of one merge of two branches."""
    base = History(seed, merge_module)
    for _ in range(seed % 3):
        base.round()
    ours, theirs = (_fork(base, seed, side) for side in (1, 2))
    sides = [
        Files(each.source, dump_sidecar(each.last).encode())
        for each in (base, ours, theirs)
    ]
    try:
        joined = join(MODULE, sides, {"all": "mine"})
        events = Counter(conflicts=bool(joined.conflicts))
        if b"<<<<<<< " in joined.files.module:
            edited = all(x.edited for x in (ours, theirs))
            kind = "markers" if edited else "fault: needless markers"
            return events + Counter([kind, *_lost(base, (ours, theirs), joined)])
        return events + Counter(_faults(base, ours, theirs, joined))
    except Exception as error:
        return Counter([f"fault: {error!r}"])


def _fork(base, seed, side):
    """A branch compiles once or twice, and may then be edited without a compile."""
    serial, base.story.serial = base.story.serial, None
    branch = copy.deepcopy(base)
    base.story.serial = serial
    branch.story.serial = itertools.count(side * 10_000)
    branch.rng.seed(f"{seed} {side}")
    if seed % 4 == 0:
        # Both branches learn the same thing first.
        state = branch.rng.getstate()
        branch.rng.seed(seed)
        own, branch.story.serial = branch.story.serial, itertools.count(5_000)
        branch.story.change()
        branch.story.serial = own
        branch.rng.setstate(state)
    for _ in range(branch.rng.choice([0, 1, 1, 2])):
        branch.round()
    for _ in range(branch.rng.choice([0, 1, 1, 2])):
        branch.source, branch.edited = branch.writer.revise(branch.source), True
    return branch


def _marks(source):
    return set(MARK.findall(source.decode()))


def _said(source):
    return Counter(mark_of(part.text) for part in Reading(source).statements)


def _learned(tree):
    return {mark_of(rule.statement.text): rule for rule in rules_of(tree)}


def _lost(base, sides, joined):
    for side in sides:
        written = side.writer.own & _marks(side.source) - _marks(base.source)
        learned = {*_learned(side.last.character), *_learned(base.last.character)}
        for mark in written - _marks(joined.files.module) - learned:
            yield f"fault: an edit was lost ({mark})"


def _faults(base, ours, theirs, joined):
    source = joined.files.module
    last = sidecar_from(joined.files.sidecar, MODULE)
    said, now, old = _said(source), _learned(last.character), base.last.character
    shown = {m for c in joined.conflicts for m in MARK.findall(str(c))}
    yield from _lost(base, (ours, theirs), joined)
    for side, other in ((ours, theirs), (theirs, ours)):
        has, learned = _said(side.source), _learned(side.last.character)
        for mark in learned.keys() - has.keys():
            wanted = other.writer.own | other.settled | shown | _taken_back(base, other)
            if mark in said and mark in side.writer.removed - wanted:
                yield f"fault: a deleted rule came back ({mark})"
        touched = other.writer.reshaped | other.settled | side.writer.reshaped | shown
        touched |= {other.behaviours.get(mark) for mark in other.writer.removed}
        still = {r.statement.evidence.behaviour for r in rules_of(other.last.character)}
        was = {rule.statement.evidence.behaviour for rule in rules_of(old)}
        for mark, rule in learned.items():
            does = rule.statement.evidence.behaviour
            if does in was | still or mark not in has:
                continue
            if mark not in now:
                yield f"fault: a learned rule counts as a hand edit ({mark})"
            above = {
                does,
                mark_of(rule.topic),
                *(mark_of(q.text) for q, _ in rule.path),
            }
            if said[mark] != has[mark] and not touched & above:
                yield f"fault: a learned rule is missing or doubled ({mark})"
    # A compile that learns nothing new, but is made to merge, changes no statement.
    tree = replace(last.character, chapters=last.character.chapters + 1)
    again = merge_module(source, last, tree, str(MODULE), {"all": "mine"})
    if _said(again.source) != said:
        yield "fault: the next compile changed the rules"
    ours.after = Reading(source)
    yield from ours.runs(source)


def _taken_back(base, branch):
    return _said(branch.source).keys() - _said(base.source).keys() & base.writer.removed
