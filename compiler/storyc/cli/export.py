"""`storyc export`."""

from contextlib import nullcontext
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from storyc.cli import model_options as options
from storyc.cli.modules import one_module
from storyc.cli.progress import shown_progress
from storyc.cli.ranking import RankBy, TopK, rank_from
from storyc.cli.terminal import printable, warn
from storyc.cli.turn_options import Var, variables_from
from storyc.errors import StorycError
from storyc.progress import silent
from storyc.saving import save_new


class _ExportFormat(StrEnum):
    TEXT = "text"
    WIKI = "wiki"
    CARD = "card"
    CARD_V3 = "card-v3"
    JSON = "json"


def export_command(
    module: Annotated[
        Path,
        typer.Argument(
            help="A character's name, their module or, for JSON, a folder.",
            callback=one_module,
        ),
    ],
    style: Annotated[
        _ExportFormat,
        typer.Option(
            "--format",
            help="If-then text, a Markdown article, a Character Card (V2 or V3), or "
            "JSON for an engine.",
        ),
    ] = _ExportFormat.TEXT,
    out: Annotated[
        Path | None,
        typer.Option(
            metavar="PATH",
            help="A new file, instead of standard output. For JSON, also a folder.",
        ),
    ] = None,
    check: Annotated[
        bool,
        typer.Option("--check", help="Write nothing, and exit 1 if the JSON is stale."),
    ] = False,
    chapter: Annotated[
        int | None,
        typer.Option(metavar="N", help="As they are in this chapter, and no later."),
    ] = None,
    var: Var = None,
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
    """Put a module into words for people or a prompt, or into JSON for an engine."""
    from storyc.review.export import exporting

    is_json = style is _ExportFormat.JSON
    if check and not is_json:
        raise StorycError("--check compares JSON exports. Add --format json.")
    server = options.server_from(
        model, base_url, None, timeout, context, max_requests, max_tokens, batch
    )
    with shown_progress() if server else nullcontext(silent) as progress:
        export = partial(
            exporting.export_module,
            format=style,
            chapter=chapter,
            variables=variables_from(var),
            top_k=top_k,
            rank=rank_from(top_k, rank),
            server=server,
            language=language,
            notes=notes,
            progress=progress,
        )
        as_files = is_json and (out or check or module.is_dir())
        paths = exporting.json_paths(module, out) if as_files else {module: module}
        exports = {path: export(source) for source, path in paths.items()}
    for warning in (line for each in exports.values() for line in each.warnings):
        warn(warning)
    if check:
        stale = exporting.stale_exports(exports)
        for path in stale:
            fault = "stale" if path.exists() else "missing"
            print(printable(f"{path}: {fault}. Export it again, without --check."))
        raise typer.Exit(1 if stale else 0)
    if as_files:
        for path in exporting.save_exports(exports):
            print(printable(f"Wrote {path}"))
    elif out:
        save_new(out, printable(exports[module].text))
    else:
        print(printable(exports[module].text), end="")
