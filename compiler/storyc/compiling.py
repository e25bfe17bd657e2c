"""The main job: from a story's files to modules in a folder."""

from __future__ import annotations

import difflib
import os
import random
from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from storyc.codegen.names import module_filename
from storyc.codegen.sidecar import Sidecar, read_sidecar, sidecar_path
from storyc.errors import StorycError
from storyc.learn.prune import without_unknowns
from storyc.progress import Progress, silent
from storyc.review.recompile import (
    Plan,
    check_writable,
    locked,
    plan_modules,
    write_plans,
)
from storyc.settings import Settings
from storyc.story import Pair, Storyline, find_character, read_story
from storyc.tree import Character, rules_of

if TYPE_CHECKING:
    from storyc.evaluate.holdout import Holdout
    from storyc.learn.keyless.learner import KeylessLearner

# With fewer lines than this, not even a trait can be told from chance.
ENOUGH_LINES = 20
# A trial sets aside a quarter of the pairs, in runs so that whole scenes stay unseen.
TRIAL_FOLDS = 4
TRIAL_RUN = 10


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
) -> list[Compiled]:
    """Compile these characters, or everyone with enough lines, into `out`."""
    settings, folder = settings or Settings(), Path(out)
    story = _located_from(folder, read_story(stories, aliases))
    names = _chosen(story, characters, aliases or {})
    check_writable(folder, names)
    learning = learning_pairs(story, settings.learn_fraction)
    learner = keyless_learner(story, learning, progress)

    trees, holdouts = [], []
    for done, name in enumerate(names):
        progress("Learning rules", done, len(names))
        standing = None if fresh else _standing(folder, name, settings)
        tree = learner.learn(name, learning[name], standing)
        unseen = story.pairs_for(name)[len(learning[name]) :]
        holdouts.append(_holdout(learner, tree, learning[name], unseen, settings.seed))
        trees.append(without_unknowns(tree) if settings.unknown == "silent" else tree)
    progress("Learning rules", len(names), len(names))

    files = list(dict.fromkeys(action.file for action in story.actions))
    recorded = {**asdict(settings), "stories": files}
    sidecars = [Sidecar(tree, recorded) for tree in trees]
    with locked(folder) if write else nullcontext():
        plans = plan_modules(folder, sidecars, prefer or {})
        if write:
            write_plans(plans)
    trial = settings.learn_fraction == 1
    return [
        Compiled(tree, plan, len(learning[tree.name]), holdout, trial)
        for tree, plan, holdout in zip(trees, plans, holdouts, strict=True)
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
) -> KeylessLearner:
    """Tag the story, and return a learner for its characters."""
    from storyc.learn.keyless.learner import KeylessLearner
    from storyc.models.encoder import Encoder
    from storyc.models.lexicon import load_lexicon
    from storyc.models.tagger import Tagger

    return KeylessLearner(story, learning, Tagger(load_lexicon(), Encoder(), progress))


def _standing(folder: Path, name: str, settings: Settings) -> Character | None:
    path = sidecar_path(folder / module_filename(name))
    if not path.exists():
        return None
    sidecar = read_sidecar(path)
    # Rules found in lines that are now held out would spoil the test on those lines.
    before = sidecar.settings.get("learn_fraction")
    saw_more = isinstance(before, int | float) and before > settings.learn_fraction
    return None if saw_more else sidecar.character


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
    return Storyline(tuple(replace(a, file=names[a.file]) for a in story.actions))


def _holdout(
    learner: KeylessLearner,
    tree: Character,
    seen: Sequence[Pair],
    unseen: Sequence[Pair],
    seed: int,
) -> Holdout:
    from storyc.evaluate.holdout import Holdout, hold_out

    name = tree.name
    if unseen:
        return hold_out(rules_of(tree), learner.record(name, unseen))
    folds = [run % TRIAL_FOLDS for run in range(len(seen) // TRIAL_RUN + 1)]
    random.Random(seed).shuffle(folds)
    total = Holdout()
    for fold in range(TRIAL_FOLDS):
        aside = [folds[row // TRIAL_RUN] == fold for row in range(len(seen))]
        kept = [pair for pair, hidden in zip(seen, aside, strict=True) if not hidden]
        tested = [pair for pair, hidden in zip(seen, aside, strict=True) if hidden]
        rules = rules_of(learner.learn(name, kept))
        total += hold_out(rules, learner.record(name, tested))
    return total
