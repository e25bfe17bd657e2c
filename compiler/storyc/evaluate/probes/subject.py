"""The character under test: their arcs, and their story by numbered chapter."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from storyc.errors import StorycError
from storyc.evaluate.probes.probe import Probes, read_probes
from storyc.learn.arcs.arcs import Arc, Phase, arcs_in
from storyc.module.numbering import as_kept
from storyc.review.evidenced import read_evidenced
from storyc.review.timeline import valuing
from storyc.story.names import find_character
from storyc.story.storyline import Action, Storyline
from storyc.tree import Character
from storyc.variables import Value


@dataclass(frozen=True)
class ProbedCharacter:
    """A module's character, in a story."""

    name: str
    arcs: tuple[Arc, ...]
    story: Storyline
    played: Sequence[Action]
    """The actions on the route that the arcs follow."""

    @cached_property
    def numbers(self) -> dict[str, int]:
        """Each chapter's number, by its name."""
        return self.story.chapters()

    @cached_property
    def chapters(self) -> dict[int, str]:
        """Each chapter's text, by its number."""
        lines: dict[int, list[str]] = {
            n + 1: [] for n in range(self.story.last_chapter)
        }
        for action in self.played:
            lines[self.numbers[action.chapter]].append(action.in_scene)
        return {number: "\n".join(each) for number, each in lines.items()}

    def middle_of(self, phase: Phase) -> int:
        """Return the chapter half-way through a phase."""
        end = self.story.last_chapter
        return (phase.first + min(phase.last or end, end)) // 2

    def moments_until(self, phase: Phase, chapter: int) -> list[str]:
        """Return the phase's key moments that are known to have happened by then."""
        return [
            moment.text
            for moment in phase.moments
            if self.numbers.get(moment.chapter, chapter + 1) <= chapter
        ]

    def passage_in(self, phase: Phase) -> tuple[int, tuple[str, ...]] | None:
        """Return the chapter of a key moment of their own, and the lines up to it."""
        for moment in phase.moments:
            chapter = self.numbers.get(moment.chapter, 0)
            for index, action in enumerate(self.story.actions):
                same = (action.text, action.chapter) == (moment.text, moment.chapter)
                if same and phase.covers(chapter) and self.name in action.performers:
                    scene = (*self.story.scene_before(index), action)
                    lines = (a.in_scene for a in scene if a.chapter == action.chapter)
                    return chapter, tuple(lines)
        return None


def read_subject(module: str | Path, story: Storyline) -> ProbedCharacter:
    """Read a module's arcs, hand edits included. The module is never run."""
    parsed = read_evidenced(module)
    arcs = arcs_in(parsed.character, parsed.compiled)
    if not arcs:
        raise StorycError(
            f"{module}: has no arc. Compile with --arcs, or name another character."
        )
    find_character(story, parsed.character.name)
    story = as_kept(story, Path(module).parent)
    subject = _on_one_route(parsed.character, arcs, story)
    _check_reach(module, max(p.first for arc in arcs for p in arc.phases), subject)
    return subject


def _on_one_route(
    character: Character, arcs: Sequence[Arc], story: Storyline
) -> ProbedCharacter:
    """Follow the route with most phases, since no player meets those of two."""
    routes = dict.fromkeys(phase.conditions for arc in arcs for phase in arc.phases)
    if not any(routes):
        return ProbedCharacter(character.name, tuple(arcs), story, story.actions)

    def along(values: Mapping[str, Value]) -> ProbedCharacter:
        def is_met(each: Phase | Action) -> bool:
            return all(test.holds_for(values) for test in each.conditions)

        kept = (replace(x, phases=tuple(filter(is_met, x.phases))) for x in arcs)
        played = list(filter(is_met, story.actions))
        lived = tuple(arc for arc in kept if arc.phases)
        return ProbedCharacter(character.name, lived, story, played)

    subjects = map(along, map(valuing(character, story), routes))
    return max(subjects, key=lambda each: sum(len(arc.phases) for arc in each.arcs))


def probes_of(subject: ProbedCharacter, path: str | Path) -> Probes:
    """Read probes that fit this character and story, and keep the usable ones."""
    found = read_probes(path)
    if found.character != subject.name:
        raise StorycError(
            f"{path}: these probes are for {found.character}, and the module is for "
            f"{subject.name}. Name the module that they were made from."
        )
    usable = tuple(probe for probe in found.probes if probe.available)
    if not usable:
        raise StorycError(
            f"{path}: no probe has an available reference. Mend some and empty their "
            '"fault", or make them again with an abler model.'
        )
    _check_reach(path, max(r.chapter for p in usable for r in p.available), subject)
    return found.model_copy(update={"probes": usable})


def _check_reach(file: str | Path, chapter: int, subject: ProbedCharacter) -> None:
    if chapter > subject.story.last_chapter:
        raise StorycError(
            f"{file}: names chapter {chapter}, but the story ends with chapter "
            f"{subject.story.last_chapter}. Give the whole story that it was made from."
        )
