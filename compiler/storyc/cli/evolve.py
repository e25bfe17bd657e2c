"""`storyc evolve`."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from storyc.cli import model_options as options
from storyc.cli import stories as reading
from storyc.cli.modules import one_module
from storyc.cli.progress import shown_progress
from storyc.cli.stories import Stories, project_for
from storyc.cli.summary import usage_line
from storyc.cli.terminal import printable, warn
from storyc.errors import StorycError

if TYPE_CHECKING:
    from storyc.evolving import Evolution


def evolve_command(
    module: Annotated[
        Path,
        typer.Argument(
            help="A module compiled from a profile, or whose it is.",
            callback=one_module,
        ),
    ],
    stories: Stories = None,
    out: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR", help="Where versions go. Default: versions/character_<name>."
        ),
    ] = None,
    scenes: Annotated[
        int | None, typer.Option(metavar="N", help="Stop after this many scenes.")
    ] = None,
    model: options.Model = None,
    base_url: options.BaseUrl = None,
    timeout: options.Timeout = None,
    context: options.Context = None,
    max_requests: options.MaxRequests = None,
    max_tokens: options.MaxTokens = None,
    batch: options.Batch = None,
    aliases: reading.Aliases = None,
    encoding: reading.Encoding = None,
    speaker_column: reading.SpeakerColumn = None,
    text_column: reading.TextColumn = None,
    chapter_column: reading.ChapterColumn = None,
    sheet: reading.Sheet = None,
    keep_hidden: reading.KeepHidden = False,
) -> None:
    """Revise a profile's rules where several scenes of the story call for it."""
    from storyc.evolving import evolve_module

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
    limits = (timeout, context, max_requests, max_tokens, batch)
    named = model or project.settings.model or None
    server = options.server_from(named, base_url, None, *limits)
    if server is None:
        raise StorycError("Evolving takes a language model. Pass --model NAME.")
    with shown_progress() as progress:
        evolution = evolve_module(
            module,
            project.stories,
            server,
            out,
            scenes=scenes,
            aliases=project.aliases,
            reading=project.reading,
            progress=progress,
        )
    print(printable("\n".join(_summary(evolution, module))))
    if evolution.doubt:
        warn(evolution.doubt)


def _summary(done: Evolution, module: Path) -> Iterator[str]:
    yield f"{done.name}: scenes: {done.scenes}. Proposals: {done.fates.total()}."
    if done.fates:
        yield f"  Of them: {', '.join(f'{k} {n}' for k, n in done.fates.items())}."
    for version in done.versions:
        yield f"  {version.diff}: {version.position}"
        yield f"    {version.rule}"
    if done.versions:
        yield (
            f"{module} is unchanged. To adopt a version, copy it over, such as "
            f"{done.versions[-1].module}."
        )
    else:
        yield "No rule was revised."
    yield usage_line(done.usage)
