"""`storyc compile`."""

from pathlib import Path
from typing import Annotated

import typer

from storyc.cli.progress import shown_progress
from storyc.cli.summary import summary
from storyc.cli.terminal import printable
from storyc.settings import Settings


def compile_command(
    stories: Annotated[
        list[str], typer.Argument(metavar="STORY", help="The story's files, in order.")
    ],
    characters: Annotated[
        list[str] | None,
        typer.Option(
            "--character",
            metavar="NAME",
            help="Whom to compile; repeat it for more. Default: all with enough lines.",
        ),
    ] = None,
    out: Annotated[
        Path, typer.Option(metavar="DIR", help="Where the modules go.")
    ] = Path("generated"),
    learn_fraction: Annotated[
        float,
        typer.Option(
            metavar="F", help="Learn from this first part of each character's lines."
        ),
    ] = 1.0,
    seed: Annotated[
        int, typer.Option(metavar="N", help="Seed for random choices.")
    ] = 0,
    unknown: Annotated[
        str,
        typer.Option(metavar="conditional|silent", help="What None arms hold."),
    ] = "conditional",
) -> None:
    """Learn when each character does what, and write a module for each."""
    from storyc.compiling import compile_story

    settings = Settings(learn_fraction=learn_fraction, seed=seed, unknown=unknown)
    with shown_progress() as progress:
        results = compile_story(stories, characters or (), out, settings, progress)
    print(printable("\n\n".join(map(summary, results))))
