"""Running the front ends for each character, on what each learned last time."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain

from storyc.learn.frontend import Inputs, Learned
from storyc.learn.llm.cost import Estimate
from storyc.learn.origins import Origin, part_of
from storyc.learn.registry import FRONT_ENDS, FrontEnd
from storyc.learn.spoilers import without_spoiler_guards
from storyc.llm import together
from storyc.module.sidecar import RENAMED, Json, Numbering, Sidecar
from storyc.progress import Progress, silent
from storyc.tree import Character
from storyc.workers import spread


@dataclass(frozen=True)
class Task:
    """One character to learn."""

    inputs: Inputs
    last: Sidecar | None = None
    """The last compile's sidecar."""
    fresh: bool = False
    numbering: Numbering | None = None
    """The story's chapter numbers. None if no story was given."""
    renamed: Mapping[str, str] = field(default_factory=dict)
    """The names that have left the story, each with the one that took its place."""

    @property
    def basis(self) -> Sidecar | None:
        """What is built on. Rules from lines now held out would spoil that test."""
        if self.last is None or self.fresh:
            return None
        before = self.last.settings.get("learn_fraction")
        now = self.inputs.settings.learn_fraction
        return None if isinstance(before, int | float) and before > now else self.last


@dataclass(frozen=True)
class LearnedCharacter:
    """A character's new tree, before the passes, and what each front end gave."""

    tree: Character
    parts: Mapping[Origin, Learned]


def learn_cast(
    tasks: Mapping[str, Task], progress: Progress = silent
) -> dict[str, LearnedCharacter]:
    """Learn every character, on the workers where that can be done."""
    # A language model's key and budget, and a profile's caches, stay in this process.
    portable = {
        name: replace(task, inputs=replace(task.inputs, progress=silent))
        for name, task in tasks.items()
        if not (task.inputs.chat or task.inputs.profile)
    }

    def here() -> Iterator[LearnedCharacter]:
        rest = (name for name in tasks if name not in portable)
        yield from together(partial(_learn, tasks, name) for name in rest)

    away = spread(partial(_learn, portable), list(portable), heavy=True)
    learned: dict[str, LearnedCharacter] = {}
    progress("Learning rules", 0, len(tasks))
    for each in chain(away, here()):
        learned[each.tree.name] = each
        progress("Learning rules", len(learned), len(tasks))
    return learned


def estimates_for(task: Task) -> list[Estimate]:
    """Return what the front ends that can tell would ask of the model."""
    return [
        each.estimate(_given_to(each, task))
        for each in FRONT_ENDS
        if each.estimate and each.wanted(task.inputs)
    ]


def sidecar_of(tree: Character, task: Task, learned: LearnedCharacter) -> Sidecar:
    """Return the finished tree, with what the next compile must know of this one."""
    inputs, last, parts = task.inputs, task.last, learned.parts
    story = inputs.story
    files = list(story.files or dict.fromkeys(each.file for each in story.actions))
    recorded: dict[str, Json] = {**inputs.settings.recorded(), "stories": files}
    if inputs.profile:
        recorded["profile"] = inputs.profile.file
    # Sections that stay unchecked keep the settings that made them.
    unchecked = (x for x in FRONT_ENDS if x.option and not x.wanted(inputs))
    kept = any(parts[x.origin].sections or parts[x.origin].memory for x in unchecked)
    if last and (kept or not (files or task.fresh)):
        stories_before = last.settings.get("stories", [])
        recorded = {**last.settings, **recorded, "stories": files or stories_before}
    elif task.basis:
        # So does a search that found nothing.
        before = task.basis.settings
        recorded |= {k: before[k] for k in ("states", "arcs") if k in before}
    if files:
        recorded.pop(RENAMED, None)
    if task.renamed:
        recorded[RENAMED] = task.renamed
    memory = {str(origin): x.memory for origin, x in parts.items() if x.memory}
    numbering = task.numbering or (last.numbering if last else None)
    return Sidecar(tree, recorded, memory=memory, numbering=numbering)


def _learn(tasks: Mapping[str, Task], name: str) -> LearnedCharacter:
    learned = together(partial(_run, each, tasks[name]) for each in FRONT_ENDS)
    parts = dict(zip((each.origin for each in FRONT_ENDS), learned, strict=True))
    sections = tuple(
        replace(section, origin=origin)
        for origin, part in parts.items()
        for section in part.sections
    )
    chapters = max(part.chapters for part in learned)
    # With no story, the last compile's guards and lines stay, and need their defaults.
    last = None if tasks[name].inputs.pairs else tasks[name].last
    variables = last.character.variables if last else ()
    return LearnedCharacter(Character(name, sections, chapters, variables), parts)


def _run(front_end: FrontEnd, task: Task) -> Learned:
    """Run a front end, or else keep what it learned last time, if that stands."""
    given, basis, option = _given_to(front_end, task), task.basis, front_end.option
    if front_end.wanted(given):
        return front_end.learn(given)
    notes = []
    if option and task.last and part_of(task.last.character, front_end.origin).sections:
        fate = "kept unchecked" if basis else "dropped"
        way = "Pass" if option.startswith("--") else "Name"
        notes.append(
            f"What came from {option} is {fate}. {way} {option} to learn it again"
            f"{', or pass --fresh to drop it' if basis else ''}."
        )
    chapters = basis.character.chapters if basis and front_end.by_chapter else 0
    return Learned(given.standing, tuple(notes), chapters, given.memory)


def _given_to(front_end: FrontEnd, task: Task) -> Inputs:
    """Return the inputs, with what this front end learned last time."""
    inputs, basis = task.inputs, task.basis
    if basis is None:
        return inputs
    standing = part_of(basis.character, front_end.origin).sections
    if inputs.keyless and front_end.from_story:
        standing = without_spoiler_guards(standing)
    if basis.format < front_end.oldest_format and front_end.wanted(inputs):
        standing = ()
    memory = basis.memory.get(front_end.origin, {})
    machine = basis.character.machine is not None
    return replace(inputs, standing=standing, memory=memory, keeps_machine=machine)
