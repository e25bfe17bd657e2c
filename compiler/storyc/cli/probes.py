"""`storyc probes make`, `score` and `export`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from storyc.cli import model_options as options
from storyc.cli.modules import one_module
from storyc.cli.progress import shown_progress
from storyc.cli.stories import Stories, project_for
from storyc.cli.terminal import printable, warn
from storyc.errors import StorycError
from storyc.llm import Server
from storyc.story import read_story
from storyc.story.storyline import Storyline

if TYPE_CHECKING:
    from storyc.evaluate.probes.marks import Marks
    from storyc.evaluate.probes.probe import Probe

probes_app = typer.Typer(
    no_args_is_help=True,
    rich_markup_mode=None,
    help="Test whether a model plays a character as they are at each point of an arc.",
)

_PROBES = Path("probes.json")
_Module = Annotated[
    Path,
    typer.Argument(help="A module with arcs, or whose it is.", callback=one_module),
]
_Probes = Annotated[Path, typer.Option(metavar="FILE", help="The probes to read.")]
_Judge = Annotated[
    str | None,
    typer.Option(
        "--judge-model", metavar="NAME", help="The judge. Default: the model."
    ),
]
_JudgeUrl = Annotated[
    str | None, typer.Option(metavar="URL", help="Its server. Default: the model's.")
]


@probes_app.command()
def make(
    module: _Module,
    stories: Stories = None,
    out: Annotated[
        Path, typer.Option(metavar="FILE", help="The new file to write.")
    ] = _PROBES,
    kinds: Annotated[
        list[str] | None,
        typer.Option(
            "--kind",
            metavar="KIND",
            help="in-scenario, in-world or out-of-world; repeat it. Default: all.",
        ),
    ] = None,
    limit: Annotated[
        int | None, typer.Option(metavar="N", help="Draft only the first N probes.")
    ] = None,
    title: Annotated[
        str, typer.Option(metavar="TEXT", help="The story's. Default: its file's name.")
    ] = "",
    model: options.Model = None,
    base_url: options.BaseUrl = None,
    judge: _Judge = None,
    judge_url: _JudgeUrl = None,
    concurrency: options.Concurrency = None,
    timeout: options.Timeout = None,
    context: options.Context = None,
    max_requests: options.MaxRequests = None,
    max_tokens: options.MaxTokens = None,
    batch: options.Batch = None,
) -> None:
    """Draft and validate probes for a module's arcs, with a language model."""
    from storyc.evaluate.probes.making import make_probes

    server = options.server_from(
        model, base_url, concurrency, timeout, context, max_requests, max_tokens, batch
    )
    writer, marker = _servers(server, judge, judge_url)
    with shown_progress() as progress:
        made = make_probes(
            module,
            _story(stories),
            out,
            writer,
            judge=marker,
            title=title,
            kinds=kinds or (),
            limit=limit,
            progress=progress,
        )
    for note in made.notes:
        warn(note)
    print(printable("\n".join(_summary(made.probes, out))))


@probes_app.command()
def score(
    module: _Module,
    stories: Stories = None,
    probes: _Probes = _PROBES,
    modes: Annotated[
        list[str] | None,
        typer.Option(
            "--mode",
            metavar="MODE",
            help="vanilla, summary, rag, lifechoice, timechara or arc (default: these "
            "six), or the controls mixed-arc and arc-hint; repeat it.",
        ),
    ] = None,
    other: Annotated[
        Path | None,
        typer.Option(
            metavar="MODULE",
            help="Another character, for mixed-arc.",
            callback=one_module,
        ),
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="A new file for every answer and score."),
    ] = None,
    model: options.Model = None,
    base_url: options.BaseUrl = None,
    judge: _Judge = None,
    judge_url: _JudgeUrl = None,
    concurrency: options.Concurrency = None,
    timeout: options.Timeout = None,
    context: options.Context = None,
    max_requests: options.MaxRequests = None,
    max_tokens: options.MaxTokens = None,
    batch: options.Batch = None,
) -> None:
    """Have a model answer the probes with each kind of context, and compare them."""
    from storyc.evaluate.probes.scoring import score_probes

    server = options.server_from(
        model, base_url, concurrency, timeout, context, max_requests, max_tokens, batch
    )
    actor, marker = _servers(server, judge, judge_url)
    with shown_progress() as progress:
        marks = score_probes(
            module,
            _story(stories),
            probes,
            actor,
            judge=marker,
            modes=modes or (),
            other=other,
            out=out,
            progress=progress,
        )
    print("\n".join(_table(marks)))


@probes_app.command()
def export(
    module: _Module,
    out: Annotated[Path, typer.Option(metavar="FILE", help="The new .jsonl file.")],
    stories: Stories = None,
    probes: _Probes = _PROBES,
    style: Annotated[
        str, typer.Option("--format", metavar="FORMAT", help="sft or dpo.")
    ] = "sft",
) -> None:
    """Write the probes as training data for TRL."""
    from storyc.evaluate.probes.training import export_probes

    rows = export_probes(module, _story(stories), probes, out, style)
    print(printable(f"{out}: {style.upper()} rows: {rows:,}."))


def _story(stories: list[str] | None) -> Storyline:
    project = project_for(stories)
    return read_story(project.stories, project.aliases, project.reading)


def _servers(
    server: Server | None, judge: str | None, url: str | None
) -> tuple[Server, Server]:
    if server is None:
        raise StorycError("Probes take a language model. Pass --model NAME.")
    return server, replace(
        server, model=judge or server.model, base_url=url or server.base_url
    )


def _summary(probes: Sequence[Probe], out: Path) -> Iterator[str]:
    from storyc.evaluate.probes.drafting import UNREAD

    references = [each for probe in probes for each in probe.references]
    usable = sum(bool(probe.available) for probe in probes)
    available = sum(len(probe.available) for probe in probes)
    yield f"{out}: usable probes: {usable} of {len(probes)}."
    yield f"  Available references: {available} of {len(references)}."
    if alike := sum(bool(each.like_previous) for each in references):
        yield f"  Flagged for sounding like the phase before: {alike}."
    unread = [each.fault for each in probes].count(UNREAD) + sum(
        each.fault == UNREAD or each.like_previous is None for each in references
    )
    if unread:
        yield f"  Left unchecked, since the judge's reply could not be read: {unread}."
    yield 'Read and correct them: each "fault" says why something is left out.'


def _table(marks: Sequence[Marks]) -> Iterator[str]:
    from storyc.evaluate.probes.marks import METRICS
    from storyc.evaluate.table import with_interval

    kinds = marks[0].kinds
    heads = [*map(str.upper, METRICS), *kinds, "overall"]
    widths = [max(len(head), len("100.0")) for head in heads]

    def row(first: str, cells: Sequence[str]) -> str:
        return "  ".join(
            [first.ljust(len("lifechoice")), *map(str.rjust, cells, widths)]
        )

    yield row("mode", heads)
    for each in marks:
        means = [*map(each.mean, METRICS), *(each.mean(kind=k) for k in kinds)]
        means.append(each.mean())
        yield row(each.mode, ["-" if m is None else f"{m:.1f}" for m in means])
    for arc in (each for each in marks if each.mode == "arc"):
        for each in marks:
            if each is not arc and (lead := arc.lead_over(each)):
                yield f"arc leads {each.mode} by {with_interval(lead, '+.1f')}"
    sittings = marks[0].sittings
    asked = sum(len(sitting.answers) for sitting in sittings)
    yield f"Probes: {len(sittings)}. Answers asked for in each mode: {asked}."
    for each in marks:
        if each.unanswered:
            yield f"{each.mode}: no answer to score: {each.unanswered} of {asked}."
        if each.unread:
            yield (
                f"{each.mode}: the judge's replies that could not be read, and are not "
                f"scored: {each.unread} of {each.judged}."
            )
