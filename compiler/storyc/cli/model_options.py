"""The options of every command that can ask a language model."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, Any

import typer

from storyc.cli.options import option
from storyc.errors import StorycError, Waiting
from storyc.llm import Server
from storyc.llm.batch import Batch as BatchFolder

Model = Annotated[
    str | None, option("--model", "NAME", "Send story text to this language model.")
]
BaseUrl = Annotated[
    str | None,
    option("--base-url", "URL", "Its server. Default: OPENAI_BASE_URL, or OpenAI."),
]
Concurrency = Annotated[
    int | None, option("--concurrency", "N", "Requests at once. Default: 4.")
]
Timeout = Annotated[
    float | None, option("--timeout", "SECONDS", "Wait for a reply. Default: 120.")
]
Context = Annotated[
    int | None, option("--context", "TOKENS", "How long the model's context is.")
]
MaxRequests = Annotated[
    int | None, option("--max-requests", "N", "Stop after this many requests.")
]
MaxTokens = Annotated[
    int | None, option("--max-tokens", "N", "Stop before spending more tokens.")
]


@contextmanager
def closing_batches() -> Iterator[list[BatchFolder]]:
    """Yield a list for a command's batch folder, to close when all has been asked."""
    batches: list[BatchFolder] = []
    try:
        yield batches
    except (Waiting, SystemExit):
        for batch in batches:
            batch.close()
        raise


def _closed_later(ctx: typer.Context, batch: BatchFolder | None) -> BatchFolder | None:
    if batch:
        ctx.ensure_object(list).append(batch)
    return batch


Batch = Annotated[
    BatchFolder | None,
    option(
        "--batch",
        "DIR",
        "Send nothing: write requests, and read replies, here.",
        parser=BatchFolder,
        callback=_closed_later,
    ),
]


def server_from(
    model: str | None,
    base_url: str | None = None,
    concurrency: int | None = None,
    timeout: float | None = None,
    context: int | None = None,
    max_requests: int | None = None,
    max_tokens: int | None = None,
    batch: BatchFolder | None = None,
) -> Server | None:
    """Return the server that the options name, or None if they name no model."""
    options: dict[str, Any] = {
        "base_url": base_url,
        "concurrency": concurrency,
        "timeout": timeout,
        "context": context,
        "max_requests": max_requests,
        "max_tokens": max_tokens,
        "batch": batch,
    }
    given = {name: value for name, value in options.items() if value is not None}
    if model is not None:
        return Server(model, **given)
    for name, value in given.items():
        if value != getattr(Server, name):
            raise StorycError(
                f"--{name.replace('_', '-')}: applies only to a language model. Name "
                "one with --model."
            )
    return None
