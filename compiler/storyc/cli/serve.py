"""`storyc serve`."""

import logging
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from storyc.cli import model_options as options
from storyc.cli.terminal import printable, warn

_INTERRUPTED = 130


def serve(
    folder: Annotated[
        Path, typer.Argument(metavar="DIR", help="The folder of character_*.py files.")
    ],
    host: Annotated[
        str,
        typer.Option(
            metavar="ADDRESS", help="Where to listen. Past loopback, set STORYC_TOKEN."
        ),
    ] = "127.0.0.1",
    port: Annotated[
        int, typer.Option(metavar="N", help="The port. 0 takes any free one.")
    ] = 8765,
    deadline: Annotated[
        float, typer.Option(metavar="SECONDS", help="Longest wait for the checker.")
    ] = 20,
    no_checker: Annotated[
        bool,
        typer.Option(
            "--no-checker", help="Load no local model, and leave open questions null."
        ),
    ] = False,
    allow_origin: Annotated[
        list[str] | None,
        typer.Option(
            metavar="ORIGIN", help="A web game's site, which may call; repeat for more."
        ),
    ] = None,
    model: options.Model = None,
    base_url: options.BaseUrl = None,
    timeout: options.Timeout = None,
) -> None:
    """Serve characters over HTTP. With --model, chat clients can talk to them."""
    from storyc.serve import startup as running

    server = options.server_from(model, base_url, timeout=timeout)
    log = _Log()
    logging.getLogger().addHandler(log)
    logging.getLogger("storyc.serve").setLevel(logging.INFO)
    try:
        running.serve(
            folder,
            host,
            port,
            deadline,
            server,
            _announce,
            origins=allow_origin or (),
            checking=not no_checker,
        )
    except KeyboardInterrupt:
        # Python's own exit waits for a thread that hangs, and aborts if one is inside
        # a model. The server has nothing to save.
        try:
            sys.stdout.flush()
            sys.stderr.flush()
        finally:
            os._exit(_INTERRUPTED)
    finally:
        logging.getLogger().removeHandler(log)


def _announce(url: str, cast: Sequence[str]) -> None:
    print(printable(f"Serving {', '.join(cast)} at {url}"))
    print(f"{url}/docs lists the routes. Ctrl-C stops.", flush=True)


class _Log(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        warn(self.format(record))
