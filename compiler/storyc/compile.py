"""The main job: from a story's files to modules in a folder."""

from __future__ import annotations

import difflib
import logging
import os
from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from storyc.casting import chosen_cast, read_profiles
from storyc.learn.frontend import Holdout, Inputs
from storyc.learn.origins import Origin
from storyc.learn.recall import has_narrator, lines_of
from storyc.llm import Chat, Server, Usage
from storyc.module.lines import lines_path
from storyc.module.names import module_filename
from storyc.module.sidecar import Sidecar, read_sidecar, sidecar_path
from storyc.module.write import (
    WritePlan,
    check_writable,
    locked,
    plan_modules,
    write_plans,
)
from storyc.nlp.device import on_device
from storyc.nlp.language import is_foreign
from storyc.progress import Progress, silent
from storyc.project import encoder_in_use
from storyc.settings import Settings
from storyc.story import Pair, ReadOptions, Storyline, find_character, read_story
from storyc.story.profile import Profile
from storyc.story.storyline import is_narrated
from storyc.tree import Character
from storyc.workers import workers

if TYPE_CHECKING:
    from storyc.learn.keyless.learner import KeylessLearner
    from storyc.learn.llm.cost import Estimate
    from storyc.learning import Outcome

_LOG = logging.getLogger("storyc")


@dataclass(frozen=True)
class Compiled:
    """One character's result."""

    character: Character
    plan: WritePlan
    lines: int
    """How many of the character's lines were learned from."""
    holdout: Holdout
    """How gated rules fared on scenes not used to find them."""
    usage: Usage | None = None
    """What was asked of the model, for the whole cast."""
    notes: tuple[str, ...] = ()
    """What each front end came to."""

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

    folder = Path(out)
    with on_device(device, here=cluster is None), workers(jobs, cluster):
        story, cast = _story_and_cast(
            stories, characters, aliases or {}, reading, profiles, warn
        )
        check_writable(folder, list(cast))
        lasts = {name: _last_compile(folder, name) for name in cast}
        settings = _with_narrator(
            settings or Settings(), story, aliases or {}, lasts, fresh, warn
        )
        materials = _materials(folder, story, cast, settings, server, progress)
        learner = _keyless_for(materials, warn)
        materials = {k: replace(x, keyless=learner) for k, x in materials.items()}
        outcomes = {}
        progress("Learning rules", 0, len(cast))
        for name, outcome in learn_cast(materials, lasts, fresh):
            outcomes[name] = outcome
            progress("Learning rules", len(outcomes), len(cast))

    sidecars = [_sidecar(x, outcomes[k], lasts[k], fresh) for k, x in materials.items()]
    lines = {
        name: lines_of(story, name, inputs.narrates, inputs.until)
        for name, inputs in materials.items()
        if inputs.pairs
    }
    with locked(folder) if write else nullcontext():
        plans = plan_modules(folder, sidecars, prefer or {}, lines)
        if write:
            write_plans(plans)
    results = []
    for (name, inputs), plan in zip(materials.items(), plans, strict=True):
        lessons = outcomes[name].lessons.values()
        for warning in (each for lesson in lessons for each in lesson.warnings):
            warn(warning)
        results.append(
            Compiled(
                outcomes[name].character,
                plan,
                len(inputs.pairs),
                sum((lesson.holdout for lesson in lessons), Holdout()),
                inputs.chat.usage if inputs.chat else None,
                tuple(note for lesson in lessons for note in lesson.notes),
            )
        )
    return results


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
    out: str | Path = "generated",
    fresh: bool = False,
    server: Server | None = None,
) -> list[Estimate]:
    """Return what the model's rules from the story would cost, without asking it."""
    from storyc.learn.llm.learner import estimate_with_model
    from storyc.learning import given_to

    folder, aliases = Path(out), aliases or {}
    story, cast = _story_and_cast(stories, characters, aliases, reading, profiles)
    lasts = {name: _last_compile(folder, name) for name in cast}
    settings = _with_narrator(settings, story, aliases, lasts, fresh)
    materials = _materials(folder, story, cast, settings, server, progress)
    with on_device(device, here=cluster is None), workers(jobs, cluster):
        return [
            estimate_with_model(given_to(Origin.MODEL, inputs, lasts[name], fresh))
            for name, inputs in materials.items()
            if inputs.pairs
        ]


def _story_and_cast(
    stories: str | Path | Sequence[str | Path],
    characters: Sequence[str],
    aliases: Mapping[str, str],
    reading: ReadOptions | None,
    profiles: str | Path | Sequence[str | Path],
    warn: Callable[[str], None] = lambda note: None,
) -> tuple[Storyline, dict[str, Profile | None]]:
    story = Storyline(())
    if stories or not profiles:
        story = read_story(stories, aliases, reading)
    written = read_profiles(profiles, reading)
    for note in story.notes:
        warn(note)
    return story, chosen_cast(story, characters, aliases, written, warn)


def _materials(
    folder: Path,
    story: Storyline,
    cast: Mapping[str, Profile | None],
    settings: Settings,
    server: Server | None,
    progress: Progress,
) -> dict[str, Inputs]:
    server = server or (Server(settings.model) if settings.model else None)
    chat, story = None, _located_from(folder, story)
    if server:
        settings = replace(settings, model=server.model)
        chat = Chat(server, Path(settings.replies) if settings.replies else None)
    learning = learning_pairs(story, settings.learn_fraction)
    lines = sum(len(learning.get(name, ())) for name in cast) or 1
    tokens = server.max_tokens if server else None
    return {
        name: Inputs(
            name,
            story,
            learning.get(name, ()),
            profile=profile and replace(profile, file=_seen_from(folder, profile.file)),
            chat=chat,
            settings=settings,
            progress=progress,
            budget=(
                None
                if tokens is None
                else tokens * len(learning.get(name, ())) // lines
            ),
        )
        for name, profile in cast.items()
    }


def _keyless_for(
    materials: Mapping[str, Inputs], warn: Callable[[str], None]
) -> KeylessLearner | None:
    """Return the story's learner, which has a tagger only if someone needs one."""
    one = next(iter(materials.values()))
    story, settings = one.story, one.settings
    if not story.actions:
        return None
    encoder = None
    narrated = not one.chat and any(is_narrated(x.pairs) for x in materials.values())
    written = any(each.profile for each in materials.values())
    if settings.states or settings.arcs or written or narrated:
        encoder = settings.encoder
        for note in _language_notes(story, settings):
            warn(note)
    learning = learning_pairs(story, settings.learn_fraction)
    learning |= {name: inputs.pairs for name, inputs in materials.items()}
    return keyless_learner(story, learning, one.progress, encoder)


def _sidecar(
    inputs: Inputs, outcome: Outcome, last: Sidecar | None, fresh: bool
) -> Sidecar:
    files = list(dict.fromkeys(action.file for action in inputs.story.actions))
    recorded: dict[str, Any] = {**inputs.settings.recorded(), "stories": files}
    if inputs.profile:
        recorded["profile"] = inputs.profile.file
    # A model's sections that stay unchecked keep the settings that made them.
    keeps_model = outcome.lessons[Origin.MODEL].sections and not inputs.chat
    if last and (keeps_model or not (files or fresh)):
        stories_before = last.settings.get("stories", [])
        recorded = {**last.settings, **recorded, "stories": files or stories_before}
    memory = {str(k): x.memory for k, x in outcome.lessons.items() if x.memory}
    return Sidecar(outcome.character, recorded, memory=memory)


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
    from storyc.nlp.encoder import Encoder
    from storyc.nlp.lexicon import load_lexicon
    from storyc.nlp.tagger import Tagger

    tagger = Tagger(load_lexicon(), Encoder(encoder), progress) if encoder else None
    return KeylessLearner(story, learning, tagger)


def _language_notes(story: Storyline, settings: Settings) -> list[str]:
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
    warn: Callable[[str], None] = lambda note: None,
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
