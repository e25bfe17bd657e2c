"""`storyc extract`."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from storyc.cli import model_options as options
from storyc.cli.progress import shown_progress
from storyc.cli.stories import Encoding
from storyc.cli.terminal import printable
from storyc.errors import StorycError

if TYPE_CHECKING:
    from storyc.learn.prose.extracting import Extraction

# As many as fit on a line.
_SHOWN = 8


def extract_command(
    prose: Annotated[Path, typer.Argument(help="A novel or a plot summary, as text.")],
    out: Annotated[
        Path, typer.Option(metavar="FILE", help="The new .jsonl file to write.")
    ] = Path("story.jsonl"),
    characters: Annotated[
        list[str] | None,
        typer.Option(
            "--character",
            metavar="NAME",
            help="One of the cast; repeat it for more. Anyone else is nobody.",
        ),
    ] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Estimate the cost, and send nothing.")
    ] = False,
    encoding: Encoding = None,
    model: options.Model = None,
    base_url: options.BaseUrl = None,
    concurrency: options.Concurrency = None,
    timeout: options.Timeout = None,
    context: options.Context = None,
    max_requests: options.MaxRequests = None,
    max_tokens: options.MaxTokens = None,
    batch: options.Batch = None,
) -> None:
    """Turn prose into a storyline of attributed actions, with a language model."""
    from storyc.learn.prose.extracting import extract_story

    server = options.server_from(
        model, base_url, concurrency, timeout, context, max_requests, max_tokens, batch
    )
    if server is None:
        raise StorycError("Reading prose takes a language model. Pass --model NAME.")
    with shown_progress() as progress:
        done = extract_story(
            prose,
            out,
            server,
            characters or (),
            encoding=encoding or "utf-8",
            write=not dry_run,
            progress=progress,
        )
    if dry_run:
        print(
            f"Passages: {done.passages:,}. Requests still to send: {done.requests:,}, "
            f"with about {done.prompt_tokens:,} prompt tokens and at most "
            f"{done.most_reply_tokens:,} reply tokens, before any retries."
        )
    else:
        print(printable("\n".join(_summary(done, out))))


def _summary(done: Extraction, out: Path) -> Iterator[str]:
    yield f"{out}: actions: {len(done.rows):,}, from passages: {done.passages:,}."
    busiest = Counter(row["character"] for row in done.rows).most_common(_SHOWN)
    yield "  " + ", ".join(f"{name} {count:,}" for name, count in busiest)
    if doubts := sum("check" in row for row in done.rows):
        yield f'  Given to nobody and marked "check": {doubts:,}.'
    if done.empty:
        lines = ", ".join(map(str, done.empty[:_SHOWN]))
        more = ", ..." * (len(done.empty) > _SHOWN)
        yield f"  Passages with no action: {len(done.empty):,} (line {lines}{more})."
    yield f"Read and correct it, then run `storyc compile {out}`."
