"""Reading a module and its sidecar, and saying why either cannot be read."""

from __future__ import annotations

import re
import warnings
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from storyc.errors import StorycError
from storyc.module.findings import Fault, Finding
from storyc.module.limits import MAX_MODULE_BYTES, MAX_SIDECAR_BYTES
from storyc.module.parse import parse_module
from storyc.module.sidecar import read_sidecar
from storyc.module.syntax import read_python
from storyc.nlp.lexicon import load_lexicon
from storyc.review.check.expressions import Imports
from storyc.review.check.flow import Flow, Function
from storyc.review.check.source import Source
from storyc.review.check.walk import flow_of
from storyc.review.check.wording import Phrasebook
from storyc.tree import Character

_MARKER = re.compile(rb"(<{7}|\|{7}|={7}|>{7})(?: .*)?")
_MARKER_WAY_OUT = {
    ".py": "Keep one side, or both, and delete the marker lines.",
    ".json": "Take one side whole (`git checkout --ours FILE`), and compile again.",
}
# The words by which the parser's refusals differ.
_REFUSALS = {
    "not valid Python": Fault.SYNTAX_ERROR,
    "format is newer": Fault.NEWER_FORMAT,
    "not a character module": Fault.NOT_A_MODULE,
    "broken sidecar": Fault.BROKEN_SIDECAR,
}


@dataclass(frozen=True)
class Module:
    """A module, ready to be checked."""

    character: Character
    data: bytes
    source: Source
    flows: Mapping[str, Flow]
    """By function. As in Python, the last definition of a name is what counts."""
    compiled: Character | None
    phrasebook: Phrasebook

    @property
    def name(self) -> str:
        return self.character.name


def read_module(path: Path, compiled: Character | None) -> Module | list[Finding]:
    """Return the module, or what keeps it from being read."""
    try:
        data = _head_of(path, MAX_MODULE_BYTES)
    except OSError as error:
        return [_unreadable(path, error)]
    return module_from(data, path, compiled)


def module_from(
    data: bytes, path: Path, compiled: Character | None
) -> Module | list[Finding]:
    """Return the module that these bytes hold, or why they hold none."""
    try:
        character = parse_module(data, str(path)).character
    except StorycError as error:
        return list(_conflicts(path, data, True)) or [_refusal(path, error)]
    # A conflict inside a docstring is valid Python.
    if conflicts := list(_conflicts(path, data, False)):
        return conflicts
    with warnings.catch_warnings(action="ignore"):
        python = read_python(data, str(path))
    imports = Imports(python)
    functions = (node for node in python.body if isinstance(node, Function))
    flows = {function.name: flow_of(function, imports) for function in functions}
    source = Source(path, data, python)
    return Module(character, data, source, flows, compiled, Phrasebook(load_lexicon()))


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
            yield Finding(path, number, 1, Fault.CONFLICT_MARKER, message)
        inside = not marker[1].startswith(b">")


def _refusal(path: Path, error: StorycError) -> Finding:
    rest = str(error).removeprefix(f"{path}:")
    place, _, message = rest.partition(" ")
    codes = (code for words, code in _REFUSALS.items() if words in message)
    cause = error.__cause__
    column = getattr(cause, "offset", None) or getattr(cause, "colno", None) or 1
    line = int(place[:-1]) if place[:-1].isdigit() else 1
    return Finding(path, line, max(column, 1), next(codes, Fault.UNREADABLE), message)


def _unreadable(path: Path, error: OSError) -> Finding:
    message = f"cannot be read ({error.strerror}). Check the path and its permissions."
    return Finding(path, 1, 1, Fault.UNREADABLE, message)
