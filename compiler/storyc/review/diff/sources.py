"""Find the two versions of each module, on disk or in git."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from pathlib import Path

from storyc.errors import StorycError
from storyc.module.branches.git import run_git
from storyc.module.limits import MAX_MODULE_BYTES
from storyc.module.lines import lines_path
from storyc_runtime.recall import MAX_FILE_BYTES

_FILE_NAME = "character_*.py"
# A game has other files of that name, such as character_controller.py.
_MARK = re.compile(rb"\bCHARACTER\s*[:=]|\bdef parse_by_scene\b")
_GIT_LINK = b"120000"


@dataclass(frozen=True)
class ModuleCopy:
    """One version of one file."""

    path: str
    data: bytes
    revision: str | None = None
    lines: bytes = b""
    """The file of lines for recall that lies beside it."""

    @property
    def label(self) -> str:
        return f"{self.revision}:{self.path}" if self.revision else self.path


Sides = tuple[ModuleCopy | None, ModuleCopy | None]


def on_disk(old: Path, new: Path) -> list[Sides]:
    """Pair two files, or the modules under two folders."""
    for path in (old, new):
        if not (path.is_file() or path.is_dir()):
            raise StorycError(f"{path}: no such file or folder. Check the path.")
    if old.is_file() and new.is_file():
        was, now = _read(old), _read(new)
        # A module that was copied by itself has not lost its lines.
        if not (lines_path(old).exists() and lines_path(new).exists()):
            was, now = replace(was, lines=b""), replace(now, lines=b"")
        return [(was, now)]
    if old.is_file() or new.is_file():
        raise StorycError(
            f"{old} and {new}: one is a file and one a folder. Name two of a kind."
        )
    before, after = (
        {str(path.relative_to(root)): _read(path) for path in _search(root)}
        for root in (old, new)
    )
    return _paired(before, after, f"{old} or {new}")


def in_git(revision: str, path: Path) -> list[Sides]:
    """Pair what a revision holds at this file or folder with what is there now."""
    folder = next(each for each in (path, *path.parents) if each.is_dir())
    inside = str(path.relative_to(folder))
    _git(folder, "rev-parse", "--show-toplevel")
    verify = ("rev-parse", "--quiet", "--verify", "--end-of-options")
    unknown = (
        f"{revision}: git knows no such revision. Name a commit, branch or tag; "
        "a shallow clone may have to fetch it first."
    )
    named = _git(folder, *verify, revision, failure=unknown).decode().strip()
    tree = _git(folder, *verify, f"{named}^{{tree}}", failure=unknown).decode().strip()

    def wanted(name: str) -> bool:
        return name == inside or fnmatchcase(Path(name).name, _FILE_NAME)

    beside = [_lines_of(inside)] if Path(inside).name else []
    listing = _git(folder, "ls-tree", "-rlz", tree, "--", inside, *beside)
    entries = {}
    for row in listing.split(b"\0")[:-1]:
        details, _, raw_name = row.partition(b"\t")
        entries[os.fsdecode(raw_name)] = details.split()

    def lines_at(name: str) -> bytes:
        _, kind, blob, size = entries.get(_lines_of(name), [b""] * 4)
        readable = kind == b"blob" and int(size) <= MAX_FILE_BYTES
        return _git(folder, "cat-file", "blob", blob.decode()) if readable else b""

    before = {}
    for name, (mode, kind, blob, size) in entries.items():
        if kind != b"blob" or not wanted(name):
            continue
        where = f"{revision}:{folder / name}"
        if mode == _GIT_LINK:
            raise StorycError(f"{where}: a symbolic link. Name what it points to.")
        if int(size) > MAX_MODULE_BYTES:
            raise StorycError(_too_large(where))
        data = _git(folder, "cat-file", "blob", blob.decode())
        before[name] = ModuleCopy(str(folder / name), data, revision, lines_at(name))

    if path.is_file() or inside in before:
        return [(before.get(inside), _read(path) if path.is_file() else None)]
    listed = _git(folder, "ls-files", "-coz", "--exclude-standard", "--", inside)
    names = filter(wanted, map(os.fsdecode, listed.split(b"\0")))
    after = {
        name: _read(folder / name)
        for name in {*names, *before}
        if (folder / name).is_file()
    }
    return _paired(before, after, f"{path}, now or at {revision}")


def _search(root: Path) -> Iterator[Path]:
    def refuse(error: OSError) -> None:
        raise error

    for folder, inner, files in os.walk(root, onerror=refuse):
        inner[:] = [name for name in inner if not name.startswith(".")]
        paths = (Path(folder, name) for name in files if fnmatchcase(name, _FILE_NAME))
        yield from filter(Path.is_file, paths)


def _read(path: Path) -> ModuleCopy:
    if path.stat().st_size > MAX_MODULE_BYTES:
        raise StorycError(_too_large(str(path)))
    beside = lines_path(path)
    # The runtime passes over a larger file too.
    readable = beside.is_file() and beside.stat().st_size <= MAX_FILE_BYTES
    lines = beside.read_bytes() if readable else b""
    return ModuleCopy(str(path), path.read_bytes(), lines=lines)


def _lines_of(name: str) -> str:
    return lines_path(Path(name)).as_posix()


def _too_large(where: str) -> str:
    return (
        f"{where}: over {MAX_MODULE_BYTES:,} bytes is too large for a character "
        "module. Move your own code or data to another file."
    )


def _paired(
    before: dict[str, ModuleCopy], after: dict[str, ModuleCopy], where: str
) -> list[Sides]:
    pairs = [(before.get(name), after.get(name)) for name in sorted(before | after)]
    modules = [p for p in pairs if any(side and _MARK.search(side.data) for side in p)]
    if not modules:
        raise StorycError(
            f"No {_FILE_NAME} module is in {where}. "
            "Name the folder that `storyc compile` writes to."
        )
    return modules


def _git(folder: Path, *arguments: str, failure: str = "") -> bytes:
    try:
        run = run_git(folder, *arguments)
    except FileNotFoundError as error:
        raise StorycError(
            "git was not found. Install it, or compare two folders."
        ) from error
    if run.returncode:
        said = run.stderr.decode(errors="replace").strip().partition("\n")[0]
        raise StorycError(
            failure
            or f"{folder}: git says “{said}”. Run this in a git checkout, or compare "
            "two folders."
        )
    return run.stdout
