"""Chapters as a team names them, and as a released module numbers them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from storyc.story.storyline import Action, Storyline


@dataclass(frozen=True)
class ListedChapter:
    """A chapter, as `storyc cast --chapters` shows it."""

    number: int
    name: str
    lines: int
    start: str
    """The label, node or heading of its first line."""
    file: str
    line: int


def listed_chapters(story: Storyline) -> list[ListedChapter]:
    """Return the chapters in the order of their numbers."""
    parts: dict[str, list[Action]] = {name: [] for name in story.chapters()}
    for action in story.actions:
        parts[action.chapter].append(action)
    return [
        ListedChapter(number, name, len(own), _place(own[0]), own[0].file, own[0].line)
        for (name, number), own in zip(
            story.chapters().items(), parts.values(), strict=True
        )
    ]


def starts_of(named: Mapping[str, str | Sequence[str]]) -> list[tuple[str, str]]:
    """Return each place where a named chapter starts, with the chapter."""
    return [
        (start, name)
        for name, starts in named.items()
        for start in ([starts] if isinstance(starts, str) else starts)
    ]


def with_named_chapters(
    story: Storyline, named: Mapping[str, str | Sequence[str]]
) -> Storyline:
    """Give each line the chapter whose start was last passed on the way to it.

    Chapters are numbered as listed, and the first takes what precedes every start.
    """
    starts = dict(starts_of(named))
    known = {x for each in story.actions for x in (each.place, _heading(each))}
    notes = story.notes + tuple(
        f'Chapter "{name}" starts at "{start}", but no line stands under a label, node '
        "or heading of that name. Name the first one that has lines."
        for start, name in starts.items()
        if start not in known
    )
    if known.isdisjoint(starts):
        return replace(story, notes=notes)
    actions: list[Action] = []
    chapters: dict[str, str] = {}
    for index, action in enumerate(story.actions):
        heading, place = _heading(action), _place(action)
        if place not in chapters:
            before = actions[max(index - (action.back or 1), 0)] if actions else None
            name = before.chapter if before else next(iter(named))
            if not before or before.heading != heading:
                name = starts.get(heading, name)
            chapters[place] = starts.get(place, name)
        actions.append(replace(action, chapter=chapters[place], heading=heading))
    numbers = {name: number for number, name in enumerate(named, start=1)}
    return replace(story, actions=tuple(actions), notes=notes, numbers=numbers)


def numbers_by_place(story: Storyline) -> dict[str, int]:
    """Return the chapter number of each label, node or heading, in story order."""
    numbers = story.chapters()
    found: dict[str, int] = {}
    for action in story.actions:
        found.setdefault(_place(action), numbers[action.chapter])
    return found


def numbers_as_written(story: Storyline, files: Sequence[str]) -> dict[str, int]:
    """Return each place's number as format 1 gave it: every heading, in file order."""
    ranks = {file: rank for rank, file in enumerate(files)}

    def position(action: Action) -> tuple[int, int]:
        rank = ranks.setdefault(action.file, len(ranks))
        return rank, action.line if action.place else 0

    written = sorted(story.actions, key=position)
    actions = tuple(replace(each, chapter=_heading(each)) for each in written)
    numbered = Storyline(actions)
    return numbered.chapters() | numbers_by_place(numbered)


def with_numbers(story: Storyline, kept: Mapping[str, int]) -> Storyline:
    """Give each place its kept number. A new chapter takes one that is free."""
    own: dict[str, int] = {}
    held = set()
    for action in story.actions:
        if number := kept.get(_place(action)):
            own.setdefault(action.chapter, number)
            held.add(number)
    first, highest = dict(own), max(kept.values(), default=0)
    names: dict[tuple[str, int], str] = {}
    numbers: dict[str, int] = {}
    actions, number = [], 0
    for action in story.actions:
        chapter, place = action.chapter, _place(action)
        if chapter not in own:
            # A chapter that was only renamed finds its old number vacant.
            free = highest + 1 if number + 1 in held else number + 1
            first[chapter] = own[chapter] = free
            highest = max(highest, free)
            held.add(free)
        number = own[chapter] = kept.get(place, own[chapter])
        if (chapter, number) not in names:
            # What is one chapter now may have been several.
            name = chapter if number == first[chapter] else place
            if name != chapter and (name in first or name in numbers):
                name = f"{chapter}, {place}"
            names[chapter, number], numbers[name] = name, number
        name = names[chapter, number]
        actions.append(replace(action, chapter=name, heading=_heading(action)))
    return replace(story, actions=tuple(actions), numbers=numbers)


def _heading(action: Action) -> str:
    return action.chapter if action.heading is None else action.heading


def _place(action: Action) -> str:
    return action.place or _heading(action)
