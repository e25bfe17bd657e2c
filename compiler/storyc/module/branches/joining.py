"""Join two branches' files for one character. No module is run.

Each side's module, and their ancestor's, is first brought to the rules that both
branches learned. The three then differ only by hand edits, which git merges as text.
"""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from storyc.module.branches.git import MARKER, merged_text
from storyc.module.branches.learned import joined_sidecar
from storyc.module.branches.neighbours import merged_source
from storyc.module.branches.threeway import changed, members
from storyc.module.emit import emit
from storyc.module.faults import faults_in
from storyc.module.lines import joined_lines, lines_path
from storyc.module.merge.conflicts import ALL, Conflict, Side
from storyc.module.merge.merging import Merged, merge_module
from storyc.module.merge.safety import new_faults
from storyc.module.read import module_from
from storyc.module.sidecar import (
    Edits,
    Sidecar,
    dump_sidecar,
    sidecar_from,
    sidecar_path,
)
from storyc.module.text import plain, styled
from storyc.tree import Character, rules_in

_MARK_DIGITS = 12


class Files(NamedTuple):
    """A character's files. One that is not there is empty."""

    module: bytes
    sidecar: bytes
    lines: bytes = b""


Rename = Callable[[Path, Files, Mapping[str, str], Files, Files], Files]
"""Gives a side new names. It is told of the ancestor, and of the side that has them."""


@dataclass(frozen=True)
class Joined:
    """The files, with git's markers where two hand edits clash."""

    files: Files
    conflicts: tuple[Conflict, ...]
    """Between one branch's edit and what the other learned."""
    notes: tuple[str, ...]
    marked: bytes
    """The sidecar that names this join, even where one side's would do."""


def mark_of(sides: Sequence[Files]) -> str:
    """Return the name by which a sidecar says that it has joined these."""
    both = sorted(plain(b"".join(side)) for side in sides[1:])
    return hashlib.sha256(b"".join(both)).hexdigest()[:_MARK_DIGITS]


def new_names(module: Path, sides: Sequence[Files]) -> tuple[dict[str, str], ...]:
    """Return the renames since the ancestor: ours, and theirs."""
    base, ours, theirs = (
        sidecar_from(x.sidecar, sidecar_path(module)).renamed if x.sidecar else {}
        for x in sides
    )
    return tuple(dict(x.items() - base.items()) for x in (ours, theirs))


def _named_alike(module: Path, sides: list[Files], rename: Rename) -> list[Files]:
    base, ours, theirs = sides
    mine, other = new_names(module, sides)

    def given(
        side: Files, names: Mapping[str, str], had: Collection[str], by: Files
    ) -> Files:
        due = {old: new for old, new in sorted(names.items()) if old not in had}
        return (
            rename(module, side, due, base, by)
            if due and side.module and side.sidecar
            else side
        )

    return [
        given(given(base, mine, (), ours), other, mine, theirs),
        given(ours, other, mine, theirs),
        given(theirs, mine, other, ours),
    ]


def join(
    module: Path,
    sides: Sequence[Files],
    prefer: Mapping[str, Side],
    favour: str = "",
    rename: Rename | None = None,
) -> Joined:
    """Join the ancestor's files, ours and theirs. Clashes go to `favour`, if given."""
    given = [Files(*map(plain, side)) for side in sides]
    base, ours, theirs = named = (
        _named_alike(module, given, rename) if rename else given
    )
    lasts = [sidecar_from(x.sidecar, sidecar_path(module)) for x in (ours, theirs)]
    empty = Sidecar(Character(lasts[0].character.name), {})
    was = sidecar_from(base.sidecar, sidecar_path(module)) if base.sidecar else empty
    notes: list[str] = []
    sidecar = joined_sidecar(was, lasts[0], lasts[1], notes.append)

    def brought(source: bytes, last: Sidecar, choices: Mapping[str, Side]) -> Merged:
        source = source or emit(last.character).encode()
        return merge_module(source, last, sidecar.character, str(module), choices)

    old = brought(base.module, was, {ALL: "mine"})
    # The branch that learned it has settled these, and its side of the text says how.
    settled: dict[str, Side] = {each.id: "mine" for each in old.conflicts}
    mine = brought(ours.module, lasts[0], {**prefer, **settled})
    other = brought(theirs.module, lasts[1], {**prefer, **settled})
    conflicts = [x for x in (*mine.conflicts, *other.conflicts) if x.id not in settled]
    source = merged_source(old.source, mine.source, other.source, favour)
    if not MARKER.search(source) and _is_worse(module, source, mine, other):
        # The edits do not touch, but clash: with no ancestor, every difference shows.
        source = merged_text(b"", mine.source, other.source)

    lines, recall = joined_lines(
        lines_path(module),
        [side.lines for side in (base, ours, theirs)],
        [last.recall for last in (was, *lasts)],
        lambda *texts: merged_text(texts[0], texts[1], texts[2], favour),
    )
    edits = _edits(was.edits, old.edits, mine.edits, other.edits)
    sidecar = replace(sidecar, edits=edits, recall=recall, joined=mark_of(sides))
    marked = record = dump_sidecar(sidecar).encode()
    if named == given and len({side.sidecar for side in given}) < 3:
        # git takes this one without asking, and it will do unless it forgets an edit.
        taken = lasts[base.sidecar == ours.sidecar]
        if source in (ours.module, theirs.module) or not _forgets(taken, edits):
            record = changed(base.sidecar, ours.sidecar, theirs.sidecar)
    files = Files(*map(_in_style, (source, record, lines), *sides))
    return Joined(files, tuple(conflicts), tuple(notes), marked)


def _is_worse(module: Path, source: bytes, *sides: Merged) -> bool:
    """Whether the joined module has a fault that neither side's had."""
    after = module_from(source, module)
    if not any(faults_in(after)):
        return False
    gained = [set(new_faults(module_from(x.source, module), after)) for x in sides]
    return bool(set.intersection(*gained))


def _in_style(data: bytes, base: bytes, ours: bytes, theirs: bytes) -> bytes:
    return styled(data, changed(*(styled(b"\n", x) for x in (base, ours, theirs))))


def _edits(before: Edits, base: Edits, ours: Edits, theirs: Edits) -> Edits:
    """A side gives up only the claims that it had, not those just made for it."""
    rules = [claim for claim in base.rules if claim in before.rules]
    topics = [topic for topic in base.sections if topic in before.sections]
    return Edits(
        tuple(members(rules, ours.rules, theirs.rules)),
        tuple(members(topics, ours.sections, theirs.sections)),
    )


def _forgets(sidecar: Sidecar, edits: Edits) -> bool:
    """Whether an edit is neither noted in the sidecar nor plain from its tree."""
    sections = sidecar.character.sections
    known = {rule.statement.text for each in sections for rule in rules_in(each)}
    known |= {claim.statement for claim in sidecar.edits.rules}
    return any(claim.statement not in known for claim in edits.rules)
