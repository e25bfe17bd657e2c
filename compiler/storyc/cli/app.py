"""The list of commands, and the options that come before any of them."""

from typing import Annotated

import typer

from storyc.cli.cast import cast
from storyc.cli.check import check_command
from storyc.cli.compile import compile_command
from storyc.cli.diff import diff_command
from storyc.cli.distill import distill_command
from storyc.cli.eval import eval_command
from storyc.cli.evolve import evolve_command
from storyc.cli.explain import explain
from storyc.cli.export import export_command
from storyc.cli.extract import extract_command
from storyc.cli.git import git_merge, git_setup
from storyc.cli.play import play
from storyc.cli.probes import probes_app
from storyc.cli.report import report
from storyc.cli.serve import serve
from storyc.cli.test import test_command
from storyc.cli.vendor import vendor

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    # Rich would read square brackets in a name or a path as markup.
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command("compile")(compile_command)
app.command()(cast)
app.command()(explain)
app.command("diff")(diff_command)
app.command("check")(check_command)
app.command("test")(test_command)
app.command("eval")(eval_command)
app.command()(play)
app.command()(vendor)
app.command()(git_setup)
app.command(hidden=True)(git_merge)
app.command()(serve)
app.command()(report)
app.command("export")(export_command)
app.command("extract")(extract_command)
app.command("distill")(distill_command)
app.command("evolve")(evolve_command)
app.add_typer(probes_app, name="probes")


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"storyc {version('storyc')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool,
        typer.Option(
            "--version",
            callback=_show_version,
            is_eager=True,
            help="Show the version and exit.",
        ),
    ] = False,
) -> None:
    """Compile a storyline into modules that say when each character does what."""
