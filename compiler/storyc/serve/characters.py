"""The characters of one folder, kept up to date while a writer edits them."""

from __future__ import annotations

import logging
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from types import FrameType, ModuleType
from typing import Any

from storyc.errors import StorycError
from storyc.review.scene_tests.importing import crash_in
from storyc.serve.loading import load_module
from storyc_runtime import FixedAnswers, advance, use

REHEARSAL = "Someone: Hello."
# A reload takes milliseconds. One that hangs must not hold up the other requests.
_RELOAD_SECONDS = 0.5
# Lines run in a rehearsal. A large module takes a few thousand.
_MOST_STEPS = 1_000_000

_log = logging.getLogger("storyc.serve")
_Stamp = tuple[int, int, int, int]


@dataclass(frozen=True)
class LoadedCharacter:
    """A character, and the last version of its file that worked."""

    name: str
    path: Path
    module: ModuleType


@dataclass(frozen=True)
class LoadedCast:
    """Who can be played now, by file, and what is wrong with any file."""

    roles: dict[Path, LoadedCharacter]
    problems: dict[Path, str]

    @property
    def cast(self) -> list[LoadedCharacter]:
        """The roles, in the order of their names."""
        return sorted(self.roles.values(), key=lambda role: role.name)

    def find(self, name: str) -> LoadedCharacter | None:
        """Look a name up. It is never made into a path."""
        roles = self.roles.values()
        same = [role for role in roles if role.name == name]
        alike = [role for role in roles if role.name.casefold() == name.casefold()]
        return next(iter(same or alike), None)


class ModuleFolder:
    """Loads each character_*.py in a folder, and again whenever it changes."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._stamps: dict[Path, _Stamp] = {}
        self._loaded = LoadedCast({}, {})
        self._lock = threading.Lock()

    def loaded(self) -> LoadedCast:
        """Return the characters as their files now stand."""
        if self._lock.acquire(timeout=_RELOAD_SECONDS):
            try:
                self._refresh()
            finally:
                self._lock.release()
        return self._loaded

    def _refresh(self) -> None:
        before, now = self._stamps, _stamps(self._folder)
        if now == before:
            return
        self._stamps = now
        changed = {path for path, _ in before.items() ^ now.items()}
        # Any module may import a file that lies beside it.
        stale = changed if all(map(_is_module, changed)) else now.keys()
        old = self._loaded
        roles = {path: role for path, role in old.roles.items() if path in now}
        problems = {}
        for path in sorted(filter(_is_module, now)):
            if path not in stale and path not in old.problems:
                continue
            try:
                roles[path] = self._load(path, roles)
                if before:
                    _log.info("%s: loaded %s.", path, roles[path].name)
            except StorycError as error:
                kept = " The last good version still plays." if path in roles else ""
                problems[path] = f"{error}{kept}"
                if problems[path] != old.problems.get(path):
                    _log.warning("%s", problems[path])
        for path in old.roles.keys() - roles.keys():
            _log.info("%s: gone, and no longer served.", path)
        self._loaded = LoadedCast(roles, problems)

    def _load(self, path: Path, roles: dict[Path, LoadedCharacter]) -> LoadedCharacter:
        if path.is_symlink() and path.resolve().parent != self._folder.resolve():
            raise StorycError(f"{path}: a link out of the folder. Copy the file in.")
        with _bounded(path):
            _rehearse(path)
        module = load_module(path)
        for other in roles.values():
            if other.name == module.CHARACTER and other.path != path:
                raise StorycError(
                    f"{path}: {other.path.name} is {other.name} already. Remove one, "
                    "or change its CHARACTER."
                )
        return LoadedCharacter(module.CHARACTER, path, module)


def _rehearse(path: Path) -> None:
    """Play a spare copy, since a misspelt name in a function imports without error."""
    module = load_module(path)
    for answer in True, False, None:
        try:
            with use(FixedAnswers({}, default=answer)):
                said = module.parse_by_scene(REHEARSAL)
                _rehearse_states(module)
            if isinstance(said, str) or not all(isinstance(s, str) for s in said):
                raise TypeError("parse_by_scene must return a list of strings")
        except (Exception, SystemExit) as error:
            raise StorycError(f"{crash_in(path, error)}. Mend the module.") from error


def _rehearse_states(module: ModuleType) -> None:
    states, chapters = getattr(module, "STATES", ()), getattr(module, "CHAPTERS", 0)
    if isinstance(states, str) or not all(isinstance(each, str) for each in states):
        raise TypeError("STATES must be a tuple of strings")
    if not isinstance(chapters, int):
        raise TypeError("CHAPTERS must be a whole number")
    variables = getattr(module, "VARIABLES", {})
    if not isinstance(variables, dict) or not all(
        isinstance(name, str) and isinstance(default, (int, float, str))
        for name, default in variables.items()
    ):
        raise TypeError("VARIABLES must give each name a number, boolean or string")
    for state in states or [None]:
        advance(module, state, REHEARSAL)


@contextmanager
def _bounded(path: Path) -> Iterator[None]:
    """Raise in a loop that never ends, since nothing can stop its thread later."""
    source, steps = str(path.resolve()), count()

    def step(frame: FrameType, event: str, argument: object) -> Any:
        if frame.f_code.co_filename != source:
            return None
        if next(steps) > _MOST_STEPS:
            raise TimeoutError("this seems never to end")
        return step

    before = sys.gettrace()
    sys.settrace(step)
    try:
        yield
    finally:
        sys.settrace(before)


def _is_module(path: Path) -> bool:
    return path.name.startswith("character_")


def _stamps(folder: Path) -> dict[Path, _Stamp]:
    stamps = {}
    for path in folder.glob("*.py"):
        # An editor may be replacing it at this moment.
        with suppress(OSError):
            it = path.stat()
            stamps[path] = (it.st_mtime_ns, it.st_ctime_ns, it.st_size, it.st_ino)
    return stamps
