"""`storyc report`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from storyc.cli.modules import in_project
from storyc.cli.progress import shown_progress
from storyc.cli.terminal import printable, warn
from storyc.errors import StorycError


def report(
    paths: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="[PATH]...",
            help="Modules, or folders of them. Default: the project's output folder.",
        ),
    ] = None,
    out: Annotated[
        Path, typer.Option(metavar="FILE", help="Where the page goes.")
    ] = Path("report.html"),
    stories: Annotated[
        list[Path] | None,
        typer.Option(
            "--story",
            metavar="FILE",
            help="Repeat it for a story in parts. Default: the project's story, or "
            "else the one that was compiled.",
        ),
    ] = None,
    no_story: Annotated[
        bool,
        typer.Option("--no-story", help="Leave out the script, its scenes and plots."),
    ] = False,
) -> None:
    """Write one HTML page with each tree, its evidence and where its rules fire."""
    from storyc.project import Project, find_project
    from storyc.review.report.reporting import write_report

    if stories and no_story:
        raise StorycError("Give either --story or --no-story, not both.")
    project = find_project() or Project()
    project = replace(project, stories=tuple(stories or project.stories))
    with shown_progress() as progress:
        written = write_report(
            [*map(in_project, paths)] if paths else [project.out],
            out,
            story=not no_story,
            project=project,
            progress=progress,
        )
    for warning in written.warnings:
        warn(warning)
    print(printable(f"Wrote {out}: {', '.join(written.characters)}."))
    if written.stories:
        print(printable(f"It holds the whole text of {', '.join(written.stories)}."))
