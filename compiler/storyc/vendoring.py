"""Copying the runtime into a game, and upgrading that copy."""

from __future__ import annotations

import hashlib
import json
import os
from dataclasses import dataclass
from importlib.metadata import distribution
from pathlib import Path

import storyc_runtime
from storyc.errors import StorycError
from storyc.saving import contents, replace_file

RUNTIME_FOLDER = Path(storyc_runtime.__file__).resolve().parent
# Each file's digest as it was copied, which tells an edit from an older version.
_RECORD = "vendored.json"


@dataclass(frozen=True)
class Vendored:
    """A game's copy of the runtime, and what was just done to it, by file name."""

    folder: Path
    changed: tuple[str, ...]
    edited: tuple[str, ...]
    """Left as a person changed them, since this runtime has nothing new there."""


def vendor_runtime(game: str | os.PathLike[str]) -> Vendored:
    """Make `game/storyc_runtime` match this runtime, or write nothing and say why."""
    folder = Path(game, RUNTIME_FOLDER.name)
    _refuse_wrong_place(folder)
    files, copied = _runtime_files(), _read_record(folder / _RECORD)
    new = {name: _digest(data) for name, data in files.items()}
    # Names come from the folder, so that no record can point outside it.
    here = {
        path.name: _digest(path.read_bytes())
        for path in folder.glob("*")
        if path.name in new or path.name in copied
    }
    differing = sorted(name for name in new | here if here.get(name) != new.get(name))
    edited = [n for n in differing if n in here and here[n] != copied.get(n)]
    if clashes := [name for name in edited if new.get(name) != copied.get(name)]:
        raise StorycError(
            "".join(f"{folder / name}: may hold your edits.\n" for name in clashes)
            + "This runtime differs there too, so nothing was written. Move these "
            "files away, run storyc vendor again, and redo the edits that you want."
        )
    changed = [name for name in differing if name not in edited]
    folder.mkdir(parents=True, exist_ok=True)
    for name in changed:
        if name in files:
            replace_file(folder / name, files[name])
        else:
            (folder / name).unlink()
    # Last, so that running again finishes an interrupted upgrade.
    if new != copied:
        record = json.dumps({"sha256": new}, indent=2, sort_keys=True)
        replace_file(folder / _RECORD, f"{record}\n".encode())
    return Vendored(folder, tuple(changed), tuple(edited))


def _refuse_wrong_place(folder: Path) -> None:
    if folder.resolve() == RUNTIME_FOLDER:
        raise StorycError(f"{folder}: is storyc's own runtime. Name a game's folder.")
    if folder.parent.resolve().name == folder.name:
        raise StorycError(f"{folder.parent}: is the copy. Name the folder above it.")
    for path in (folder.parent, folder):
        if path.exists() and not path.is_dir():
            raise StorycError(f"{path}: not a folder. Name your modules' folder.")


def _runtime_files() -> dict[str, bytes]:
    paths = [*RUNTIME_FOLDER.glob("*.py"), RUNTIME_FOLDER / "py.typed"]
    files = {path.name: path.read_bytes() for path in paths}
    # The licence asks to travel with every copy.
    if licence := distribution("storyc").read_text("licenses/LICENSE"):
        files["LICENSE"] = licence.encode()
    return files


def _read_record(path: Path) -> dict[str, str]:
    data = contents(path)
    try:
        return {} if data is None else dict(json.loads(data)["sha256"])
    except (KeyError, TypeError, ValueError, RecursionError) as error:
        raise StorycError(
            f"{path}: damaged. Restore it or delete it, and run storyc vendor again."
        ) from error


def _digest(data: bytes) -> str:
    # Git may have changed the line ends.
    return hashlib.sha256(data.replace(b"\r\n", b"\n")).hexdigest()
