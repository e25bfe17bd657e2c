"""`storyc check`."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from storyc.cli.modules import in_project
from storyc.cli.progress import shown_progress
from storyc.cli.terminal import printable

if TYPE_CHECKING:
    from storyc.review.check import Report
    from storyc.review.check.scoring import Scorecard


def check_command(
    paths: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="[PATH]...",
            help="Modules, or folders of them. Default: the project's output folder.",
            readable=False,
        ),
    ] = None,
    fix: Annotated[
        bool, typer.Option("--fix", help="Mend what is safe to mend.")
    ] = False,
    stories: Annotated[
        list[str] | None,
        typer.Option(
            "--story",
            metavar="FILE",
            help="Score every rule on this story; repeat it for a story in parts.",
        ),
    ] = None,
) -> None:
    """Find what hand edits got wrong. Exit 1 for findings, 2 for errors."""
    from storyc.project import Project, find_project
    from storyc.review.check import check_modules
    from storyc.story import read_story

    project = find_project() or Project()
    story = read_story(stories, project.aliases, project.reading) if stories else None
    with shown_progress() as progress:
        report = check_modules(
            [*map(in_project, paths)] if paths else [project.out],
            fix=fix,
            story=story,
            progress=progress,
            variables=project.settings.variables,
        )
    for line in _lines(report):
        print(printable(line))
    if report.findings:
        raise typer.Exit(2 if any(each.is_error for each in report.findings) else 1)


def _lines(report: Report) -> Iterator[str]:
    for scorecard in report.scorecards:
        yield from _table(scorecard)
    for finding in report.fixed:
        if finding.fix:
            yield f"{finding.place}: fixed {finding.code}: {finding.fix.done}"
    yield from map(str, report.findings)
    left = len(report.findings)
    counts = [f"{len(report.fixed)} fixed"] if report.fixed else []
    counts.append(_count(left, "problem") if left else "no problems")
    if fixable := sum(finding.fix is not None for finding in report.findings):
        counts.append(f"{fixable} of which --fix can mend")
    yield f"Checked {_count(len(report.modules), 'module')}: {', '.join(counts)}."


def _table(scorecard: Scorecard) -> Iterator[str]:
    yield f"{scorecard.path}: {scorecard.name}, in {_count(scorecard.scenes, 'scene')}"
    yield f"{'line':>6}{'fired':>7}{'shown':>11}  statement"
    for score in scorecard.scores:
        fired = "?" if score.fired is None else score.fired
        shown = f"{score.shown.shown}/{score.shown.scenes}" if score.shown else "-"
        statement = " ".join(score.statement.split())
        yield f"{score.line:>6}{fired:>7}{shown:>11}  {statement}"
    if any(score.fired is None for score in scorecard.scores):
        yield "  ? hangs on hand-written code, which check does not run."
    yield ""


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"
