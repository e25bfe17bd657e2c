"""`storyc eval`."""

import json
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from storyc.cli import model_options as options
from storyc.cli import stories as reading
from storyc.cli import work_options as work
from storyc.cli.modules import in_project
from storyc.cli.options import option
from storyc.cli.progress import shown_progress
from storyc.cli.terminal import printable, warn
from storyc.errors import StorycError
from storyc.review.ranking import Rank


def eval_command(
    paths: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="STORY... [MODULE...]",
            help="The story, then modules or their folder. Default: learn them now.",
        ),
    ] = None,
    characters: Annotated[
        list[str] | None, option("--character", "NAME", "Whom to score; repeat it.")
    ] = None,
    profiles: Annotated[
        list[Path] | None, option("--profile", "FILE", "A profile to compare with.")
    ] = None,
    published: Annotated[
        Path | None, option("--published", "DIR", "Published trees to compare with.")
    ] = None,
    sample: Annotated[
        int | None, option("--sample", "N", "Score N scenes a character.", min=1)
    ] = None,
    top_k: Annotated[
        int, option("--top-k", "K", "Statements a scene; 0 for all.", min=0)
    ] = 10,
    rank: Annotated[Rank, typer.Option(help="What --top-k ranks by.")] = Rank.USABILITY,
    seed: Annotated[int, option("--seed", "N", "Seed for --sample.")] = 0,
    ablations: Annotated[
        bool, option("--ablations", None, "Also score variants of the learner.")
    ] = False,
    tests: Annotated[
        list[str] | None,
        option("--test", "NAME", "keyless, mid-scene, cold-open or canon; repeat it."),
    ] = None,
    baselines: Annotated[
        list[str] | None,
        option("--baseline", "NAME", "Compare with this one only; repeat it."),
    ] = None,
    narrator: reading.Narrator = None,
    as_json: Annotated[bool, option("--json", None, "Print JSON.")] = False,
    plot: Annotated[
        Path | None, option("--plot", "FILE", "Draw the result, as .png or .svg.")
    ] = None,
    model: options.Model = None,
    judge_model: Annotated[
        str | None, option("--judge-model", "NAME", "The judge. Default: --model.")
    ] = None,
    best_of: Annotated[
        int, option("--best-of", "K", "Also score the best of K tries.", min=1)
    ] = 1,
    base_url: options.BaseUrl = None,
    concurrency: options.Concurrency = None,
    timeout: options.Timeout = None,
    context: options.Context = None,
    max_requests: options.MaxRequests = None,
    max_tokens: options.MaxTokens = None,
    batch: options.Batch = None,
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
    """Measure whether modules help, on the second half of each character's lines."""
    from storyc.evaluate.evaluating import evaluate_story
    from storyc.evaluate.table import check_plottable, save_plot, table

    paths = [x if Path(x).exists() else str(in_project(Path(x))) for x in paths or ()]
    modules = [path for path in paths if _holds_modules(Path(path))]
    project = reading.project_for(
        [path for path in paths if path not in modules],
        aliases,
        encoding=encoding,
        speaker_column=speaker_column,
        text_column=text_column,
        chapter_column=chapter_column,
        sheet=sheet,
        keep_hidden=keep_hidden,
    )
    limits = (concurrency, timeout, context, max_requests, max_tokens, batch)
    server = options.server_from(model, base_url, *limits)
    if not server and (judge_model or best_of > 1):
        raise StorycError(
            "--judge-model and --best-of need a player. Add --model NAME."
        )
    if plot:
        check_plottable(plot)
    with shown_progress() as progress:
        evaluation = evaluate_story(
            project.stories,
            modules,
            characters=characters or (() if modules else project.cast),
            profiles=profiles or project.profiles,
            published=published,
            sample=sample,
            top_k=top_k or None,
            rank=rank,
            seed=seed,
            ablations=ablations,
            server=server,
            judge=(
                replace(server, model=judge_model) if server and judge_model else None
            ),
            best_of=best_of,
            tests=tests or (),
            baselines=baselines or (),
            narrator=narrator or project.settings.narrator,
            aliases=project.aliases,
            reading=project.reading,
            progress=progress,
            warn=warn,
            jobs=jobs,
            cluster=cluster,
            device=device,
        )
    if as_json:
        print(json.dumps(evaluation.as_json(), indent=2))
    else:
        print(printable(table(evaluation)))
    if plot:
        save_plot(evaluation, plot)


def _holds_modules(path: Path) -> bool:
    return path.suffix == ".py" or any(path.glob("character_*.py"))
