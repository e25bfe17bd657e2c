"""Reading all that a compile starts from: story, profiles and the last compile."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from storyc.casting import chosen_cast, read_profiles
from storyc.learn.frontend import Inputs
from storyc.learn.keyless.learner import keyless_learner
from storyc.learn.recall import has_narrator
from storyc.learning import Task
from storyc.llm import Chat, Server
from storyc.module.merge.edited import edited_nodes
from storyc.module.numbering import settle_numbers
from storyc.module.sidecar import Sidecar
from storyc.module.write import OnDisk, read_modules
from storyc.nlp.language import is_foreign
from storyc.progress import Progress
from storyc.project import encoder_in_use
from storyc.renames.carrying import carried_over, with_aliased_names
from storyc.renames.finding import find_renames
from storyc.settings import Settings
from storyc.story import Pair, ReadOptions, Storyline, find_character, read_story
from storyc.story.storyline import is_narrated

Files = str | Path | Sequence[str | Path]


@dataclass(frozen=True)
class Sources:
    """The writer's files, how to read them, and whom to compile."""

    stories: Files
    profiles: Files
    characters: Sequence[str]
    aliases: Mapping[str, str]
    reading: ReadOptions | None
    chapter_numbers: str = ""


@dataclass(frozen=True)
class CastInputs:
    """All that was read, by character."""

    tasks: Mapping[str, Task]
    modules: Mapping[str, OnDisk]
    pairs: Mapping[str, Sequence[Pair]]
    """What may be learned from, for all of the story's cast, compiled or not."""


def read_inputs(
    sources: Sources,
    folder: Path,
    settings: Settings | None,
    server: Server | None,
    fresh: bool,
    progress: Progress,
    warn: Callable[[str], None] = lambda note: None,
    writing: bool = True,
) -> CastInputs:
    """Read the sources and the modules in `folder`. No model is loaded or asked."""
    story, aliases = Storyline(()), sources.aliases
    if sources.stories or not sources.profiles:
        story = read_story(sources.stories, aliases, sources.reading)
    profiles = read_profiles(sources.profiles, sources.reading)
    for note in story.notes:
        warn(note)
    cast = chosen_cast(story, sources.characters, aliases, profiles, warn)
    renames = find_renames(folder, story, cast, aliases, warn)
    carried = carried_over(renames, story, cast)
    modules = read_modules(folder, list(cast), writing, carried)
    earlier = [each.last for each in modules.values() if each.last and not fresh]
    settings = _with_narrator(settings or Settings(), story, aliases, earlier, warn)
    story = replace(story, variables={**story.variables, **settings.variables})

    server = server or (Server(settings.model) if settings.model else None)
    chat, story = None, _located_from(folder, story)
    story, numbering = settle_numbers(story, folder, modules, sources.chapter_numbers)
    if server:
        settings = replace(settings, model=server.model)
        chat = Chat(server, Path(settings.replies) if settings.replies else None)
    pairs = learning_pairs(story, settings.learn_fraction)
    lines = sum(len(pairs.get(name, ())) for name in cast) or 1
    tokens = server.max_tokens if server else None
    tasks = {}
    for name, profile in cast.items():
        own, module = pairs.get(name, ()), modules[name]
        source = module.carried.source if module.carried else module.source
        profile = profile and with_aliased_names(profile, renames, story, aliases)
        inputs = Inputs(
            name,
            story,
            own,
            profile=profile and replace(profile, file=_seen_from(folder, profile.file)),
            chat=chat,
            settings=settings,
            progress=progress,
            budget=None if tokens is None else tokens * len(own) // lines,
            edited=edited_nodes(source, module.last),
        )
        tasks[name] = Task(inputs, module.last, fresh, numbering, renames.names)
    return CastInputs(tasks, modules, pairs)


def with_keyless_learner(
    read: CastInputs, warn: Callable[[str], None]
) -> Mapping[str, Task]:
    """Give all the story's learner, which has a tagger only if someone needs one."""
    cast = [task.inputs for task in read.tasks.values()]
    story, settings = cast[0].story, cast[0].settings
    if not story.actions:
        return read.tasks
    encoder = None
    counted = settings.arcs or any(is_narrated(each.pairs) for each in cast)
    profiled = any(each.profile for each in cast)
    if settings.states or profiled or (counted and not cast[0].chat):
        encoder = settings.encoder
        for note in _language_notes(story, settings):
            warn(note)
    learner = keyless_learner(story, read.pairs, cast[0].progress, encoder)
    return {
        name: replace(task, inputs=replace(task.inputs, keyless=learner))
        for name, task in read.tasks.items()
    }


def learning_pairs(story: Storyline, fraction: float) -> dict[str, Sequence[Pair]]:
    """Return the first part of each character's pairs."""
    every = {name: story.pairs_for(name) for name in story.cast()}
    return {name: pairs[: int(len(pairs) * fraction)] for name, pairs in every.items()}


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
    lasts: Iterable[Sidecar],
    warn: Callable[[str], None],
) -> Settings:
    """Name the narrator as the story does. One named in an earlier compile stays."""
    earlier = (last.settings.get("narrator") for last in lasts)
    name = settings.narrator or next((str(x) for x in earlier if x in story.cast()), "")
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


def _located_from(folder: Path, story: Storyline) -> Storyline:
    names = {f: _seen_from(folder, f) for f in {each.file for each in story.actions}}
    actions = tuple(replace(each, file=names[each.file]) for each in story.actions)
    files = tuple(_seen_from(folder, file) for file in story.files)
    return replace(story, actions=actions, files=files)


def _seen_from(folder: Path, file: str) -> str:
    """Name a file as seen from the modules, so every checkout gives one sidecar."""
    path = Path(file).resolve()
    # Windows has no relative path between two drives.
    reachable = path.drive == folder.resolve().drive
    return Path(
        os.path.relpath(path, folder.resolve()) if reachable else path
    ).as_posix()
