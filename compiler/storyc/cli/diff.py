"""`storyc diff`."""

from contextlib import nullcontext
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from storyc.cli.modules import in_project
from storyc.cli.progress import shown_progress
from storyc.cli.terminal import printable
from storyc.progress import silent

_CHANGED = 1


class _DiffFormat(StrEnum):
    TEXT = "text"
    MARKDOWN = "markdown"
    JSON = "json"


def diff_command(
    paths: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="[OLD NEW | PATH]",
            help="Two modules or two folders; with --git, one or none.",
        ),
    ] = None,
    git: Annotated[
        str | None,
        typer.Option(metavar="REV", help="Compare this revision with what is on disk."),
    ] = None,
    stories: Annotated[
        list[Path] | None,
        typer.Option(
            "--story",
            metavar="FILE",
            help="Count this story's scenes that change; repeat it for more files.",
        ),
    ] = None,
    style: Annotated[
        _DiffFormat, typer.Option("--format", help="markdown suits a pull request.")
    ] = _DiffFormat.TEXT,
) -> None:
    """Say what characters now do differently. Exit 1 if anything, 2 on an error."""
    from storyc.review.diff.formats import as_json, as_markdown, as_text
    from storyc.review.diff.modules import diff_modules

    with shown_progress() if stories else nullcontext(silent) as progress:
        diff = diff_modules(
            *map(in_project, paths or ()),
            git=git,
            stories=stories or (),
            progress=progress,
        )
    formats = {"text": as_text, "markdown": as_markdown, "json": as_json}
    print(printable(formats[style](diff)))
    raise typer.Exit(_CHANGED if diff.changed else 0)
