"""Write modules and sidecars into a folder, without ever losing an edit.

A module is unedited when it is what its sidecar's tree prints as. Two files cannot be
replaced in one step, so the new sidecar waits under a pending name while the module
is replaced: wherever a compile stops, one of the two sidecars vouches for the module.
"""

from __future__ import annotations

import os
import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path

from storyc.codegen.emit import emit
from storyc.codegen.names import module_filename
from storyc.codegen.parse import parse
from storyc.codegen.sidecar import Sidecar, dump_sidecar, read_sidecar, sidecar_path
from storyc.errors import StorycError

_ELSEWHERE = "or compile into another folder with --out."


def check_writable(out: Path, names: Sequence[str]) -> None:
    """Report at once all that would stop these characters' modules being written."""
    _check(out, names, {})


def write_modules(out: Path, sidecars: Sequence[Sidecar]) -> list[Path]:
    """Write each character's module and sidecar, and return the modules' paths."""
    names = [sidecar.character.name for sidecar in sidecars]
    sources = [emit(sidecar.character) for sidecar in sidecars]
    records = [dump_sidecar(sidecar) for sidecar in sidecars]
    modules = [out / module_filename(name) for name in names]
    _check(out, names, dict(zip(names, sources, strict=True)))
    try:
        out.mkdir(parents=True, exist_ok=True)
        for module, source, record in zip(modules, sources, records, strict=True):
            _write_pair(module, source, record)
    except OSError as error:
        raise StorycError(
            f"{out}: cannot write here ({error.strerror}). Mend that, {_ELSEWHERE}"
        ) from error
    return modules


def _check(out: Path, names: Sequence[str], sources: Mapping[str, str]) -> None:
    problems = _folder_problems(out)
    owners: dict[Path, str] = {}
    for name in dict.fromkeys(names):
        module = out / module_filename(name)
        owner = owners.setdefault(module, name)
        if owner != name:
            problems.append(
                f"{module}: {owner!r} and {name!r} give the same file name. Rename "
                "one in the story, or compile them into different folders."
            )
            continue
        try:
            _check_module(module, name, sources.get(name))
        except StorycError as error:
            problems.append(str(error))
        except OSError as error:
            problems.append(
                f"{module}: cannot be read ({error.strerror}). Mend that, {_ELSEWHERE}"
            )
    if problems:
        raise StorycError("\n".join(problems))


def _folder_problems(out: Path) -> list[str]:
    nearest = next(p for p in (out, *out.absolute().parents) if os.path.lexists(p))
    if not os.path.isdir(nearest):
        return [f"{nearest}: not a folder. Move it away, {_ELSEWHERE}"]
    if not os.access(nearest, os.W_OK | os.X_OK):
        return [f"{nearest}: no permission to write here. Allow it, {_ELSEWHERE}"]
    return []


def _check_module(module: Path, name: str, source: str | None) -> None:
    """Raise unless the module may be replaced. `source` is None before learning."""
    sidecar = sidecar_path(module)
    compiled = read_sidecar(sidecar).character if sidecar.exists() else None
    if compiled and compiled.name != name:
        raise _belongs_to(sidecar, compiled.name, name)
    if not module.exists():
        return
    if compiled is None:
        owner = parse(module.read_bytes(), str(module)).name
        if owner != name:
            raise _belongs_to(module, owner, name)
    if (source and _holds(module, source)) or _was_interrupted(module):
        return

    if compiled and not _holds(module, emit(compiled)):
        raise StorycError(
            f"{module}: edited since it was compiled, and storyc never overwrites "
            f"edits. Move it away to compile afresh, {_ELSEWHERE}"
        )
    if compiled is None and source:
        raise StorycError(
            f"{module}: has no {sidecar.name} beside it and is not what the story "
            "gives now, so it may hold edits. Restore the sidecar, move the module "
            f"away, {_ELSEWHERE}"
        )


def _belongs_to(path: Path, owner: str, name: str) -> StorycError:
    return StorycError(
        f"{path}: belongs to {owner!r}, and {name!r} gives the same file name. "
        f"Move the module and its sidecar away, {_ELSEWHERE}"
    )


def _pending_path(module: Path) -> Path:
    return module.with_name(f".{sidecar_path(module).name}.pending")


def _was_interrupted(module: Path) -> bool:
    """Whether a compile stopped between replacing the module and its sidecar."""
    pending = _pending_path(module)
    return pending.exists() and _holds(module, emit(read_sidecar(pending).character))


def _holds(path: Path, text: str) -> bool:
    """Whether the file holds this text, with either kind of line end."""
    return path.exists() and path.read_bytes().replace(b"\r\n", b"\n") == text.encode()


def _write_pair(module: Path, source: str, record: str) -> None:
    sidecar, pending = sidecar_path(module), _pending_path(module)
    # Finish the last compile first: its pending sidecar is about to be replaced.
    if _was_interrupted(module):
        _put(sidecar, pending.read_text(encoding="utf-8"))
    if not _holds(module, source):
        _put(pending, record)
        _put(module, source)
    _put(sidecar, record)
    pending.unlink(missing_ok=True)


def _put(path: Path, text: str) -> None:
    """Replace a file in one step, keeping its line ends and its permissions."""
    if _holds(path, text):
        return
    path = path.resolve()
    crlf = path.exists() and b"\r\n" in path.read_bytes()
    draft = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        with draft.open(
            "w", encoding="utf-8", newline="\r\n" if crlf else "\n"
        ) as file:
            file.write(text)
            file.flush()
            os.fsync(file.fileno())
        if path.exists():
            shutil.copymode(path, draft)
        os.replace(draft, path)
    finally:
        draft.unlink(missing_ok=True)
