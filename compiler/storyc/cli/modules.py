"""The MODULE argument: a file, or a character's name in the project."""

import os
from pathlib import Path
from typing import Annotated

import typer

from storyc.errors import StorycError
from storyc.module.names import module_filename
from storyc.project import Project, find_project


def in_project(path: Path) -> Path:
    """Return the project's module for a name that is no path here, or else the path."""
    if len(path.parts) != 1 or os.path.isfile(path) or any(path.glob("character_*.py")):
        return path
    project = find_project() or Project()
    name = project.aliases.get(path.name, path.name)
    files = (path.name,) if path.suffix == ".py" else (module_filename(name),)
    found = (folder / file for folder in (project.out, Path()) for file in files)
    return next(filter(os.path.isfile, found), path)


def one_module(path: Path | None) -> Path | None:
    """Return the module that is meant, or say whom the project has."""
    if path is None:
        return None
    path = in_project(path)
    if len(path.parts) == 1 and not (path.suffix or os.path.exists(path)):
        out = (find_project() or Project()).out
        names = (x.stem.partition("_")[2] for x in sorted(out.glob("character_*.py")))
        raise StorycError(
            f"{path}: no such file, and no such character in {out}. Name "
            f"{', '.join([*names, 'a character_<name>.py module'])}."
        )
    return path


Module = Annotated[
    Path,
    typer.Argument(
        help="A character's name, or their character_<name>.py.", callback=one_module
    ),
]
