"""The STORY arguments, and the project file that stands in for them."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from storyc.errors import StorycError
from storyc.project import Project, find_project

Stories = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="[STORY]...",
        help="The story's files, in order. Default: those of the project file.",
    ),
]


def project_for(stories: list[str] | None) -> Project:
    """Return the project, with any stories named in place of its stories and cast."""
    project = find_project() or Project()
    if stories:
        return replace(project, stories=tuple(map(Path, stories)), cast=())
    if not project.stories:
        raise StorycError(
            "No story was given. Name its files, or list them in storyc.toml: "
            'stories = ["script.txt"].'
        )
    return project
