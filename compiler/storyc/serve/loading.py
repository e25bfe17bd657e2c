"""Loading a character's module to play it. This runs the module's code."""

from __future__ import annotations

import threading
from pathlib import Path
from types import ModuleType

from storyc.errors import StorycError
from storyc.module.names import ENTRY, NEXT_STATE
from storyc.review.scene_tests.importing import crash_in, imported

# An import changes the process's own search path while it lasts.
_importing = threading.Lock()


def has_states(module: ModuleType) -> bool:
    """Whether there is a state to keep track of."""
    return hasattr(module, "STATES") or hasattr(module, NEXT_STATE)


def load_module(path: Path | str) -> ModuleType:
    """Run the file as it is now. The result has `CHARACTER` and `parse_by_scene`."""
    path = Path(path)
    if not path.is_file():
        raise StorycError(f"{path}: not a file. Name a module, like character_mara.py.")
    try:
        with _importing, imported(path) as module:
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
