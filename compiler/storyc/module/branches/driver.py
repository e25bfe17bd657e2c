"""The git merge driver, and setting it up."""

from __future__ import annotations

import os
import shlex
import sys
from collections.abc import Callable
from pathlib import Path

from storyc.errors import StorycError
from storyc.module.branches.git import (
    MARKER,
    file_at,
    git,
    meetings_in_driver,
    merged_text,
    own_file,
)
from storyc.module.branches.joining import Files, join, new_names
from storyc.module.pair import paths_of
from storyc.module.text import plain
from storyc.saving import contents, replace_file

SUFFIXES = (".py", ".lock.json", ".lines.jsonl")
_FINISH = "run `storyc compile` to finish this merge."


def set_up_git(folder: Path) -> Path:
    """Name the driver in a clone's config and `.gitattributes`. Return the latter."""
    if not (top := git(folder, "rev-parse", "--show-toplevel")):
        raise StorycError(f"{folder}: not in a git checkout. Run this inside one.")
    # By its full path, for git clients with another PATH. -P keeps the checkout's own
    # Python files from being imported.
    python = shlex.quote(Path(sys.executable).as_posix())
    command = f"{python} -P -m storyc git-merge -- %O %A %B %P"
    for key, value in (("driver", command), ("recursive", "text")):
        if git(folder, "config", "--local", f"merge.storyc.{key}", value) is None:
            raise StorycError(f"{folder}: cannot write git's config. Allow it.")
    path = Path(os.fsdecode(top.rstrip(b"\r\n")), ".gitattributes")
    _add_attributes(path)
    # The clone's own file holds on branches that are older than the committed one.
    _add_attributes(own_file(folder, "info/attributes"))
    return path


def _add_attributes(path: Path) -> None:
    before = contents(path) or b""
    have = [row.split() for row in plain(before).splitlines()]
    end = b"\r\n" if b"\r\n" in before else b"\n"
    rows = [
        pattern + b" merge=storyc" + end
        for pattern in (f"character_*{suffix}".encode() for suffix in SUFFIXES)
        if not any(row[:1] == [pattern] and b"merge=storyc" in row for row in have)
    ]
    gap = end if rows and before and not before.endswith(b"\n") else b""
    path.parent.mkdir(exist_ok=True)
    replace_file(path, before + gap + b"".join(rows))


def drive(
    base: Path, ours: Path, theirs: Path, path: Path, warn: Callable[[str], None]
) -> bool:
    """Merge git's three versions of a file into `ours`. Return whether that is all."""
    given = [each.read_bytes() for each in (base, ours, theirs)]
    try:
        merged = _joined(path, given, base, theirs, warn)
        clean = not MARKER.search(merged)
    except StorycError as error:
        warn(str(error))
        merged, clean = merged_text(given[0], given[1], given[2]), False
    ours.write_bytes(merged)
    return clean


def _joined(
    path: Path,
    given: list[bytes],
    base: Path,
    theirs: Path,
    warn: Callable[[str], None],
) -> bytes:
    at = next((n for n, end in enumerate(SUFFIXES) if path.name.endswith(end)), 0)
    module = path.with_name(path.name.removesuffix(SUFFIXES[at]) + ".py")
    for meeting in meetings_in_driver(path, base, theirs):
        if [file_at(commit, path) or b"" for commit in meeting[:3]] == given:
            break
    else:
        # As after a rename. Any other character_*.py of the game's merges as text.
        if at or b"\nCHARACTER = " in given[1]:
            raise StorycError(f"{path}: {_FINISH}")
        return merged_text(given[0], given[1], given[2])
    sides = [
        Files(*(file_at(commit, each) or b"" for each in paths_of(module)))
        for commit in meeting[:3]
    ]
    if not all(side.module and side.sidecar for side in sides[1:]):
        # Some other character_*.py of the game's.
        return merged_text(given[0], given[1], given[2])
    if any(new_names(module, sides)):
        raise StorycError(f"{path}: {_FINISH}")
    joined = join(module, sides, {})
    # git asks only about files that both sides changed, and takes the others whole.
    asked = [len(set(versions)) == 3 for versions in zip(*sides, strict=True)]
    if joined.conflicts or any(
        not is_asked and plain(wanted) != plain(merged_text(was, mine, other))
        for is_asked, wanted, was, mine, other in zip(
            asked, joined.files, *sides, strict=True
        )
    ):
        raise StorycError(f"{path}: {_FINISH}")
    for note in joined.notes if at == 1 else ():
        warn(f"{path}: {note}")
    return joined.files[at]
