"""Holding a story to the chapter numbers that a game already passes to its modules."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from storyc.errors import StorycError
from storyc.guards import InChapters
from storyc.module.names import module_filename
from storyc.module.sidecar import Numbering, Sidecar, read_sidecar
from storyc.story.chapters import numbers_as_written, numbers_by_place, with_numbers
from storyc.story.storyline import Storyline
from storyc.tree import rules_of

if TYPE_CHECKING:
    from storyc.module.write import OnDisk

_MOVES_SHOWN = 12
_ACCEPT = "--chapter-numbers new to accept the new ones, and change the game to match."


def as_kept(story: Storyline, folder: Path) -> Storyline:
    """Return the story with the numbers that the modules in a folder keep, if any."""
    kept = _kept(_sidecars_in(folder))
    return with_numbers(story, kept) if kept else story


def settle_numbers(
    story: Storyline, folder: Path, modules: Mapping[str, OnDisk], choice: str
) -> tuple[Storyline, Numbering | None]:
    """Return the story as it is to be numbered, or stop if a module's numbers move."""
    if choice not in ("", "keep", "new"):
        raise StorycError(f"--chapter-numbers {choice}: give keep or new.")
    if not story.actions:
        return story, None
    if choice == "new":
        return story, Numbering(numbers_by_place(story))
    released = {
        folder / module_filename(name): _numbers_of(each.last, story, folder)
        for name, each in modules.items()
        if each.last and each.source and _uses_numbers(each.last, each.source)
    }
    lasts = [each.last for each in modules.values() if each.last]
    # A newcomer to the cast is passed the same numbers as the rest.
    kept = _kept(lasts or _sidecars_in(folder))
    if choice == "keep":
        kept = {k: n for each in (kept, *released.values()) for k, n in each.items()}
    story = with_numbers(story, kept) if kept else story
    now = numbers_by_place(story)
    for module, old in released.items():
        if moved := [
            place for place in now if old.get(place, now[place]) != now[place]
        ]:
            rows = [f"  {x or '(the opening)'}: {old[x]} -> {now[x]}" for x in moved]
            if (more := len(rows) - _MOVES_SHOWN) > 1:
                rows[_MOVES_SHOWN:] = [f"  and {more:,} more"]
            keep = (
                "The modules here differ in their numbers. Keep each one's with "
                "--character, or pass"
                if choice
                else "Pass --chapter-numbers keep to keep the old numbers for good, or"
            )
            head = (
                f"{module}: this compile would renumber the chapters that a game "
                "passes to it, so nothing was written."
            )
            raise StorycError("\n".join([head, *rows, f"{keep} {_ACCEPT}"]))
    return story, Numbering(kept | now, kept=bool(kept))


def _uses_numbers(last: Sidecar, source: bytes) -> bool:
    guard = f"{InChapters.function}(".encode()
    return bool(last.character.chapters or last.recall or guard in source)


def _numbers_of(last: Sidecar, story: Storyline, folder: Path) -> Mapping[str, int]:
    if last.numbering:
        return last.numbering.places
    files = last.settings.get("stories")
    if not (files and isinstance(files, list)):
        return {}
    numbers = numbers_as_written(story, [str(file) for file in files])
    # That holds only if no chapter has moved since, which an arc's evidence shows.
    for guard, chapter in _chapters_cited(last):
        if (number := numbers.get(chapter)) and (
            not guard.at_chapter(number) or 0 < last.character.chapters < number
        ):
            raise StorycError(
                f"{folder / module_filename(last.character.name)}: this compile would "
                f'renumber its chapters, so nothing was written: "{chapter}" has '
                "moved. Its sidecar is too old to list the numbers. To keep them, "
                "compile the story once as it was then, "
                f"with --chapter-numbers keep. Or pass {_ACCEPT}"
            )
    return numbers


def _chapters_cited(last: Sidecar) -> Iterator[tuple[InChapters, str]]:
    for rule in rules_of(last.character):
        evidence = rule.statement.evidence
        for guard, answer in rule.path:
            if evidence and answer and isinstance(guard, InChapters):
                yield from ((guard, line.chapter) for line in evidence.lines)


def _kept(sidecars: Iterable[Sidecar]) -> dict[str, int]:
    records = (each.numbering for each in sidecars)
    return {k: n for x in records if x and x.kept for k, n in x.places.items()}


def _sidecars_in(folder: Path) -> Iterator[Sidecar]:
    for path in sorted(folder.glob("character_*.lock.json")):
        # A broken one is reported by the commands that work on its module.
        with suppress(StorycError):
            yield read_sidecar(path)
