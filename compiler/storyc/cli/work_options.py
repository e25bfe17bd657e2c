"""The options that say where a long command does its work."""

from typing import Annotated

import typer

Jobs = Annotated[
    int, typer.Option("--jobs", metavar="N", help="Work in this many processes.")
]
Cluster = Annotated[
    str | None,
    typer.Option(
        "--cluster", metavar="ADDRESS", help="Send the story to this Dask cluster."
    ),
]
Device = Annotated[
    str | None,
    typer.Option(
        "--device",
        metavar="auto|cpu|cuda|mps",
        help="Where local models run. Default: a GPU if there is one.",
    ),
]
