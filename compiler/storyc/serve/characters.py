"""The characters of one folder, kept up to date while a writer edits them."""

from __future__ import annotations

import logging
import threading
import time
from concurrent.futures import wait
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType

from storyc.errors import StorycError
from storyc.review.scene_tests.importing import crash_in
from storyc.serve.loading import EndlessError, importing, run_module
from storyc.serve.watchdog import Watched
from storyc_runtime import FixedAnswers, advance, use

REHEARSAL = "Someone: Hello."
# A trial takes milliseconds, besides any libraries that the module imports.
TRIAL_SECONDS = 3.0
_LOOKS_IN_A_TRIAL = 10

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

    def __init__(self, folder: Path, trial_seconds: float = TRIAL_SECONDS) -> None:
        self._folder = folder
        self._trial_seconds = trial_seconds
        self._stamps: dict[Path, _Stamp] = {}
        self._loaded = LoadedCast({}, {})
        self._endless: set[Path] = set()
        self._lock = threading.Lock()
        self._reload: threading.Thread | None = None
        self._began = 0.0

    @property
    def names(self) -> list[str]:
        """Who could be played at the last look."""
        return [role.name for role in self._loaded.cast]

    def loaded(self, patience: float | None = None) -> LoadedCast:
        """Return the characters as their files now stand.

        Once a reload has taken `patience` seconds, return them as they last stood.
        """
        with self._lock:
            if not self._reload and _stamps(self._folder) != self._stamps:
                self._began = time.monotonic()
                self._reload = threading.Thread(target=self._catch_up, daemon=True)
                self._reload.start()
            reload, taken = self._reload, time.monotonic() - self._began
        if reload:
            reload.join(None if patience is None else patience - taken)
        return self._loaded

    def _catch_up(self) -> None:
        while True:
            with self._lock:
                if (now := _stamps(self._folder)) == self._stamps:
                    self._reload = None
                    return
            try:
                self._refresh(now)
            except Exception:  # Or nothing would ever be reloaded again.
                _log.exception("%s: not reloaded.", self._folder)

    def _refresh(self, now: dict[Path, _Stamp]) -> None:
        before, self._stamps = self._stamps, now
        changed = {path for path, _ in before.items() ^ now.items()}
        # Any module may import a file that lies beside it.
        stale = changed if all(map(_is_module, changed)) else now.keys()
        old = self._loaded
        roles = {path: role for path, role in old.roles.items() if path in now}
        problems = {}
        for path in sorted(filter(_is_module, now)):
            if path not in stale and path not in old.problems:
                continue
            if path not in stale and path in self._endless:
                problems[path] = old.problems[path]
                continue
            self._endless.discard(path)
            try:
                roles[path] = self._load(path, roles)
                if before:
                    _log.info("%s: loaded %s.", path, roles[path].name)
            except StorycError as error:
                if isinstance(error, EndlessError):
                    self._endless.add(path)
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
        module = self._tried(path)
        for other in roles.values():
            if other.name == module.CHARACTER and other.path != path:
                raise StorycError(
                    f"{path}: {other.path.name} is {other.name} already. Remove one, "
                    "or change its CHARACTER."
                )
        return LoadedCharacter(module.CHARACTER, path, module)

    def _tried(self, path: Path) -> ModuleType:
        with importing(self._folder):
            trial = Watched(path, lambda: _rehearsed(path))
            pause = self._trial_seconds / _LOOKS_IN_A_TRIAL
            while not wait([trial.outcome], pause).done:
                if said := trial.stop_if_stuck(self._trial_seconds - pause):
                    # Time for it to unwind, before the next import starts.
                    wait([trial.outcome], pause)
                    raise EndlessError(said)
        return trial.outcome.result()


def _rehearsed(path: Path) -> ModuleType:
    """Play a spare copy, since a misspelt name in a function imports without error."""
    module = run_module(path)
    for answer in True, False, None:
        try:
            with use(FixedAnswers({}, default=answer)):
                said = module.parse_by_scene(REHEARSAL)
                _rehearse_states(module)
            if isinstance(said, str) or not all(isinstance(s, str) for s in said):
                raise TypeError("parse_by_scene must return a list of strings")
        except (Exception, SystemExit) as error:
            raise StorycError(f"{crash_in(path, error)}. Mend the module.") from error
    return run_module(path)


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
