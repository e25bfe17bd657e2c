"""`storyc test`."""

import textwrap
from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from storyc.cli.terminal import printable


def test_command(
    paths: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="[PATH]...",
            help="*.scenes files, or folders to search. Default: this folder.",
        ),
    ] = None,
    modules: Annotated[
        Path | None,
        typer.Option(metavar="FOLDER", help="Test the modules in this folder."),
    ] = None,
) -> None:
    """Run scene tests. This runs the modules, hand-written code included."""
    from storyc.review.scene_tests.running import run_scene_tests

    counts: Counter[str] = Counter()
    for outcome in run_scene_tests(paths or ".", modules):
        counts[outcome.verdict] += 1
        word = (
            outcome.verdict if outcome.verdict == "passed" else outcome.verdict.upper()
        )
        print(printable(f"{word:<7}{outcome.title or outcome.file}"), flush=True)
        if outcome.report:
            print(textwrap.indent(outcome.report, "  "), end="\n\n", flush=True)
    print(
        f"{counts['passed']} passed, {counts['failed']} failed, "
        f"{counts['error']} with errors."
    )
    raise typer.Exit(2 if counts["error"] else 1 if counts["failed"] else 0)
