"""Finding `.scenes` files, and the module that a test is about."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from storyc.errors import StorycError
from storyc.module.names import module_filename
from storyc.review.scene_tests import SUFFIX
from storyc.review.scene_tests.reading import SceneTest


def find_files(paths: Sequence[Path]) -> list[Path]:
    """Return the files named and those in the folders named, each once."""
    files: dict[str, Path] = {}
    for path in paths:
        if not path.exists():
            raise StorycError(f"{path}: no such file or folder. Check the path.")
        if not path.is_dir() and path.suffix.lower() != SUFFIX:
            raise StorycError(
                f"{path}: not a file of scene tests. Name one that ends in {SUFFIX}, "
                "or a folder."
            )
        found = sorted(_files_in(path)) if path.is_dir() else [path]
        if not found:
            raise StorycError(
                f"{path}: no scene tests in this folder. Write some in a file that "
                f"ends in {SUFFIX}, or name another folder."
            )
        for file in found:
            files.setdefault(os.path.realpath(file), file)
    return list(files.values())


def _files_in(top: Path) -> Iterator[Path]:
    def refuse(error: OSError) -> None:
        raise error

    for folder, folders, names in os.walk(top, onerror=refuse):
        folders[:] = [name for name in folders if _is_ours(Path(folder, name))]
        for name in names:
            if name.lower().endswith(SUFFIX) and not name.startswith("."):
                yield Path(folder, name)


def _is_ours(folder: Path) -> bool:
    """Whether the folder is neither hidden nor full of other people's packages."""
    return not (
        folder.name.startswith(".")
        or folder.name == "node_modules"
        or os.path.exists(folder / "pyvenv.cfg")
    )


def find_module(test: SceneTest, modules: Path | None) -> Path:
    """Return the module of a test's character."""
    name = module_filename(test.character.text)
    tried = []
    for folder in _folders(test, modules):
        if os.path.isfile(folder / name):
            return folder / name
        tried.append(folder)
    where = " or ".join(f"{folder}{os.sep}" for folder in dict.fromkeys(tried))
    others = sorted(
        path.stem.removeprefix("character_")
        for folder in set(tried)
        if os.path.isdir(folder)
        for path in folder.glob("character_*.py")
    )
    way_out = (
        f"Name one of {', '.join(others)}, or compile this character."
        if others
        else 'Compile the story, or put "Modules: FOLDER" at the top of the file.'
    )
    raise StorycError(
        f"{test.file}:{test.character.line}: there is no {name} in {where}. {way_out}"
    )


def _folders(test: SceneTest, modules: Path | None) -> Iterator[Path]:
    # A folder that was named is the only one: another's module would pass unnoticed.
    if named := modules or test.modules:
        yield named
        return
    yield test.file.parent

    from storyc.project import find_project

    if project := find_project(test.file.parent.absolute()):
        yield project.out
