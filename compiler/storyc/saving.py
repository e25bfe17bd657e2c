"""Writing a file in one step, and never over a person's edit."""

from __future__ import annotations

import os
import shutil
import stat
from pathlib import Path

from storyc.errors import StorycError


def save_new(path: Path, text: str) -> None:
    """Write the text in one step, unless the file is there. It must then be equal."""
    if path.exists():
        # Git may have changed the line ends.
        if path.read_bytes().replace(b"\r\n", b"\n") != text.encode():
            raise already_there(path)
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    replace_file(path, text.encode())


def already_there(path: Path) -> StorycError:
    """Return the refusal to replace a file."""
    return StorycError(
        f"{path}: already exists, and may hold your edits. Delete it, or give "
        "another --out."
    )


def contents(path: Path) -> bytes | None:
    """Return a file's bytes, or None if there is no such file."""
    return path.read_bytes() if path.exists() else None


def draft_of(path: Path) -> Path:
    """Return where a file's new bytes wait: beside it, and hidden."""
    path = path.resolve()
    return path.with_name(f".{path.name}.tmp")


def replace_file(path: Path, data: bytes) -> None:
    """Replace a file in one step, keeping its permissions."""
    if contents(path) == data:
        return
    # Not the name of a module's draft, whose presence tells how a compile stopped.
    draft = draft_of(path).with_suffix(".new")
    try:
        fill_draft(draft, data, like=path)
        os.replace(draft, path.resolve())
    finally:
        discard(draft)


def refuse_read_only(path: Path) -> None:
    """Stop at a file that version control has locked, which Windows cannot replace."""
    if path.exists() and not path.stat().st_mode & stat.S_IWUSR:
        raise StorycError(
            f"{path}: is read-only. Check it out of version control (p4 edit), or make "
            "it writable."
        )


def discard(draft: Path) -> None:
    """Remove a file of our own, if it is there. Windows keeps a read-only one."""
    try:
        draft.unlink(missing_ok=True)
    except PermissionError:
        draft.chmod(stat.S_IRUSR | stat.S_IWUSR)
        draft.unlink()


def fill_draft(draft: Path, data: bytes, like: Path) -> None:
    """Write a draft through to the disk, with the permissions of another file."""
    refuse_read_only(like)
    discard(draft)
    with draft.open("wb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())
    if like.exists():
        shutil.copymode(like, draft)
