"""Compare the hand-written code of two versions, and how a game may call them."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Literal

from storyc.module.frame import entry_source, frame_of, import_source
from storyc.module.names import TAKES_TURN
from storyc.module.sidecar import Conditions
from storyc.review.diff.pieces import Piece
from storyc.review.diff.version import ModuleVersion
from storyc.tree import comparisons_of, rules_in

_Kind = Literal["added", "removed", "edited", "moved", "surroundings"]


@dataclass(frozen=True)
class CodeChange:
    """Hand-written code that may now do something else."""

    kind: _Kind
    old: str | None = None
    new: str | None = None
    section: str | None = None
    when: Conditions = ()


def compare_code(old: ModuleVersion, new: ModuleVersion) -> list[CodeChange]:
    """Return each piece that came, went, changed or moved."""
    before, after = (
        {rule.statement.text for s in v.character.sections for rule in rules_in(s)}
        for v in (old, new)
    )

    def place(piece: Piece) -> Hashable:
        return piece.topic is None, piece.when, piece.above & before & after

    keys = [[(p.key, place(p)) for p in v.pieces] for v in (old, new)]
    gone: list[Piece] = []
    come: list[Piece] = []
    for tag, a, b, c, d in SequenceMatcher(None, keys[0], keys[1]).get_opcodes():
        if tag != "equal":
            gone += old.pieces[a:b]
            come += new.pieces[c:d]

    changes = [*_import_changes(old, new), *_calls_that_may_fail(old, new)]
    changes += _default_changes(old, new)
    for was, now in _take_pairs(gone, come, lambda piece: piece.key):
        changes.append(_change("moved", was, now))
    for was, now in _take_pairs(gone, come, lambda p: (place(p), p.source.split()[:2])):
        changes.append(_change("edited", was, now))
    changes += [_change("removed", was, None) for was in gone]
    return changes + [_change("added", None, now) for now in come]


def _import_changes(old: ModuleVersion, new: ModuleVersion) -> Iterator[CodeChange]:
    """storyc itself adds an import with its first use, and drops it after the last."""
    for name in sorted(old.imports ^ new.imports):
        if (name in old.imports) == (name in old.needs) != (name in new.needs):
            continue
        if name in new.imports:
            yield CodeChange("added", new=import_source([name]))
        else:
            yield CodeChange("removed", old=import_source([name]))


def _calls_that_may_fail(
    old: ModuleVersion, new: ModuleVersion
) -> Iterator[CodeChange]:
    """storyc itself adds the decorator with a first guard, and raises CHAPTERS."""
    for name, was in old.calls.items():
        now = new.calls.get(name, was)
        widened = now == f"@{TAKES_TURN}\n{was}"
        if now != was and (not widened or frame_of(old.character).takes_turn):
            yield CodeChange("edited", was, now)
    before, after = old.character.chapters, new.character.chapters
    if 0 < after < before:
        yield CodeChange("edited", f"CHAPTERS = {before}", f"CHAPTERS = {after}")
    elif after and not before and TAKES_TURN in old.needs:
        yield CodeChange("added", new=f"CHAPTERS = {after}")


def _default_changes(old: ModuleVersion, new: ModuleVersion) -> Iterator[CodeChange]:
    """A first default is no change, unless a guard was already failing without it."""
    before, after = (
        {x[0]: f"VARIABLES = {{{entry_source(*x)}}}" for x in v.character.variables}
        for v in (old, new)
    )
    tested = {name for each in comparisons_of(old.character) for name in each.names}
    for name in {**before, **after}:
        was, now = before.get(name), after.get(name)
        if was != now and (was or name in tested):
            kind: _Kind = "edited" if was and now else "removed" if was else "added"
            yield CodeChange(kind, was, now)


def _take_pairs(
    gone: list[Piece], come: list[Piece], key: Callable[[Piece], object]
) -> Iterator[tuple[Piece, Piece]]:
    keys = [key(piece) for piece in come]
    for was in list(gone):
        if (wanted := key(was)) in keys:
            at = keys.index(wanted)
            del keys[at]
            gone.remove(was)
            yield was, come.pop(at)


def _change(kind: _Kind, was: Piece | None, now: Piece | None) -> CodeChange:
    piece = [each for each in (was, now) if each][-1]
    old, new = (each.source if each else None for each in (was, now))
    return CodeChange(kind, old, new, piece.topic, piece.when)
