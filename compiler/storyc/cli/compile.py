"""`storyc compile`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from storyc.cli.progress import shown_progress
from storyc.cli.stories import Stories, project_for
from storyc.cli.summary import summary
from storyc.cli.terminal import printable
from storyc.errors import StorycError


def _option(name: str, metavar: str | None, text: str) -> Any:
    return typer.Option(name, metavar=metavar, help=text)


def compile_command(
    stories: Stories = None,
    characters: Annotated[
        list[str] | None,
        _option("--character", "NAME", "Whom to compile; repeat it for more."),
    ] = None,
    out: Annotated[
        Path | None, _option("--out", "DIR", "Where modules go. Default: generated.")
    ] = None,
    learn_fraction: Annotated[
        float | None,
        _option(
            "--learn-fraction", "F", "Learn from this first part of each one's lines."
        ),
    ] = None,
    seed: Annotated[
        int | None, _option("--seed", "N", "Seed for random choices.")
    ] = None,
    unknown: Annotated[
        str | None, _option("--unknown", "conditional|silent", "What None arms hold.")
    ] = None,
    keep_mine: Annotated[
        list[str] | None,
        _option("--keep-mine", "ID", "Settle this conflict, or all, for your edit."),
    ] = None,
    take_story: Annotated[
        list[str] | None,
        _option("--take-story", "ID", "Settle this conflict, or all, for the story."),
    ] = None,
    fresh: Annotated[
        bool,
        _option("--fresh", None, "Make rules from earlier compiles earn their place."),
    ] = False,
    dry_run: Annotated[
        bool, _option("--dry-run", None, "Show what would change, and write nothing.")
    ] = False,
    check: Annotated[
        bool,
        _option("--check", None, "Write nothing, and exit 1 if a module is stale."),
    ] = False,
) -> None:
    """Learn when each character does what, and write a module for each."""
    from storyc.compiling import compile_story

    project = project_for(stories)
    given: dict[str, Any] = {
        "learn_fraction": learn_fraction,
        "seed": seed,
        "unknown": unknown,
    }
    settings = replace(
        project.settings, **{k: v for k, v in given.items() if v is not None}
    )
    with shown_progress() as progress:
        results = compile_story(
            project.stories,
            characters or project.cast,
            out or project.out,
            settings,
            progress,
            aliases=project.aliases,
            prefer=_choices(keep_mine or [], take_story or []),
            fresh=fresh,
            write=not (dry_run or check),
        )
    if not (dry_run or check):
        print(printable("\n\n".join(map(summary, results))))
        return
    stale = [result for result in results if result.changed]
    for result in stale:
        report = (
            result.diff if dry_run else f"{result.module}: stale. Run storyc compile."
        )
        print(printable(report))
    if not stale:
        print("Every module is up to date.")
    elif check:
        raise typer.Exit(1)


def _choices(mine: list[str], story: list[str]) -> dict[str, Literal["mine", "story"]]:
    if both := sorted({*mine} & {*story}):
        raise StorycError(
            f"{both[0]}: given to both --keep-mine and --take-story. Choose one."
        )
    return {each: "mine" if each in mine else "story" for each in mine + story}
