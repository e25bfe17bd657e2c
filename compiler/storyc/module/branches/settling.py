"""Before a compile, finish any merge that git made without the driver."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from pathlib import Path

from storyc.errors import StorycError
from storyc.module.branches.git import (
    MARKER,
    Meeting,
    file_at,
    meetings_in,
    merged_text,
)
from storyc.module.branches.joining import (
    Files,
    join,
    mark_of,
    paths_of,
    plain,
    styled,
)
from storyc.module.merge.conflicts import MergeConflict, Side
from storyc.module.pair import write_pair
from storyc.module.read import modules_in
from storyc.module.write import locked
from storyc.saving import contents, replace_file


def settle_merges(
    out: Path, prefer: Mapping[str, Side], write: bool, warn: Callable[[str], None]
) -> dict[str, Side]:
    """Join both branches' files from git. Return the choices that are still unused."""
    modules = modules_in(out)
    meetings = list(meetings_in(out)) if modules else []
    read = cache(lambda commit, path: plain(file_at(commit, path) or b""))
    plans, conflicts = [], []
    for module in modules if meetings else ():
        found = _on_disk(module)
        disk = Files(*map(plain, found))
        if not (sides := _unsettled(module, disk, meetings, read)):
            continue
        favour = {sides[2].module: "theirs", sides[1].module: "ours"}.get(disk.module)
        joined = join(module, sides, prefer, favour or "")
        conflicts += joined.conflicts
        files = Files(
            _with_later_edits(
                module, disk.module, [x.module for x in sides], joined.files.module
            ),
            joined.files.sidecar,
            _with_later_edits(
                module, disk.lines, [x.lines for x in sides], joined.files.lines
            ),
        )
        if files != disk:
            plans.append(
                (module, found, Files(*map(styled, files, found)), joined.notes)
            )
    if unsettled := [each for each in conflicts if each.chosen is None]:
        raise MergeConflict(unsettled)
    for module, found, files, notes in plans:
        if not write:
            raise StorycError(
                f"{module}: a git merge is unfinished. Run `storyc compile`."
            )
        with locked(out):
            if _on_disk(module) != found:
                raise StorycError(f"{module}: changed just now. Compile again.")
            if files.lines != found.lines:
                replace_file(paths_of(module)[2], files.lines)
            write_pair(module, files.module, files.sidecar)
        for note in ("joined both branches' rules and edits, from git.", *notes):
            warn(f"{module}: {note}")
    used = {each.id for each in conflicts}
    return {name: side for name, side in prefer.items() if name not in used}


def _on_disk(module: Path) -> Files:
    return Files(*(contents(path) or b"" for path in paths_of(module)))


def _unsettled(
    module: Path,
    disk: Files,
    meetings: Sequence[Meeting],
    read: Callable[[str, Path], bytes],
) -> list[Files] | None:
    """Return the sides of the merge that left the sidecar as it is, if one did."""
    paths = paths_of(module)
    for *commits, result in meetings:
        if result and read(result, paths[1]) != disk.sidecar:
            continue
        base, ours, theirs = records = [read(commit, paths[1]) for commit in commits]
        if not (ours and theirs) or (result and len(set(records)) < 3):
            continue
        sides = [Files(*(read(commit, path) for path in paths)) for commit in commits]
        if sides[0] in sides[1:] or mark_of(sides).encode() in disk.sidecar:
            continue
        if MARKER.search(disk.sidecar) or disk.sidecar in (
            ours,
            theirs,
            merged_text(base, ours, theirs),
        ):
            return sides
    return None


def _with_later_edits(
    module: Path, now: bytes, sides: list[bytes], joined: bytes
) -> bytes:
    """Return the joined file, with what the writer has done since git's own merge."""
    by_git = merged_text(sides[0], sides[1], sides[2])
    if now in sides[1:] or MARKER.sub(b"", now) == MARKER.sub(b"", by_git):
        return joined
    if MARKER.search(by_git):
        if MARKER.search(now) and now != joined:
            raise StorycError(
                f"{module}: a git merge is half resolved. Clear the markers that are "
                "left in it or its lines, and compile again."
            )
        return now
    return merged_text(by_git, now, joined, "ours")
