"""`storyc cast`."""

import json
from dataclasses import asdict
from typing import Annotated, Any

import typer

from storyc.cli import stories as reading
from storyc.cli.stories import Stories, project_for
from storyc.cli.terminal import printable, warn
from storyc.story import Storyline, read_story
from storyc.story.aliases import likely_aliases
from storyc.story.chapters import listed_chapters


def cast(
    stories: Stories = None,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print {name: count} as JSON.")
    ] = False,
    chapters: Annotated[
        bool,
        typer.Option("--chapters", help="Also list chapters, narration and variables."),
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
    if chapters:
        from storyc.module.numbering import as_kept

        story = as_kept(story, project.out)
    if as_json:
        print(json.dumps(_outline(story) if chapters else counts, indent=2))
    else:
        width = len(str(max(counts.values())))
        for name, count in counts.items():
            print(f"{count:>{width}}  {printable(name)}")
        if chapters:
            print("\n".join(map(printable, _outline_rows(story))))
    for note in (*story.notes, *likely_aliases(story)):
        warn(note)


def _outline(story: Storyline) -> dict[str, Any]:
    return {
        "cast": story.cast(),
        "narration": sum(not (x.performers or x.spoken) for x in story.actions),
        "chapters": [asdict(each) for each in listed_chapters(story)],
        "variables": dict(story.variables),
    }


def _outline_rows(story: Storyline) -> list[str]:
    outline = _outline(story)
    rows = ["", f"Lines of narration: {outline['narration']:,}", "", "Chapters:"]
    for each in listed_chapters(story):
        start = f"{each.start}, " * (each.start not in ("", each.name))
        rows.append(
            f"{each.number:>4}  {each.name or '(no name)'}: {each.lines:,} "
            f"line{'s' * (each.lines != 1)}, from {start}{each.file}:{each.line}"
        )
    rows += ["", "Variables:"] * bool(story.variables)
    return rows + [f"  {name} = {value!r}" for name, value in story.variables.items()]
