"""`storyc cast`."""

import json
from typing import Annotated

import typer

from storyc.cli import stories as reading
from storyc.cli.stories import Stories, project_for
from storyc.cli.terminal import printable, warn
from storyc.story import read_story
from storyc.story.aliases import likely_aliases


def cast(
    stories: Stories = None,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print {name: count} as JSON.")
    ] = False,
    aliases: reading.Aliases = None,
    encoding: reading.Encoding = None,
    speaker_column: reading.SpeakerColumn = None,
    text_column: reading.TextColumn = None,
    chapter_column: reading.ChapterColumn = None,
    sheet: reading.Sheet = None,
    keep_hidden: reading.KeepHidden = False,
) -> None:
    """Show who acts in a story, and how often."""
    project = project_for(
        stories,
        aliases,
        encoding=encoding,
        speaker_column=speaker_column,
        text_column=text_column,
        chapter_column=chapter_column,
        sheet=sheet,
        keep_hidden=keep_hidden,
    )
    story = read_story(project.stories, project.aliases, project.reading)
    counts = story.cast()
    if as_json:
        print(json.dumps(counts, indent=2))
    else:
        width = len(str(max(counts.values())))
        for name, count in counts.items():
            print(f"{count:>{width}}  {printable(name)}")
    for note in (*story.notes, *likely_aliases(story)):
        warn(note)
