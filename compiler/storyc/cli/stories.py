"""The STORY arguments, and the project file that stands in for them."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from storyc.cli.options import option
from storyc.errors import StorycError
from storyc.project import Project, find_project

Stories = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="[STORY]...",
        help="The story's files or folders, in order. Default: the project file's.",
    ),
]

Narrator = Annotated[
    str | None, option("--narrator", "NAME", "Who is the narration's “I”.")
]

_reading = partial(option, rich_help_panel="Reading")

Aliases = Annotated[
    list[str] | None,
    _reading("--alias", "OTHER=NAME", "Another name for someone; repeat it for more."),
]
Encoding = Annotated[
    str | None, _reading("--encoding", "NAME", "The files' encoding. Default: utf-8.")
]
SpeakerColumn = Annotated[
    str | None, _reading("--speaker-column", "NAME", "A table's column of speakers.")
]
TextColumn = Annotated[
    str | None, _reading("--text-column", "NAME", "A table's column of lines.")
]
ChapterColumn = Annotated[
    str | None, _reading("--chapter-column", "NAME", "A table's column of chapters.")
]
Sheet = Annotated[
    str | None, _reading("--sheet", "NAME", "The one sheet of a workbook to read.")
]
KeepHidden = Annotated[
    bool, _reading("--keep-hidden", None, "Read a chat log's hidden turns too.")
]


def project_for(
    stories: list[str] | None,
    aliases: list[str] | None = None,
    profiles: list[Path] | None = None,
    **reading: str | bool | None,
) -> Project:
    """Return the project, with what the command line says laid over it."""
    project = find_project() or Project()
    given: dict[str, Any] = {key: value for key, value in reading.items() if value}
    project = replace(
        project,
        aliases={**project.aliases, **dict(map(_alias, aliases or ()))},
        reading=replace(project.reading, **given),
    )
    if stories or profiles:
        files = tuple(map(Path, stories or ()))
        return replace(project, stories=files, profiles=tuple(profiles or ()), cast=())
    if not (project.stories or project.profiles):
        raise StorycError(
            "No story was given. Name its files, or list them in storyc.toml: "
            'stories = ["script.txt"].'
        )
    return project


def _alias(option: str) -> tuple[str, str]:
    alias, _, person = (part.strip() for part in option.rpartition("="))
    if not (alias and person):
        raise StorycError(f'--alias {option}: write it as --alias "The Stranger=Mara".')
    return alias, person
