"""Writing a file that a person may go on to edit."""

from __future__ import annotations

import os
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
    draft = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        draft.write_bytes(text.encode())
        os.replace(draft, path)
    finally:
        draft.unlink(missing_ok=True)


def already_there(path: Path) -> StorycError:
    """Return the refusal to replace a file."""
    return StorycError(
        f"{path}: already exists, and may hold your edits. Delete it, or give "
        "another --out."
    )
