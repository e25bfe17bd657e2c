"""`storyc compile`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from storyc.cli import model_options as options
from storyc.cli import stories as reading
from storyc.cli import work_options as work
from storyc.cli.options import option
from storyc.cli.progress import shown_progress
from storyc.cli.stories import Stories, project_for
from storyc.cli.summary import costs, summary, usage_line
from storyc.cli.terminal import printable, warn
from storyc.errors import StorycError

_FIRST_LOOK = (
    "Without a model, storyc finds a voice and lines to recall. For facts and rules, "
    "add --model NAME, or write them into the modules."
)


def compile_command(
    stories: Stories = None,
    characters: Annotated[
        list[str] | None,
        option(
            "--character",
            "NAME",
            "Whom to compile; repeat it for more. Default: all with enough lines.",
        ),
    ] = None,
    out: Annotated[
        Path | None, option("--out", "DIR", "Where modules go. Default: generated.")
    ] = None,
    profiles: Annotated[
        list[Path] | None,
        option("--profile", "FILE", "A written profile or a card; repeat for more."),
    ] = None,
    states: Annotated[
        bool, option("--states", None, "Add a state machine, next_state.")
    ] = False,
    arcs: Annotated[
        bool, option("--arcs", None, "Find how each one changes over the chapters.")
    ] = False,
    narrator: reading.Narrator = None,
    learn_fraction: Annotated[
        float | None,
        option(
            "--learn-fraction", "F", "Learn from this first part of each one's lines."
        ),
    ] = None,
    seed: Annotated[
        int | None, option("--seed", "N", "Seed for random choices.")
    ] = None,
    unknown: Annotated[
        str | None, option("--unknown", "conditional|silent", "What None arms hold.")
    ] = None,
    encoder: Annotated[
        str | None,
        option("--encoder", "english|multilingual", "Which model tags the lines."),
    ] = None,
    model: options.Model = None,
    base_url: options.BaseUrl = None,
    judge: Annotated[
        str | None,
        option("--judge", "local|model|DIR", "Who validates the model's proposals."),
    ] = None,
    preset: Annotated[
        str | None,
        option("--preset", "default|paper", "Our procedure, or the published one."),
    ] = None,
    goals: Annotated[
        list[str] | None,
        option("--goal", "TEXT", "A topic for the model; repeat it for more."),
    ] = None,
    replies: Annotated[
        str | None,
        option(
            "--replies", "FILE", "Record the model's replies here, and replay them."
        ),
    ] = None,
    concurrency: options.Concurrency = None,
    timeout: options.Timeout = None,
    context: options.Context = None,
    max_requests: options.MaxRequests = None,
    max_tokens: options.MaxTokens = None,
    batch: options.Batch = None,
    keep_mine: Annotated[
        list[str] | None,
        option("--keep-mine", "ID", "Settle this conflict, or all, for your edit."),
    ] = None,
    take_story: Annotated[
        list[str] | None,
        option("--take-story", "ID", "Settle this conflict, or all, for the story."),
    ] = None,
    chapter_numbers: Annotated[
        str | None,
        option("--chapter-numbers", "keep|new", "What to do if chapters would move."),
    ] = None,
    fresh: Annotated[
        bool,
        option("--fresh", None, "Make rules from earlier compiles earn their place."),
    ] = False,
    dry_run: Annotated[
        bool,
        option("--dry-run", None, "Show the change, or a model's cost; write nothing."),
    ] = False,
    check: Annotated[
        bool,
        option("--check", None, "Write nothing, and exit 1 if a module is stale."),
    ] = False,
    jobs: work.Jobs = 1,
    cluster: work.Cluster = None,
    device: work.Device = None,
    aliases: reading.Aliases = None,
    encoding: reading.Encoding = None,
    speaker_column: reading.SpeakerColumn = None,
    text_column: reading.TextColumn = None,
    chapter_column: reading.ChapterColumn = None,
    sheet: reading.Sheet = None,
    keep_hidden: reading.KeepHidden = False,
) -> None:
    """Learn when each character does what, and write a module for each."""
    from storyc.compile import compile_story, estimate_story

    project = project_for(
        stories,
        aliases,
        profiles,
        encoding=encoding,
        speaker_column=speaker_column,
        text_column=text_column,
        chapter_column=chapter_column,
        sheet=sheet,
        keep_hidden=keep_hidden,
    )
    given: dict[str, Any] = {
        "learn_fraction": learn_fraction,
        "narrator": narrator,
        "seed": seed,
        "unknown": unknown,
        "encoder": encoder,
        "states": states or None,
        "arcs": arcs or None,
        "model": model,
        "replies": replies,
        "judge": judge,
        "preset": preset,
        "goals": tuple(goals) if goals else None,
    }
    settings = replace(
        project.settings, **{k: v for k, v in given.items() if v is not None}
    )
    limits = (concurrency, timeout, context, max_requests, max_tokens, batch)
    server = options.server_from(settings.model or None, base_url, *limits)
    for flag, value in {
        "--judge": judge,
        "--preset": preset,
        "--goal": goals,
        "--replies": replies,
    }.items():
        if value and not server:
            raise StorycError(
                f"{flag}: applies only to a language model. Name one with --model."
            )
    if server and dry_run and check:
        raise StorycError(
            "--check: has to ask the model, which --dry-run forbids. Choose one."
        )
    if server and dry_run:
        with shown_progress() as progress:
            cast = characters or project.cast
            estimates = estimate_story(
                project.stories,
                cast,
                settings,
                progress,
                project.aliases,
                project.reading,
                jobs=jobs,
                cluster=cluster,
                device=device,
                profiles=project.profiles,
                out=out or project.out,
                fresh=fresh,
                chapter_numbers=chapter_numbers or "",
                server=server,
            )
        asked = {
            "--profile": project.profiles,
            "--states": settings.states and project.profiles,
            "--arcs": settings.arcs,
        }
        uncounted = [name for name in asked if asked[name]]
        print(printable(costs(estimates, uncounted, settings.preset == "paper")))
        return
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
            chapter_numbers=chapter_numbers or "",
            write=not (dry_run or check),
            server=server,
            reading=project.reading,
            warn=warn,
            profiles=project.profiles,
            jobs=jobs,
            cluster=cluster,
            device=device,
        )
    spent = [usage_line(usage)] if results and (usage := results[-1].usage) else []
    if not (dry_run or check):
        spent = spent or [_FIRST_LOOK] * (not project.profiles)
        print(printable("\n\n".join([*map(summary, results), *spent])))
        return
    for line in spent:
        print(line)
    stale = [result for result in results if result.changed]
    for result in stale:
        module = result.plan.moved_from or result.module
        report = result.diff if dry_run else f"{module}: stale. Run storyc compile."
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
