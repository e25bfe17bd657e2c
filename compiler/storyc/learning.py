"""One character's tree, from every front end that a compile uses."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial

from storyc.learn.arcs.learner import learn_arcs
from storyc.learn.exchanges import learn_exchanges
from storyc.learn.frontend import Inputs, Learned
from storyc.learn.keyless.frontend import learn_keyless, less_what_is_said_better
from storyc.learn.llm.learner import learn_with_model
from storyc.learn.origins import Origin, part_of
from storyc.learn.profile.learner import learn_profile
from storyc.learn.prune import without_unknowns
from storyc.learn.spoilers import with_spoiler_guards, without_spoiler_guards
from storyc.learn.states.learner import learn_states
from storyc.llm import together
from storyc.module.sidecar import Sidecar
from storyc.progress import silent
from storyc.tree import Character
from storyc.workers import spread


@dataclass(frozen=True)
class FrontEnd:
    """A way to learn some of a character's sections."""

    learn: Callable[[Inputs], Learned]
    wanted: Callable[[Inputs], object]
    option: str = ""
    """What runs it, for telling the writer that its old sections were not checked."""
    from_story: bool = False
    """Whether its statements are held back until the story has reached them."""


FRONT_ENDS = {
    Origin.PROFILE: FrontEnd(learn_profile, lambda m: m.profile, "--profile"),
    Origin.KEYLESS: FrontEnd(learn_keyless, lambda m: m.keyless, from_story=True),
    Origin.MODEL: FrontEnd(
        learn_with_model, lambda m: m.chat and m.pairs, "--model", from_story=True
    ),
    Origin.EXCHANGES: FrontEnd(learn_exchanges, lambda m: m.keyless, "a story", True),
    Origin.ARCS: FrontEnd(learn_arcs, lambda m: m.settings.arcs, "--arcs"),
    Origin.STATES: FrontEnd(learn_states, lambda m: m.settings.states, "--states"),
}


@dataclass(frozen=True)
class Outcome:
    """A character's new tree, and what each front end has to say about it."""

    character: Character
    lessons: Mapping[Origin, Learned]


def learn_cast(
    materials: Mapping[str, Inputs],
    lasts: Mapping[str, Sidecar | None],
    fresh: bool = False,
) -> Iterator[tuple[str, Outcome]]:
    """Yield each character's outcome as it is ready, in any order."""
    # A language model's key and budget, and a profile's caches, stay in this process.
    portable = {
        name: replace(inputs, progress=silent)
        for name, inputs in materials.items()
        if not (inputs.chat or inputs.profile)
    }
    yield from spread(
        partial(_learn_one, portable, lasts, fresh), list(portable), heavy=True
    )
    yield from together(
        partial(_learn_one, materials, lasts, fresh, name)
        for name in materials
        if name not in portable
    )


def _learn_one(
    materials: Mapping[str, Inputs],
    lasts: Mapping[str, Sidecar | None],
    fresh: bool,
    name: str,
) -> tuple[str, Outcome]:
    return name, learn_character(materials[name], lasts[name], fresh)


def learn_character(inputs: Inputs, last: Sidecar | None, fresh: bool) -> Outcome:
    """Run the front ends. What an unused one learned earlier stays, unless `fresh`."""
    jobs = (partial(_learned, origin, inputs, last, fresh) for origin in FRONT_ENDS)
    lessons = dict(zip(FRONT_ENDS, together(jobs), strict=True))
    parts = {origin: lesson.sections for origin, lesson in lessons.items()}
    parts[Origin.KEYLESS] = less_what_is_said_better(
        parts[Origin.KEYLESS], parts[Origin.MODEL]
    )
    chapters = lessons[Origin.ARCS].chapters
    for origin, front_end in FRONT_ENDS.items():
        if chapters and inputs.keyless and front_end.from_story:
            parts[origin] = with_spoiler_guards(
                without_spoiler_guards(parts[origin]), inputs
            )
    sections = tuple(each for part in parts.values() for each in part)
    tree = Character(inputs.name, sections, chapters)
    if inputs.settings.unknown == "silent":
        tree = without_unknowns(tree)
    return Outcome(tree, lessons)


def given_to(
    origin: Origin, inputs: Inputs, last: Sidecar | None, fresh: bool = False
) -> Inputs:
    """Return the inputs with what one front end learned last time, if that stands."""
    if last is None or not _stands(last, inputs, fresh):
        return inputs
    standing = part_of(last.character, origin).sections
    if inputs.keyless and FRONT_ENDS[origin].from_story:
        standing = without_spoiler_guards(standing)
    # Format 1 let in keyless statements that are false or silly.
    if inputs.keyless and origin is Origin.KEYLESS and last.format == 1:
        standing = ()
    return replace(inputs, standing=standing, memory=last.memory.get(origin, {}))


def _learned(
    origin: Origin, inputs: Inputs, last: Sidecar | None, fresh: bool
) -> Learned:
    stands = last is not None and _stands(last, inputs, fresh)
    front_end, given = FRONT_ENDS[origin], given_to(origin, inputs, last, fresh)
    if front_end.wanted(inputs):
        return front_end.learn(given)
    notes = []
    if front_end.option and last and part_of(last.character, origin).sections:
        fate = "kept unchecked" if stands else "dropped"
        way = "Pass" if front_end.option.startswith("--") else "Name"
        notes.append(
            f"What came from {front_end.option} is {fate}. {way} {front_end.option} to "
            f"learn it again{', or pass --fresh to drop it' * stands}."
        )
    chapters = last.character.chapters if last and stands else 0
    return Learned(given.standing, tuple(notes), chapters, given.memory)


def _stands(last: Sidecar, inputs: Inputs, fresh: bool) -> bool:
    """Whether it is built on. Rules from lines now held out would spoil that test."""
    before, now = last.settings.get("learn_fraction"), inputs.settings.learn_fraction
    return not (fresh or (isinstance(before, int | float) and before > now))
