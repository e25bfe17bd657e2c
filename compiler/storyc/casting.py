"""Whom a compile is for, and whose each profile is."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from storyc.errors import StorycError
from storyc.story import ReadOptions, Storyline, find_character
from storyc.story.profile import Profile
from storyc.story.readers.profiles import read_profile

# With fewer lines than this, not even a trait can be told from chance.
ENOUGH_LINES = 20


def read_profiles(
    files: str | Path | Sequence[str | Path], reading: ReadOptions | None
) -> list[Profile]:
    """Read one profile, or several."""
    paths = [files] if isinstance(files, str | Path) else files
    return [read_profile(Path(path), reading or ReadOptions()) for path in paths]


def chosen_cast(
    story: Storyline,
    characters: Sequence[str],
    aliases: Mapping[str, str],
    profiles: Sequence[Profile] = (),
    warn: Callable[[str], None] = lambda note: None,
) -> dict[str, Profile | None]:
    """Return those named, or else all with enough lines or a profile."""
    wanted = [characters] if isinstance(characters, str) else list(characters)
    owners: dict[str, Profile] = {}
    for profile in profiles:
        name = aliases.get(profile.name, profile.name)
        name = _in_story(story, profile.name, aliases) or name
        if len(wanted) == len(profiles) == 1 and name not in story.cast():
            name = _in_story(story, wanted[0], aliases) or wanted[0]
        if name in owners:
            raise StorycError(
                f"{profile.file}:1: {owners[name].file} is a profile of {name} too. "
                "Join the two, or give this one its character's name as a title."
            )
        owners[name] = profile
        for note in profile.notes:
            warn(note)
        if story.actions and name not in story.cast():
            warn(
                f"{profile.file}: the story has no {name}, so the profile is compiled "
                f'alone. If the story has another name for them, pass --alias "{name}'
                '=NAME".'
            )

    spelled = {name.casefold(): name for name in owners}
    names = [
        spelled.get(name.casefold()) or _found(story, name, aliases, owners)
        for name in wanted
    ]
    if not wanted:
        busy = (name for name, count in story.cast().items() if count >= ENOUGH_LINES)
        names = [*busy, *owners]
    if not names:
        name, count = next(iter(story.cast().items()))
        raise StorycError(
            f"{Path(story.actions[0].file).name}: nobody has {ENOUGH_LINES} lines "
            f"({name} has the most, {count}). Add more of the story, or name someone "
            "with --character."
        )
    return {name: owners.get(name) for name in names}


def _found(
    story: Storyline,
    name: str,
    aliases: Mapping[str, str],
    owners: Mapping[str, Profile],
) -> str:
    if not story.actions:
        raise StorycError(
            f"--character {name}: no profile is theirs. Use {', '.join(owners)}."
        )
    return find_character(story, aliases.get(name, name))


def _in_story(story: Storyline, name: str, aliases: Mapping[str, str]) -> str:
    try:
        return find_character(story, aliases.get(name, name)) if story.actions else ""
    except StorycError:
        return ""
