"""The main job: from a story's files to modules in a folder."""

from __future__ import annotations

import difflib
import logging
import os
from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from storyc.casting import chosen_cast, read_profiles
from storyc.codegen.lines import lines_path
from storyc.codegen.names import module_filename
from storyc.codegen.sidecar import Sidecar, read_sidecar, sidecar_path
from storyc.errors import StorycError
from storyc.learn.material import Material
from storyc.learn.origins import Origin, part_of
from storyc.learn.recall import has_narrator, lines_of
from storyc.models.chat import Chat, Server, Usage
from storyc.models.device import on_device
from storyc.models.language import is_foreign
from storyc.progress import Progress, silent
from storyc.project import encoder_in_use
from storyc.review.recompile import (
    Plan,
    check_writable,
    locked,
    plan_modules,
    write_plans,
)
from storyc.settings import JUDGES, Settings
from storyc.story import Pair, ReadOptions, Storyline, find_character, read_story
from storyc.story.storyline import is_narrated
from storyc.tree import Character
from storyc.workers import workers

if TYPE_CHECKING:
    from storyc.evaluate.holdout import Holdout
    from storyc.learn.keyless.learner import KeylessLearner
    from storyc.learn.model.estimate import Estimate
    from storyc.learn.model.learner import Learned, ModelLearner

_LOG = logging.getLogger("storyc")


@dataclass(frozen=True)
class Compiled:
    """One character's result."""

    character: Character
    plan: Plan
    lines: int
    """How many of the character's lines were learned from."""
    holdout: Holdout
    """How gated rules fared on scenes not used to find them."""
    trial: bool
    """Whether that comes from trial compiles, because the module used every line."""
    learned: Learned | None = None
    """What the model added, if one was named."""
    usage: Usage | None = None
    """What was asked of the model, up to and including this character."""
    standing: Character | None = None
    """The sections that a model had learned in earlier compiles."""
    notes: tuple[str, ...] = ()
    """What the profile, the states and the arcs came to."""

    @property
    def module(self) -> Path:
        """Where the module is."""
        return self.plan.module

    @property
    def changed(self) -> bool:
        """Whether the compile changes the module, or its lines."""
        return self.plan.before != self.plan.after or self.plan.lines_changed

    @property
    def diff(self) -> str:
        """The change to the module's text and to its lines, as a unified diff."""
        plan, rows = self.plan, list[str]()
        for path, *versions in (
            (plan.module, plan.before, plan.after),
            (lines_path(plan.module), plan.lines_before, plan.lines_after),
        ):
            before, after = (
                (each or b"").decode("utf-8-sig", "replace").splitlines()
                for each in versions
            )
            name = path.as_posix()
            rows += difflib.unified_diff(before, after, name, name, lineterm="")
        return "\n".join(rows)


def compile_story(
    stories: str | Path | Sequence[str | Path],
    characters: Sequence[str] = (),
    out: str | Path = "generated",
    settings: Settings | None = None,
    progress: Progress = silent,
    *,
    aliases: Mapping[str, str] | None = None,
    prefer: Mapping[str, Literal["mine", "story"]] | None = None,
    fresh: bool = False,
    write: bool = True,
    server: Server | None = None,
    reading: ReadOptions | None = None,
    warn: Callable[[str], None] = _LOG.warning,
    profiles: str | Path | Sequence[str | Path] = (),
    jobs: int = 1,
    cluster: str | None = None,
    device: str | None = None,
) -> list[Compiled]:
    """Compile these characters, or everyone with enough lines, into `out`.

    `server` says where the model is and what it may cost, and replaces the settings'.
    With `profiles`, `stories` may be empty. `jobs`, `cluster` and `device` say where
    the work is done.
    """
    from storyc.learning import learn_cast

    settings, chat = _with_model(settings or Settings(), server)
    folder, story = Path(out), Storyline(())
    if stories or not profiles:
        story = _located_from(folder, read_story(stories, aliases, reading))
    written = read_profiles(profiles, reading)
    for note in story.notes:
        warn(note)
    cast = chosen_cast(story, characters, aliases or {}, written, warn)
    check_writable(folder, list(cast))
    learning = learning_pairs(story, settings.learn_fraction)
    lasts = {name: _last_compile(folder, name) for name in cast}
    settings = _with_narrator(settings, story, aliases or {}, lasts, fresh, warn)
    tagged = settings.states or settings.arcs or bool(written)
    tagged |= any(is_narrated(learning.get(name, ())) for name in cast)
    for note in _language_notes(story, settings) if tagged else ():
        warn(note)
    with on_device(device, here=cluster is None), workers(jobs, cluster):
        learner = proposer = None
        if story.actions:
            encoder = settings.encoder if tagged else None
            learner = keyless_learner(story, learning, progress, encoder)
            proposer = _model_learner(story, settings, chat, progress) if chat else None
        materials = {
            name: Material(
                name,
                story,
                learning.get(name, ()),
                learner,
                profile and replace(profile, file=_seen_from(folder, profile.file)),
                chat,
                settings,
                progress,
            )
            for name, profile in cast.items()
        }
        outcomes = {}
        progress("Learning rules", 0, len(cast))
        for name, outcome in learn_cast(materials, lasts, fresh, proposer):
            outcomes[name] = outcome, chat.usage if chat else None
            progress("Learning rules", len(outcomes), len(cast))

    files = list(dict.fromkeys(action.file for action in story.actions))
    sidecars, results = [], []
    lines = {
        name: lines_of(story, name, material.narrates, material.until)
        for name, material in materials.items()
        if material.pairs
    }
    for name, material in materials.items():
        (outcome, usage), last = outcomes[name], lasts[name]
        recorded: dict[str, Any] = {**settings.recorded(), "stories": files}
        if material.profile:
            recorded["profile"] = material.profile.file
        if last and (outcome.keeps_model or not (files or fresh)):
            stories_before = last.settings.get("stories", [])
            recorded = {**last.settings, **recorded, "stories": files or stories_before}
        sidecars.append(Sidecar(outcome.character, recorded))
        results.append(
            partial(
                Compiled,
                outcome.character,
                lines=len(material.pairs),
                holdout=outcome.holdout,
                trial=settings.learn_fraction == 1,
                learned=outcome.learned,
                usage=usage,
                standing=part_of(last.character, Origin.MODEL) if last else None,
                notes=outcome.notes,
            )
        )

    with locked(folder) if write else nullcontext():
        plans = plan_modules(folder, sidecars, prefer or {}, lines)
        if write:
            write_plans(plans)
    return [result(plan=plan) for result, plan in zip(results, plans, strict=True)]


def estimate_story(
    stories: str | Path | Sequence[str | Path],
    characters: Sequence[str],
    settings: Settings,
    progress: Progress = silent,
    aliases: Mapping[str, str] | None = None,
    reading: ReadOptions | None = None,
    *,
    jobs: int = 1,
    cluster: str | None = None,
    device: str | None = None,
    profiles: str | Path | Sequence[str | Path] = (),
) -> list[Estimate]:
    """Return what the model's rules from the story would cost, without asking it."""
    from storyc.learn.model.estimate import estimate

    story = Storyline(())
    if stories or not profiles:
        story = read_story(stories, aliases, reading)
    written = read_profiles(profiles, reading)
    cast = chosen_cast(story, characters, aliases or {}, written)
    learning = learning_pairs(story, settings.learn_fraction)
    with on_device(device, here=cluster is None), workers(jobs, cluster):
        chat = Chat(Server(settings.model))
        learner = _model_learner(story, settings, chat, progress)
        return [
            estimate(learner, name, learning[name], settings.judged_by == "model")
            for name in cast
            if name in learning
        ]


def learning_pairs(story: Storyline, fraction: float) -> dict[str, Sequence[Pair]]:
    """Return the first part of each character's pairs."""
    every = {name: story.pairs_for(name) for name in story.cast()}
    return {name: pairs[: int(len(pairs) * fraction)] for name, pairs in every.items()}


def keyless_learner(
    story: Storyline,
    learning: Mapping[str, Sequence[Pair]],
    progress: Progress = silent,
    encoder: str | None = "english",
) -> KeylessLearner:
    """Return a learner for the story's characters. With no encoder, tag nothing."""
    from storyc.learn.keyless.learner import KeylessLearner
    from storyc.models.encoder import Encoder
    from storyc.models.lexicon import load_lexicon
    from storyc.models.tagger import Tagger

    tagger = Tagger(load_lexicon(), Encoder(encoder), progress) if encoder else None
    return KeylessLearner(story, learning, tagger)


def _language_notes(story: Storyline, settings: Settings) -> list[str]:
    if not story.actions:
        return []
    if settings.encoder != "english":
        if encoder_in_use() == settings.encoder:
            return []
        return [
            f'Put encoder = "{settings.encoder}" in storyc.toml, or set STORYC_ENCODER='
            f"{settings.encoder}, wherever these modules are run or checked."
        ]
    if is_foreign(action.text for action in story.actions):
        return [
            "Warning: this story does not look English, and the English encoder will "
            "tag it badly. Pass --encoder multilingual."
        ]
    return []


def _with_narrator(
    settings: Settings,
    story: Storyline,
    aliases: Mapping[str, str],
    lasts: Mapping[str, Sidecar | None],
    fresh: bool,
    warn: Callable[[str], None],
) -> Settings:
    """Name the narrator as the story does. One named in an earlier compile stays."""
    earlier = (last.settings.get("narrator") for last in lasts.values() if last)
    name = settings.narrator
    if not (name or fresh):
        name = next((str(each) for each in earlier if each in story.cast()), "")
    if name and story.actions:
        return replace(
            settings, narrator=find_character(story, aliases.get(name, name))
        )
    if has_narrator(story):
        warn(
            "The narration is in the first person. If one of the cast tells it, pass "
            "--narrator NAME, and they will know what it says."
        )
    return settings


def _with_model(
    settings: Settings, server: Server | None
) -> tuple[Settings, Chat | None]:
    if server:
        return replace(settings, model=server.model), Chat(server)
    return settings, Chat(Server(settings.model)) if settings.model else None


def _model_learner(
    story: Storyline, settings: Settings, chat: Chat, progress: Progress
) -> ModelLearner:
    from storyc.learn.model.learner import ModelLearner

    if settings.judged_by not in JUDGES and not Path(settings.judge).is_dir():
        raise StorycError(
            f"--judge {settings.judge}: no such folder. Give local, model, or a folder "
            "that storyc distill wrote."
        )
    return ModelLearner(story, settings, chat, progress)


def _last_compile(folder: Path, name: str) -> Sidecar | None:
    path = sidecar_path(folder / module_filename(name))
    return read_sidecar(path) if path.exists() else None


def _located_from(folder: Path, story: Storyline) -> Storyline:
    names = {f: _seen_from(folder, f) for f in {each.file for each in story.actions}}
    actions = tuple(replace(each, file=names[each.file]) for each in story.actions)
    return replace(story, actions=actions)


def _seen_from(folder: Path, file: str) -> str:
    """Name a file as seen from the modules, so every checkout gives one sidecar."""
    path = Path(file).resolve()
    # Windows has no relative path between two drives.
    reachable = path.drive == folder.resolve().drive
    return Path(
        os.path.relpath(path, folder.resolve()) if reachable else path
    ).as_posix()
