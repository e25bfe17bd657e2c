"""Loading a character's module to play it. This runs the module's code."""

from __future__ import annotations

import threading
import traceback
from pathlib import Path
from types import ModuleType

from storyc.codegen.names import ENTRY
from storyc.errors import StorycError
from storyc.review.scene_tests.importing import imported

# An import changes the process's own search path while it lasts.
_importing = threading.Lock()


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


def crash_in(path: Path, error: BaseException) -> str:
    """Describe an exception, with the last line of this module that led to it."""
    source = str(path.resolve())
    if isinstance(error, SyntaxError) and error.filename == source:
        return f"{path}:{error.lineno or 1}: {type(error).__name__}: {error.msg}"
    lines = [
        f":{line}"
        for frame, line in traceback.walk_tb(error.__traceback__)
        if frame.f_code.co_filename == source
    ]
    return f"{path}{''.join(lines[-1:])}: {type(error).__name__}: {error}"
