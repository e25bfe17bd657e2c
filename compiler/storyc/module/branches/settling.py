"""Before a compile, finish any merge that git made without the driver."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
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
    Rename,
    join,
    mark_of,
    new_names,
)
from storyc.module.merge.conflicts import Conflict, MergeConflict, Side
from storyc.module.names import module_filename
from storyc.module.pair import paths_of, write_pair
from storyc.module.read import modules_in
from storyc.module.sidecar import sidecar_from, sidecar_path
from storyc.module.text import plain, styled
from storyc.module.write import locked
from storyc.saving import contents, replace_file


def settle_merges(
    out: Path,
    prefer: Mapping[str, Side],
    write: bool,
    warn: Callable[[str], None],
    rename: Rename,
) -> dict[str, Side]:
    """Join both branches' files from git. Return the choices that are still unused."""
    modules = modules_in(out)
    meetings = list(meetings_in(out)) if modules else []
    read = cache(lambda commit, path: plain(file_at(commit, path) or b""))
    plans, conflicts = [], list[Conflict]()
    for module in modules if meetings else ():
        found = _on_disk(module)
        disk = Files(*map(plain, found))
        sides, homes, under_way = _unsettled(module, disk, meetings, read)
        if not sides:
            continue
        favour = _taken(disk.module, [side.module for side in sides])
        joined = join(module, sides, prefer, favour, rename)
        conflicts += joined.conflicts
        files = joined.files
        for at in (0, 2):
            path, versions = paths_of(module)[at], [side[at] for side in sides]
            # git keeps what it wrote until the merge is committed.
            by_git = read("AUTO_MERGE", path) if under_way else b""
            now = _with_later_edits(path, disk[at], versions, by_git, files[at])
            files = files._replace(**{Files._fields[at]: now})
        if files != disk or joined.conflicts:
            # So that this is done, and asked, only once.
            files = files._replace(sidecar=joined.marked)
        # Where git sees no rename, it leaves the other side's files under the old name.
        left = [
            path
            for home, side in zip(homes, sides, strict=True)
            for path, data in zip(paths_of(home), side, strict=True)
            if home != module and data and plain(contents(path) or b"") == data
        ]
        if files != disk:
            files = Files(*map(styled, files, found))
            plans.append((module, found, files, left, joined.notes))
    if unsettled := [each for each in conflicts if each.chosen is None]:
        raise MergeConflict(unsettled)
    for module, found, files, left, notes in plans:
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
            for path in left:
                path.unlink(missing_ok=True)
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
) -> tuple[list[Files], list[Path], bool]:
    """Return the sides of a merge that left this sidecar, where they had the module,
    and if it is under way."""
    for *commits, result in meetings:
        if result and read(result, sidecar_path(module)) != disk.sidecar:
            continue
        homes = _homes(module, commits, read)
        places = list(zip(commits, map(paths_of, homes), strict=True))
        base, ours, theirs = records = [read(at, paths[1]) for at, paths in places]
        if not (ours and theirs):
            continue
        sides = [Files(*(read(at, path) for path in paths)) for at, paths in places]
        if sides[0] in sides[1:] or mark_of(sides).encode() in disk.sidecar:
            continue
        if result and len(set(records)) < 3:
            made = Files(*(read(result, path) for path in paths_of(module)))
            if not (_mismatched(made, sides) or any(new_names(module, sides))):
                continue
        if MARKER.search(disk.sidecar) or disk.sidecar in (
            ours,
            theirs,
            merged_text(base, ours, theirs),
        ):
            return sides, homes, not result
    return [], [], False


def _mismatched(made: Files, sides: list[Files]) -> bool:
    """Whether one side's file was taken whole, beside the other side's sidecar."""
    return any(
        len({each[at] for each in sides}) == 3 and made[at] == side[at]
        for side in sides[1:]
        if side.sidecar != made.sidecar
        for at in (0, 2)
    )


def _homes(
    module: Path, commits: Sequence[str], read: Callable[[str, Path], bytes]
) -> list[Path]:
    """Return where each commit has a module that a branch may have renamed."""
    records = [read(commit, sidecar_path(module)) for commit in commits]
    names = [module]
    for record in () if all(records) else filter(None, records):
        with suppress(StorycError):
            last = sidecar_from(record, module)
            olds = (k for k, v in last.renamed.items() if v == last.character.name)
            names += [module.with_name(module_filename(old)) for old in olds]
    return [
        next((x for x in names if read(commit, sidecar_path(x))), module)
        for commit in commits
    ]


def _taken(now: bytes, sides: list[bytes]) -> str:
    """Name the side whose file was taken whole, even if it has been edited since."""
    if now in sides[1:]:
        return "ours" if now == sides[1] else "theirs"
    rows, base, ours, theirs = (set(each.splitlines()) for each in (now, *sides))
    mine, other = ours - base - theirs, theirs - base - ours
    if MARKER.search(merged_text(sides[0], sides[1], sides[2])):
        for name, own, lost in ("ours", mine, other), ("theirs", other, mine):
            if lost and not lost & rows and (own & rows or not own):
                return name
    return ""


def _with_later_edits(
    path: Path, now: bytes, sides: list[bytes], by_git: bytes, joined: bytes
) -> bytes:
    """Return the joined file, with what the writer has done since git's own merge."""
    by_git = by_git or merged_text(sides[0], sides[1], sides[2])
    if taken := _taken(now, sides):
        by_git = sides[1 if taken == "ours" else 2]
    if now == joined or MARKER.sub(b"", now) == MARKER.sub(b"", by_git):
        return joined
    if MARKER.search(now):
        raise StorycError(
            f"{path}: a git merge is half resolved. Clear the markers that are left, "
            "and compile again."
        )
    both = merged_text(by_git, now, joined, "ours")
    return now if MARKER.search(both) else both
