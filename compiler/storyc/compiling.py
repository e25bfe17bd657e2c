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

from storyc.codegen.names import module_filename
from storyc.codegen.sidecar import Sidecar, read_sidecar, sidecar_path
from storyc.errors import StorycError
from storyc.learn.model.wording import is_from_model
from storyc.learn.prune import without_unknowns
from storyc.models.chat import Chat, Server, Usage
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
from storyc.tree import Character

if TYPE_CHECKING:
    from storyc.evaluate.holdout import Holdout
    from storyc.learn.keyless.learner import KeylessLearner
    from storyc.learn.model.estimate import Estimate
    from storyc.learn.model.learner import Learned, ModelLearner

# With fewer lines than this, not even a trait can be told from chance.
ENOUGH_LINES = 20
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

    @property
    def module(self) -> Path:
        """Where the module is."""
        return self.plan.module

    @property
    def changed(self) -> bool:
        """Whether the compile changes the module."""
        return self.plan.before != self.plan.after

    @property
    def diff(self) -> str:
        """The change to the module's text, as a unified diff."""
        before, after = (
            (source or b"").decode("utf-8-sig", "replace").splitlines()
            for source in (self.plan.before, self.plan.after)
        )
        name = self.module.as_posix()
        return "\n".join(difflib.unified_diff(before, after, name, name, lineterm=""))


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
) -> list[Compiled]:
    """Compile these characters, or everyone with enough lines, into `out`.

    `server` says where the model is and what it may cost, and replaces the settings'.
    """
    from storyc.evaluate.holdout import Holdout
    from storyc.evaluate.trial import held_up

    settings, chat = _with_model(settings or Settings(), server)
    folder = Path(out)
    story = _located_from(folder, read_story(stories, aliases, reading))
    for note in (*story.notes, *_language_notes(story, settings)):
        warn(note)
    names = _chosen(story, characters, aliases or {})
    check_writable(folder, names)
    learning = learning_pairs(story, settings.learn_fraction)
    learner = keyless_learner(story, learning, progress, settings.encoder)
    proposer = chat and _model_learner(story, settings, chat, progress)
    files = list(dict.fromkeys(action.file for action in story.actions))

    sidecars, results = [], []
    for done, name in enumerate(names):
        progress("Learning rules", done, len(names))
        pairs, last = learning[name], _last_compile(folder, name)
        keyless, modelled = _apart(last.character if last else Character(name))
        stands = last is not None and not fresh and not _saw_more(last, settings)
        tree, holdout = Character(name), Holdout()
        if not (chat and settings.preset == "paper") or (stands and keyless.sections):
            tree = learner.learn(name, pairs, keyless if stands else None)
            unseen = story.pairs_for(name)[len(pairs) :]
            holdout = held_up(learner, tree, pairs, unseen, settings.seed)

        recorded: dict[str, Any] = {**settings.recorded(), "stories": files}
        learned = None
        if proposer:
            learned = proposer.learn(name, len(pairs), modelled if stands else None)
            tree = Character(name, tree.sections + learned.character.sections)
        elif last and stands and modelled.sections:
            # Only a model's compile can judge these rules, so they stay as they are.
            tree = Character(name, tree.sections + modelled.sections)
            recorded = {**last.settings, **recorded}
        tree = without_unknowns(tree) if settings.unknown == "silent" else tree
        sidecars.append(Sidecar(tree, recorded))
        results.append(
            partial(
                Compiled,
                tree,
                lines=len(pairs),
                holdout=holdout,
                trial=settings.learn_fraction == 1,
                learned=learned,
                usage=chat.usage if chat else None,
                standing=modelled,
            )
        )
    progress("Learning rules", len(names), len(names))

    with locked(folder) if write else nullcontext():
        plans = plan_modules(folder, sidecars, prefer or {})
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
) -> list[Estimate]:
    """Return what compiling with the settings' model would cost, and send nothing."""
    from storyc.learn.model.estimate import estimate

    story = read_story(stories, aliases, reading)
    learning = learning_pairs(story, settings.learn_fraction)
    learner = _model_learner(story, settings, Chat(Server(settings.model)), progress)
    return [
        estimate(learner, name, learning[name], settings.judged_by == "model")
        for name in _chosen(story, characters, aliases or {})
    ]


def learning_pairs(story: Storyline, fraction: float) -> dict[str, Sequence[Pair]]:
    """Return the first part of each character's pairs."""
    return {
        name: story.pairs_for(name)[: int(count * fraction)]
        for name, count in story.cast().items()
    }


def keyless_learner(
    story: Storyline,
    learning: Mapping[str, Sequence[Pair]],
    progress: Progress = silent,
    encoder: str = "english",
) -> KeylessLearner:
    """Tag the story, and return a learner for its characters."""
    from storyc.learn.keyless.learner import KeylessLearner
    from storyc.models.encoder import Encoder
    from storyc.models.lexicon import load_lexicon
    from storyc.models.tagger import Tagger

    tagger = Tagger(load_lexicon(), Encoder(encoder), progress)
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


def _saw_more(last: Sidecar, settings: Settings) -> bool:
    """Whether its rules come from lines now held out, and would spoil that test."""
    before = last.settings.get("learn_fraction")
    return isinstance(before, int | float) and before > settings.learn_fraction


def _apart(character: Character) -> tuple[Character, Character]:
    """Return the keyless sections, and a model's."""
    modelled = tuple(filter(is_from_model, character.sections))
    keyless = tuple(each for each in character.sections if each not in modelled)
    return replace(character, sections=keyless), replace(character, sections=modelled)


def _chosen(
    story: Storyline, characters: Sequence[str], aliases: Mapping[str, str]
) -> list[str]:
    wanted = [characters] if isinstance(characters, str) else characters
    if wanted:
        return list(
            dict.fromkeys(
                find_character(story, aliases.get(name, name)) for name in wanted
            )
        )
    cast = story.cast()
    names = [name for name, count in cast.items() if count >= ENOUGH_LINES]
    if not names:
        name, count = next(iter(cast.items()))
        raise StorycError(
            f"{Path(story.actions[0].file).name}: nobody has {ENOUGH_LINES} lines "
            f"({name} has the most, {count}). Add more of the story, or name someone "
            "with --character."
        )
    return names


def _located_from(folder: Path, story: Storyline) -> Storyline:
    """Name files as seen from the modules, so that every checkout gives one sidecar."""
    names = {}
    for file in {action.file for action in story.actions}:
        path = Path(file).resolve()
        # Windows has no relative path between two drives.
        reachable = path.drive == folder.resolve().drive
        name = os.path.relpath(path, folder.resolve()) if reachable else path
        names[file] = Path(name).as_posix()
    actions = tuple(replace(each, file=names[each.file]) for each in story.actions)
    return replace(story, actions=actions)
