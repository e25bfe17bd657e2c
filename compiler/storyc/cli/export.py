"""`storyc export`."""

import sys
from contextlib import nullcontext
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from storyc.cli import model_options as options
from storyc.cli.progress import shown_progress
from storyc.cli.ranking import RankBy, TopK, rank_from
from storyc.cli.terminal import printable
from storyc.progress import silent
from storyc.saving import save_new


class _ExportFormat(StrEnum):
    TEXT = "text"
    WIKI = "wiki"
    CARD = "card"
    CARD_V3 = "card-v3"


def export_command(
    module: Annotated[Path, typer.Argument(help="A character_<name>.py file.")],
    style: Annotated[
        _ExportFormat,
        typer.Option(
            "--format",
            help="If-then text, a Markdown article, or a Character Card (V2 or V3).",
        ),
    ] = _ExportFormat.TEXT,
    out: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="A new file, instead of standard output."),
    ] = None,
    chapter: Annotated[
        int | None,
        typer.Option(metavar="N", help="As they are in this chapter, and no later."),
    ] = None,
    top_k: TopK = None,
    rank: RankBy = None,
    language: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="The model writes in it, not in English."),
    ] = None,
    notes: Annotated[
        str,
        typer.Option(metavar="TEXT", help="For the model: how to write names, say."),
    ] = "",
    model: options.Model = None,
    base_url: options.BaseUrl = None,
    timeout: options.Timeout = None,
    context: options.Context = None,
    max_requests: options.MaxRequests = None,
    max_tokens: options.MaxTokens = None,
    batch: options.Batch = None,
) -> None:
    """Put a module into words, as a profile, a wiki article or a Character Card."""
    from storyc.review.export.exporting import export_module

    server = options.server_from(
        model, base_url, None, timeout, context, max_requests, max_tokens, batch
    )
    with shown_progress() if server else nullcontext(silent) as progress:
        export = export_module(
            module,
            style,
            chapter=chapter,
            top_k=top_k,
            rank=rank_from(top_k, rank),
            server=server,
            language=language,
            notes=notes,
            progress=progress,
        )
    if out:
        save_new(out, printable(export.text))
    else:
        print(printable(export.text), end="")
    for warning in export.warnings:
        print(printable(warning), file=sys.stderr)
