"""Running a module from its source, and leaving no trace of it."""

from __future__ import annotations

import sys
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import CodeType, ModuleType


class _SourceLoader(SourceFileLoader):
    # Python trusts bytecode over an edit of the same size in the same second.
    def get_code(self, fullname: str) -> CodeType:
        return self.source_to_code(self.get_data(self.path), self.path)


class _Neighbours:
    """Imports what lies beside a module from source, and remembers what that was."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.found: set[str] = set()

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        top = name.partition(".")[0]
        spec = PathFinder.find_spec(name, path)
        if not spec or not isinstance(spec.loader, SourceFileLoader):
            return None
        file = Path(spec.loader.path)
        if file != self._folder / f"{top}.py" and not file.is_relative_to(
            self._folder / top
        ):
            return None
        self.found.add(top)
        spec.loader = _SourceLoader(name, str(file))
        return spec


@contextmanager
def imported(path: Path) -> Iterator[ModuleType]:
    """Import a module afresh for the block. It may import the files beside it."""
    path = path.resolve()
    name, folder = path.stem, str(path.parent)
    loader = _SourceLoader(name, str(path))
    spec = spec_from_file_location(name, path, loader=loader)
    assert spec is not None
    neighbours = _Neighbours(path.parent)
    before = dict(sys.modules)
    dont_write = sys.dont_write_bytecode
    # Last, so that a writer's file never hides a library from the checker.
    sys.path.append(folder)
    sys.path_importer_cache.pop(folder, None)
    sys.meta_path.insert(sys.meta_path.index(PathFinder), neighbours)
    sys.dont_write_bytecode = True
    try:
        module = sys.modules[name] = module_from_spec(spec)
        loader.exec_module(module)
        yield module
    finally:
        sys.dont_write_bytecode = dont_write
        # By identity: the same folder may have been on the path already.
        sys.path[:] = [entry for entry in sys.path if entry is not folder]
        sys.meta_path.remove(neighbours)
        # Another folder may hold other files of the same names.
        for each in sys.modules.keys() - before.keys():
            if each.partition(".")[0] in {name, *neighbours.found}:
                del sys.modules[each]
        if name in before:
            sys.modules[name] = before[name]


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
