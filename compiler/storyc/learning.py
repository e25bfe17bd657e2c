"""One character's tree, from every front end that a compile uses."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

from storyc.codegen.sidecar import Sidecar
from storyc.evaluate.holdout import Holdout
from storyc.evaluate.trial import held_up
from storyc.learn.arc.learner import learn_arcs
from storyc.learn.arc.spoilers import unveiled, veiled
from storyc.learn.exchanges import learn_exchanges
from storyc.learn.machine.learner import learn_states
from storyc.learn.material import Material
from storyc.learn.origins import Origin, part_of
from storyc.learn.profile.learner import learn_profile
from storyc.learn.prune import without_unknowns
from storyc.models.chat import together
from storyc.progress import silent
from storyc.tree import Character, Section
from storyc.workers import spread

if TYPE_CHECKING:
    from storyc.learn.model.learner import Learned, ModelLearner

_FROM_THE_STORY = Origin.KEYLESS, Origin.MODEL, Origin.EXCHANGES
_FRONT_ENDS = {
    Origin.PROFILE: (learn_profile, "--profile"),
    Origin.EXCHANGES: (learn_exchanges, ""),
    Origin.ARCS: (learn_arcs, "--arcs"),
    Origin.STATES: (learn_states, "--states"),
}


@dataclass(frozen=True)
class Outcome:
    """A character's new tree, and what there is to say about it."""

    character: Character
    holdout: Holdout
    learned: Learned | None
    notes: tuple[str, ...]
    keeps_model: bool
    """Whether an earlier compile's model rules stay, and their settings with them."""


def learn_cast(
    materials: Mapping[str, Material],
    lasts: Mapping[str, Sidecar | None],
    fresh: bool = False,
    proposer: ModelLearner | None = None,
) -> Iterator[tuple[str, Outcome]]:
    """Yield each character's outcome as it is ready, in any order."""
    # A language model's key and budget, and a profile's caches, stay in this process.
    portable = {
        name: replace(material, progress=silent)
        for name, material in materials.items()
        if not (material.chat or material.profile)
    }
    yield from spread(
        partial(_learn_one, portable, lasts, fresh), list(portable), heavy=True
    )
    yield from together(
        partial(_learn_one, materials, lasts, fresh, name, proposer)
        for name in materials
        if name not in portable
    )


def _learn_one(
    materials: Mapping[str, Material],
    lasts: Mapping[str, Sidecar | None],
    fresh: bool,
    name: str,
    proposer: ModelLearner | None = None,
) -> tuple[str, Outcome]:
    return name, learn_character(materials[name], lasts[name], fresh, proposer)


def learn_character(
    material: Material,
    last: Sidecar | None,
    fresh: bool = False,
    proposer: ModelLearner | None = None,
) -> Outcome:
    """Run the front ends. What an unused one learned earlier stays, unless `fresh`."""
    name, settings = material.name, material.settings
    stands = last is not None and not fresh and not _saw_more(last, material)
    before = last.character if last and stands else Character(name)
    standing = {origin: part_of(before, origin).sections for origin in Origin}
    parts, notes = dict(standing), []

    holdout, learned = Holdout(), None
    if material.keyless:
        plain = Character(name, unveiled(standing[Origin.KEYLESS]))
        if plain.sections or not (proposer and settings.preset == "paper"):
            learner, pairs = material.keyless, material.pairs
            # Format 1 let in statements that are false or silly.
            tested = last is not None and stands and last.format > 1
            tree = learner.learn(name, pairs, plain if tested else None)
            unseen = material.story.pairs_for(name)[len(pairs) :]
            holdout = held_up(learner, tree, pairs, unseen, settings.seed)
            parts[Origin.KEYLESS] = tree.sections
    elif standing[Origin.KEYLESS] or standing[Origin.EXCHANGES]:
        notes.append(_kept("a story", "Name the story"))
    if proposer and material.pairs:
        plain = Character(name, unveiled(standing[Origin.MODEL]))
        learned = proposer.learn(name, len(material.pairs), plain if stands else None)
        parts[Origin.MODEL] = learned.character.sections

    asked = {
        Origin.PROFILE: material.profile is not None,
        Origin.EXCHANGES: material.keyless is not None,
        Origin.ARCS: settings.arcs,
        Origin.STATES: settings.states,
    }
    chapters = before.chapters
    for origin, (learn, option) in _FRONT_ENDS.items():
        if asked[origin]:
            lesson = learn(replace(material, standing=standing[origin]))
            parts[origin] = lesson.sections
            notes += lesson.notes
            if origin is Origin.ARCS:
                chapters = lesson.chapters
        elif standing[origin] and option:
            notes.append(_kept(option, f"Pass {option}"))

    for origin in _FROM_THE_STORY if material.keyless else ():
        plain_sections = unveiled(parts[origin])
        parts[origin] = veiled(plain_sections, material) if chapters else plain_sections
    sections: list[Section] = [each for origin in Origin for each in parts[origin]]
    tree = Character(name, tuple(sections), chapters)
    if settings.unknown == "silent":
        tree = without_unknowns(tree)
    keeps_model = not learned and bool(standing[Origin.MODEL])
    return Outcome(tree, holdout, learned, tuple(notes), keeps_model)


def _saw_more(last: Sidecar, material: Material) -> bool:
    """Whether its rules come from lines now held out, and would spoil that test."""
    before = last.settings.get("learn_fraction")
    return isinstance(before, int | float) and before > material.settings.learn_fraction


def _kept(source: str, way: str) -> str:
    return (
        f"What came from {source} is kept unchecked. {way} to learn it again, or pass "
        "--fresh to drop it."
    )
