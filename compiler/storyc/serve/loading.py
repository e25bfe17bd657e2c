"""Loading a character's module to play it. This runs the module's code."""

from __future__ import annotations

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType

from storyc.errors import StorycError
from storyc.module.names import ENTRY, NEXT_STATE
from storyc.review.scene_tests.importing import crash_in, imported
from storyc.serve.watchdog import is_writers

# An import changes the process's own search path while it lasts.
_importing = threading.Lock()


class EndlessError(StorycError):
    """A module had to be stopped."""


def has_states(module: ModuleType) -> bool:
    """Whether there is a state to keep track of."""
    return hasattr(module, "STATES") or hasattr(module, NEXT_STATE)


def load_module(path: Path | str) -> ModuleType:
    """Run the file as it is now. The result has `CHARACTER` and `parse_by_scene`."""
    with _importing:
        return run_module(Path(path))


@contextmanager
def importing(folder: Path) -> Iterator[None]:
    """Let another thread import from a folder, and tidy up if it never returns."""
    with _importing:
        finders, path, known = sys.meta_path[:], sys.path[:], set(sys.modules)
        dont_write = sys.dont_write_bytecode
        try:
            yield
        except EndlessError:
            sys.meta_path[:], sys.path[:] = finders, path
            sys.dont_write_bytecode = dont_write
            for name in set(sys.modules) - known:
                file = getattr(sys.modules.get(name), "__file__", None)
                if file and is_writers(Path(file), folder.resolve()):
                    sys.modules.pop(name, None)
            raise


def run_module(path: Path) -> ModuleType:
    """Load a module inside `importing`."""
    if not path.is_file():
        raise StorycError(f"{path}: not a file. Name a module, like character_mara.py.")
    try:
        with imported(path) as module:
            name = getattr(module, "CHARACTER", None)
    except (Exception, SystemExit) as error:
        raise StorycError(
            f"{crash_in(path, error)}. Mend the module; storyc check may say how."
        ) from error
    named = isinstance(name, str) and name.strip()
    if not named or not callable(getattr(module, ENTRY, None)):
        raise StorycError(
            f"{path}: not a character's module. It needs CHARACTER, a name, and the "
            f"function {ENTRY}."
        )
    return module
