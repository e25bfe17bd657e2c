"""Replace a module and its sidecar, so that no interruption can part the two.

Two files cannot be replaced in one step. So the new module waits as a draft, the new
sidecar waits under a pending name, and then the draft becomes the module. A pending
sidecar with no draft beside it is therefore the one that the module was made from.
"""

from __future__ import annotations

import hashlib
import json
import os
from pathlib import Path

from storyc.module.lines import lines_path
from storyc.module.sidecar import Sidecar, dump_sidecar, read_sidecar, sidecar_path
from storyc.saving import contents, discard, draft_of, fill_draft, replace_file


def paths_of(module: Path) -> tuple[Path, Path, Path]:
    """Return where a module, its sidecar and its lines lie."""
    return module, sidecar_path(module), lines_path(module)


def last_compiled(module: Path) -> Sidecar | None:
    """Return the sidecar of the last compile that got as far as the module."""
    path = _pending(module) if _was_interrupted(module) else sidecar_path(module)
    return read_sidecar(path) if path.exists() else None


def sidecar_bytes(module: Path, sidecar: Sidecar) -> bytes:
    """Return a sidecar's bytes, with the line ends of the one that it replaces."""
    record = dump_sidecar(sidecar).encode()
    crlf = b"\r\n" in (contents(sidecar_path(module)) or b"")
    return record.replace(b"\n", b"\r\n") if crlf else record


def write_pair(module: Path, source: bytes, record: bytes) -> None:
    """Write whichever of a module and its sidecar differ from these."""
    sidecar, pending, draft = sidecar_path(module), _pending(module), draft_of(module)
    if _was_interrupted(module):
        replace_file(sidecar, sidecar_bytes(module, read_sidecar(pending)))
    _abandon(module)
    if contents(module) != source:
        try:
            fill_draft(draft, source, like=module)
            waiting = {**json.loads(record), "replaces": _digests(module)}
            replace_file(pending, json.dumps(waiting).encode())
            os.replace(draft, module.resolve())
        finally:
            if draft.exists():
                _abandon(module)
    replace_file(sidecar, record)
    pending.unlink(missing_ok=True)


def _pending(module: Path) -> Path:
    return module.with_name(f".{sidecar_path(module).name}.pending")


def _abandon(module: Path) -> None:
    # In this order: without its draft, a pending sidecar would count.
    _pending(module).unlink(missing_ok=True)
    discard(draft_of(module))


def _was_interrupted(module: Path) -> bool:
    pending = contents(_pending(module))
    if pending is None or draft_of(module).exists():
        return False
    # Version control may since have put back the old module, or another sidecar.
    same_module, same_sidecar = (d.encode() in pending for d in _digests(module))
    return same_sidecar and not same_module


def _digests(module: Path) -> list[str]:
    return [
        hashlib.sha256(path.suffix.encode() + (contents(path) or b"")).hexdigest()
        for path in (module, sidecar_path(module))
    ]
