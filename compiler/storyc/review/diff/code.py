"""Compare the hand-written code of two versions."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Literal

from storyc.module.frame import import_source
from storyc.review.diff.clauses import Condition
from storyc.review.diff.version import Piece, Version
from storyc.tree import rules_in

_Kind = Literal["added", "removed", "edited", "moved", "rebound", "surroundings"]


@dataclass(frozen=True)
class CodeChange:
    """Hand-written code that may now do something else."""

    kind: _Kind
    old: str | None = None
    new: str | None = None
    section: str | None = None
    when: Condition = ()


def compare_code(old: Version, new: Version) -> list[CodeChange]:
    """Return each piece that changed, moved, or refers to something else."""
    rules = [
        {
            (
                frozenset((q.text, answer) for q, answer in rule.path),
                rule.statement.text,
            )
            for section in version.character.sections
            for rule in rules_in(section)
        }
        for version in (old, new)
    ]
    shared = rules[0] & rules[1]

    def place(piece: Piece) -> Hashable:
        return piece.topic is None, piece.when, piece.above & shared

    def meaning(piece: Piece) -> Hashable:
        return piece.refers, frozenset(c for c in piece.calls if c[1] in shared)

    keys = [[(p.syntax, place(p), meaning(p)) for p in v.pieces] for v in (old, new)]
    gone: list[Piece] = []
    come: list[Piece] = []
    for tag, a, b, c, d in SequenceMatcher(None, keys[0], keys[1]).get_opcodes():
        if tag != "equal":
            gone += old.pieces[a:b]
            come += new.pieces[c:d]

    changes = list(_import_changes(old, new))
    for was, now in _take_pairs(gone, come, lambda piece: piece.syntax):
        moved = place(was) != place(now) or meaning(was) == meaning(now)
        changes.append(_change("moved" if moved else "rebound", was, now))
    for was, now in _take_pairs(gone, come, lambda p: (place(p), p.source.split()[:2])):
        changes.append(_change("edited", was, now))
    changes += [_change("removed", was, None) for was in gone]
    return changes + [_change("added", None, now) for now in come]


def _import_changes(old: Version, new: Version) -> Iterator[CodeChange]:
    """storyc itself adds an import with its first use, and drops it after the last."""
    for name in sorted(old.imports ^ new.imports):
        if (name in old.imports) == (name in old.needs) != (name in new.needs):
            continue
        if name in new.imports:
            yield CodeChange("added", new=import_source([name]))
        else:
            yield CodeChange("removed", old=import_source([name]))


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
