"""`storyc cast`."""

import json
from typing import Annotated

import typer

from storyc.cli.stories import Stories, project_for
from storyc.cli.terminal import printable
from storyc.story import read_story


def cast(
    stories: Stories = None,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print {name: count} as JSON.")
    ] = False,
) -> None:
    """Show who acts in a story, and how often."""
    project = project_for(stories)
    counts = read_story(project.stories, project.aliases).cast()
    if as_json:
        print(json.dumps(counts, indent=2))
        return
    width = len(str(max(counts.values())))
    for name, count in counts.items():
        print(f"{count:>{width}}  {printable(name)}")
