"""Reading a module and its sidecar, and saying why either cannot be read."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path

from storyc.errors import StorycError
from storyc.module.findings import Finding, Flaw
from storyc.module.limits import MAX_MODULE_BYTES, MAX_SIDECAR_BYTES
from storyc.module.read import ModuleFile, module_from
from storyc.module.sidecar import read_sidecar
from storyc.tree import Character

_MARKER = re.compile(rb"(<{7}|\|{7}|={7}|>{7})(?: .*)?")
_MARKER_WAY_OUT = {
    ".py": "Keep one side, or both, and delete the marker lines.",
    ".json": "Run `storyc compile`, which joins both sides from git.",
}
# The words by which the parser's refusals differ.
_REFUSALS = {
    "not valid Python": Flaw.SYNTAX_ERROR,
    "format is newer": Flaw.NEWER_FORMAT,
    "not a character module": Flaw.NOT_A_MODULE,
    "broken sidecar": Flaw.BROKEN_SIDECAR,
}


def read_checkable(path: Path) -> ModuleFile | list[Finding]:
    """Return the module, or what keeps it from being read."""
    try:
        data = _head_of(path, MAX_MODULE_BYTES)
    except OSError as error:
        return [_unreadable(path, error)]
    try:
        module = module_from(data, path)
    except StorycError as error:
        return list(_conflicts(path, data, True)) or [_refusal(path, error)]
    # A conflict inside a docstring is valid Python.
    return list(_conflicts(path, data, False)) or module


def read_compiled(path: Path) -> tuple[Character | None, list[Finding]]:
    """Return a sidecar's tree if there is one, and what is wrong with it."""
    try:
        if not path.exists():
            return None, []
        data = _head_of(path, MAX_SIDECAR_BYTES)
    except OSError as error:
        return None, [_unreadable(path, error)]
    try:
        return read_sidecar(path).character, []
    except StorycError as error:
        return None, list(_conflicts(path, data, True)) or [_refusal(path, error)]


def _head_of(path: Path, limit: int) -> bytes:
    """Read just enough to tell that a file is over the limit."""
    with path.open("rb") as file:
        return file.read(limit + 1)


def _conflicts(path: Path, data: bytes, broken: bool) -> Iterator[Finding]:
    """Yield the first marker of each conflict, also of one that is half cleared."""
    inside = False
    for number, line in enumerate(data.splitlines(), start=1):
        marker = _MARKER.fullmatch(line.removeprefix(b"\xef\xbb\xbf"))
        # In a sound file, a row of = underlines a heading.
        if not marker or (line.startswith(b"=") and not broken):
            continue
        if not inside or marker[1].startswith(b"<"):
            way_out = _MARKER_WAY_OUT.get(path.suffix, _MARKER_WAY_OUT[".py"])
            message = f"a git merge was left unfinished here. {way_out}"
            yield Finding(path, number, 1, Flaw.CONFLICT_MARKER, message)
        inside = not marker[1].startswith(b">")


def _refusal(path: Path, error: StorycError) -> Finding:
    rest = str(error).removeprefix(f"{path}:")
    place, _, message = rest.partition(" ")
    codes = (code for words, code in _REFUSALS.items() if words in message)
    cause = error.__cause__
    column = getattr(cause, "offset", None) or getattr(cause, "colno", None) or 1
    line = int(place[:-1]) if place[:-1].isdigit() else 1
    return Finding(path, line, max(column, 1), next(codes, Flaw.UNREADABLE), message)


def _unreadable(path: Path, error: OSError) -> Finding:
    message = f"cannot be read ({error.strerror}). Check the path and its permissions."
    return Finding(path, 1, 1, Flaw.UNREADABLE, message)
