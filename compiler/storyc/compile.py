"""The main job: read, learn, passes, merge, write."""

from __future__ import annotations

import logging
from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext
from pathlib import Path

from storyc.compiled import Compiled, result_of
from storyc.inputs import Files, Sources, read_inputs, with_keyless_learner
from storyc.learn.llm.cost import Estimate
from storyc.learn.passes import run_passes
from storyc.learn.recall import lines_to_recall
from storyc.learning import estimates_for, learn_cast, sidecar_of
from storyc.llm import Server
from storyc.module.branches.settling import settle_merges
from storyc.module.merge.conflicts import Side
from storyc.module.write import locked, plan_modules, write_plans
from storyc.nlp.device import on_device
from storyc.progress import Progress, silent
from storyc.renames.branches import renamed_side
from storyc.settings import Settings
from storyc.story import ReadOptions
from storyc.workers import workers

_LOG = logging.getLogger("storyc")


def compile_story(
    stories: Files,
    characters: Sequence[str] = (),
    out: str | Path = "generated",
    settings: Settings | None = None,
    progress: Progress = silent,
    *,
    aliases: Mapping[str, str] | None = None,
    prefer: Mapping[str, Side] | None = None,
    fresh: bool = False,
    write: bool = True,
    server: Server | None = None,
    reading: ReadOptions | None = None,
    warn: Callable[[str], None] = _LOG.warning,
    profiles: Files = (),
    jobs: int = 1,
    cluster: str | None = None,
    device: str | None = None,
    chapter_numbers: str = "",
) -> list[Compiled]:
    """Compile these characters, or everyone with enough lines, into `out`.

    `server` says where the model is and what it may cost, and replaces the settings'.
    With `profiles`, `stories` may be empty. `jobs`, `cluster` and `device` say where
    the work is done. `chapter_numbers` is "keep" or "new", for when they would move.
    """
    folder = Path(out)
    prefer = settle_merges(folder, prefer or {}, write, warn, renamed_side)
    sources = Sources(
        stories, profiles, characters, aliases or {}, reading, chapter_numbers
    )
    with on_device(device, here=cluster is None), workers(jobs, cluster):
        read = read_inputs(sources, folder, settings, server, fresh, progress, warn)
        tasks = with_keyless_learner(read, warn)
        learned = learn_cast(tasks, progress)
    trees = {k: run_passes(learned[k].tree, x.inputs) for k, x in tasks.items()}
    sidecars = [sidecar_of(trees[k], x, learned[k]) for k, x in tasks.items()]
    lines = {k: lines_to_recall(x.inputs) for k, x in tasks.items() if x.inputs.pairs}
    with locked(folder) if write else nullcontext():
        declared = next(iter(tasks.values())).inputs.story.variables
        plans = plan_modules(
            folder, sidecars, prefer or {}, lines, read.modules, declared
        )
        if write:
            write_plans(plans)
    return [
        result_of(trees[name], plan, tasks[name].inputs, learned[name], warn)
        for name, plan in zip(tasks, plans, strict=True)
    ]


def estimate_story(
    stories: Files,
    characters: Sequence[str],
    settings: Settings,
    progress: Progress = silent,
    aliases: Mapping[str, str] | None = None,
    reading: ReadOptions | None = None,
    *,
    jobs: int = 1,
    cluster: str | None = None,
    device: str | None = None,
    profiles: Files = (),
    out: str | Path = "generated",
    fresh: bool = False,
    server: Server | None = None,
    chapter_numbers: str = "",
) -> list[Estimate]:
    """Return what the model's rules from the story would cost, without asking it."""
    sources = Sources(
        stories, profiles, characters, aliases or {}, reading, chapter_numbers
    )
    read = read_inputs(
        sources, Path(out), settings, server, fresh, progress, writing=False
    )
    with on_device(device, here=cluster is None), workers(jobs, cluster):
        return [each for task in read.tasks.values() for each in estimates_for(task)]
