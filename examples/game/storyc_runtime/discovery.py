"""Finding a checker when the game has not chosen one."""

from __future__ import annotations

import importlib
import os
from _thread import RLock
from functools import lru_cache

from .checkers import Checker, no_checker
from .remote import ServerChecker

TYPE_CHECKING = False
if TYPE_CHECKING:
    from importlib.metadata import EntryPoint

_VARIABLE = "STORYC_CHECKER"
_TOKEN = "STORYC_TOKEN"
_GROUP = "storyc.checkers"
_LOCAL = "local"
_NONE = "none"
_DISTILLED = "distilled"

_loaded: dict[str, Checker] = {}
# Re-entrant, since a checker's module may ask a question while it is imported.
_loading = RLock()


class NoCheckerError(RuntimeError):
    """The checker that was named cannot be had. The text says how to get one."""


def is_none(checker: Checker | None) -> bool:
    """Whether there is nobody to ask, which is found without loading a model."""
    if checker is not None:
        return checker is no_checker
    name = os.environ.get(_VARIABLE, "").strip()
    return name.lower() == _NONE if name else not _has_local()


def default_checker() -> Checker:
    """Return the checker that the environment names, loading it the first time."""
    if is_none(None):
        return no_checker
    name = os.environ.get(_VARIABLE, "").strip() or _LOCAL
    if name not in _loaded:
        with _loading:
            if name not in _loaded:
                _loaded[name] = _load(name)
    return _loaded[name]


def _load(name: str) -> Checker:
    if name == _LOCAL:
        return _load_local()
    if name.lower().startswith(("http://", "https://")):
        try:
            return ServerChecker(name, os.environ.get(_TOKEN))
        except ValueError as error:
            raise NoCheckerError(f"{_VARIABLE}: {error}") from error
    return _load_folder(name) if os.path.isdir(name) else _load_named(name)


def _installed(name: str) -> EntryPoint | None:
    # Importing this takes longer than all the rest of the runtime.
    from importlib.metadata import distributions

    # entry_points() has no form that works on both Python 3.9 and 3.12.
    for distribution in distributions():
        for entry in distribution.entry_points:
            if (entry.group, entry.name) == (_GROUP, name):
                return entry
    return None


@lru_cache(maxsize=1)
def _has_local() -> bool:
    return _installed(_LOCAL) is not None


def _load_local() -> Checker:
    if entry := _installed(_LOCAL):
        checker: Checker = entry.load()()
        return checker
    raise NoCheckerError(
        f"{_VARIABLE}={_LOCAL}: there is no local checker here. Install storyc, "
        f"call storyc_runtime.use(checker), or set {_VARIABLE}={_NONE}."
    )


def _load_folder(folder: str) -> Checker:
    entry = _installed(_DISTILLED)
    if entry is None:
        raise NoCheckerError(
            f"{_VARIABLE}={folder}: nothing here can open a distilled checker. "
            "Install or upgrade storyc."
        )
    try:
        checker: Checker = entry.load()(folder)
        return checker
    except Exception as error:  # storyc's own error cannot be imported here.
        raise NoCheckerError(f"{_VARIABLE}: {error}") from error


def _load_named(name: str) -> Checker:
    def refusal(problem: object) -> NoCheckerError:
        return NoCheckerError(
            f"{_VARIABLE}={name}: {problem}. Set it to {_NONE}, to {_LOCAL}, to a "
            "storyc server's URL, to a distilled checker's folder, or to the "
            "package.module:attribute of a function of (scene, question)."
        )

    module, _, attribute = name.partition(":")
    if not all(part.isidentifier() for part in f"{module}.{attribute}".split(".")):
        raise refusal("neither a folder nor the name of a checker")
    try:
        found: object = importlib.import_module(module)
        for part in attribute.split("."):
            found = getattr(found, part)
    except (ImportError, AttributeError) as error:
        raise refusal(error) from error
    if isinstance(found, type):
        found = found()
    if not callable(found):
        raise refusal("it cannot be called")
    return found
