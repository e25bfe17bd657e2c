"""Asking git: which commits meet in a merge, what they hold, and its merge of text."""

from __future__ import annotations

import os
import re
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from storyc.errors import StorycError
from storyc.saving import contents

# How far back a merge is sought whose sidecar no compile has rewritten since.
RECENT_COMMITS = 50
# How far back the original of a rebased or cherry-picked commit is sought.
ORIGINALS = 2_000

MARKER = re.compile(rb"^(<{7}|>{7}) .*", re.MULTILINE)


class Meeting(NamedTuple):
    """The three commits of a merge, a cherry-pick or a step of a rebase."""

    base: str
    ours: str
    theirs: str
    result: str = ""
    """The commit that it made. Empty while it is under way."""


def run_git(folder: Path, *arguments: str) -> subprocess.CompletedProcess[bytes]:
    """Run git in a folder. Raise FileNotFoundError if it is not installed."""
    command = ["git", "--literal-pathspecs", "-C", str(folder), *arguments]
    return subprocess.run(command, capture_output=True, stdin=subprocess.DEVNULL)


def git(folder: Path, *arguments: str) -> bytes | None:
    """Return what git prints, or None if it fails or is not installed."""
    try:
        run = run_git(folder, *arguments)
    except FileNotFoundError:
        return None
    return None if run.returncode else run.stdout


def own_file(folder: Path, name: str) -> Path:
    """Return where git keeps one of its own files, for a folder in a checkout."""
    place = git(folder, "rev-parse", "--git-path", name) or name.encode()
    return folder / os.fsdecode(place.rstrip(b"\r\n"))


def file_at(commit: str, path: Path) -> bytes | None:
    """Return a file as a commit has it."""
    # The driver may run before git has made the file's folder.
    folder = next(each for each in path.parents if each.is_dir())
    name = path.relative_to(folder).as_posix()
    return git(folder, "cat-file", "blob", f"{commit}:./{name}")


def merged_text(base: bytes, ours: bytes, theirs: bytes, clash: str = "") -> bytes:
    """Merge as git does. A `clash` gets markers, or "diff3", "ours" or "theirs"."""
    if base in (ours, theirs) or ours == theirs:
        return theirs if ours == base else ours
    sides = {"ours": ours, "base": base, "theirs": theirs}
    with tempfile.TemporaryDirectory() as folder:
        for name, data in sides.items():
            Path(folder, name).write_bytes(data)
        options = [f"--{clash}"] if clash else []
        command = ["git", "merge-file", "--stdout", *options, *sides]
        run = subprocess.run(command, capture_output=True, cwd=folder)
    # Up to 127, the status counts the conflicts.
    if not 0 <= run.returncode <= 127:
        raise StorycError(f"git merge-file: {run.stderr.decode(errors='replace')}")
    return run.stdout


def meetings_in_driver(path: Path, base: Path, theirs: Path) -> Iterator[Meeting]:
    """Yield what git may be merging: it gives a driver three files, and no commits."""
    here = Path()
    for name in os.environ:
        if head := re.fullmatch("GITHEAD_([0-9A-Fa-f]+)", name):
            yield from _merging(here, "HEAD", head[1])
    search = ["log", "--format=%H", "-m", "--all", "--reflog", "--full-history"]
    for file in (theirs, base):
        for blob in _words(here, "hash-object", "--no-filters", str(file)):
            for commit in _words(
                here, *search, f"--find-object={blob}", "--", str(path)
            ):
                yield Meeting(f"{commit}^", "HEAD", commit)
                yield Meeting(commit, "HEAD", f"{commit}^")


def meetings_in(folder: Path) -> Iterator[Meeting]:
    """Yield the merge that is under way, and then the latest in a folder's history."""
    if not _words(folder, "rev-parse", "--verify", "HEAD"):
        return
    for head in _words(folder, "rev-parse", "--verify", "MERGE_HEAD"):
        yield from _merging(folder, "HEAD", head)
    squashed = contents(own_file(folder, "SQUASH_MSG")) or b""
    if tip := re.search(rb"^commit ([0-9a-f]+)", squashed, re.MULTILINE):
        yield from _merging(folder, "HEAD", tip[1].decode())
    rebasing = any(own_file(folder, f"rebase-{x}").exists() for x in ("merge", "apply"))
    # REBASE_HEAD may outlast its rebase.
    for name in ("CHERRY_PICK_HEAD", *["REBASE_HEAD"] * rebasing):
        for head in _words(folder, "rev-parse", "--verify", name):
            yield Meeting(f"{head}^", "HEAD", head)
    for head in _words(folder, "rev-parse", "--verify", "REVERT_HEAD"):
        yield Meeting(head, "HEAD", f"{head}^")
    originals = _log(
        folder, f"-{ORIGINALS}", "--all", "--reflog", "--no-merges", "--", "."
    )
    for commit, parents, time, authored in _log(
        folder, f"-{RECENT_COMMITS}", "HEAD", "--"
    ):
        if len(parents) == 2:
            for meeting in _merging(folder, parents[0], parents[1], commit):
                both = (_differ(folder, meeting.base, x, ":./") for x in parents)
                # `git merge -s ours` wants nothing of the other side.
                if all(both) and _differ(folder, parents[0], commit, ":"):
                    yield meeting
        elif parents:
            for original, above, earlier, same in originals:
                if same == authored and earlier < time and above:
                    yield Meeting(above[0], parents[0], original, commit)


def _differ(folder: Path, one: str, other: str, where: str) -> bool:
    return _words(folder, "rev-parse", one + where) != _words(
        folder, "rev-parse", other + where
    )


def _merging(folder: Path, ours: str, theirs: str, made: str = "") -> Iterator[Meeting]:
    for base in _words(folder, "merge-base", ours, theirs):
        yield Meeting(base, ours, theirs, made)


def _log(folder: Path, *which: str) -> list[tuple[str, list[str], int, str]]:
    """Return each commit, its parents, its time, and what a rebase leaves as it is."""
    form = "--format=%H%x00%P%x00%ct%x00%at %ae %s"
    log = git(folder, "log", "--no-show-signature", form, "--full-history", *which)
    rows = (x.decode(errors="replace").split("\0") for x in (log or b"").splitlines())
    return [(row[0], row[1].split(), int(row[2]), row[3]) for row in rows if row[3:]]


def _words(folder: Path, *arguments: str) -> list[str]:
    return (git(folder, *arguments) or b"").decode(errors="replace").split()
