"""From the paths a user gives to one Storyline."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from storyc.errors import StorycError
from storyc.story.chapters import with_named_chapters
from storyc.story.formats import FORMATS, Format, format_of
from storyc.story.names import merge_spellings, name_key
from storyc.story.project_folder import find_story, no_story
from storyc.story.readers.json_story import is_other_json
from storyc.story.source import NoSpeakers, ReadOptions, Source
from storyc.story.storyline import Action, Storyline

# Enough to show why, without burying the other notes.
_UNREAD_SHOWN = 3


def read_story(
    paths: str | Path | Sequence[str | Path],
    aliases: Mapping[str, str] | None = None,
    options: ReadOptions | None = None,
) -> Storyline:
    """Read files and folders in order as one story.

    `aliases` gives the person for each of their other names.
    """
    given = [Path(p) for p in ([paths] if isinstance(paths, str | Path) else paths)]
    if not given:
        raise StorycError("No story was given. Name at least one file.")
    folders = {path: find_story(path) for path in given if os.path.isdir(path)}
    sources = [
        Source(file, options or ReadOptions())
        for path in given
        for file in (folders[path].files if path in folders else [path])
    ]
    actions, unread = _read(sources, named=set(given))
    notes = [note for found in folders.values() for note in found.notes]
    if not actions:
        raise no_story(given[0], [*unread, *notes])
    notes += [note for source in sources for note in source.notes]
    notes += unread
    names = set(map(name_key, {name for each in actions for name in each.performers}))
    names |= set(map(name_key, (aliases or {}).values()))
    notes += [
        f'Nobody in the story is called "{alias}", so that alias changes nothing.'
        for alias in aliases or ()
        if name_key(alias) not in names
    ]
    merged = merge_spellings(actions, aliases or {})
    variables = {k: x for source in sources for k, x in source.variables.items()}
    story = Storyline(merged, (*notes, *_variables_for_names(merged)), variables)
    story = replace(story, files=_needed(sources, actions))
    return with_named_chapters(story, options.chapters if options else {})


def _needed(sources: Sequence[Source], actions: Sequence[Action]) -> tuple[str, ...]:
    """A game's names and routes may lie in files that have no line of their own."""
    told = {action.file for action in actions}
    groups = ([each.file for each in group] for _, group in _groups(sources))
    files = tuple(file for group in groups if told & {*group} for file in group)
    return files if {*files} - told else ()


def _read(
    sources: Sequence[Source], named: set[Path]
) -> tuple[list[Action], list[str]]:
    """Return the actions, and notes on the files in folders that are no story."""
    actions: list[Action] = []
    unread: list[str] = []
    groups = _groups(sources)
    for format, group in groups:
        try:
            actions += format.read(group)
        except StorycError as error:
            is_the_game = format.together and len(groups) == 1
            if is_the_game or any(source.path in named for source in group):
                raise
            if isinstance(error, NoSpeakers):
                unread.append(f"Left out: {error}")
            elif all(map(is_other_json, group)):
                unread.append(f"Left out: {group[0].file}: this JSON is no story.")
            else:
                # Passing over a damaged chapter would take its rules from the modules.
                raise
    if (more := len(unread) - _UNREAD_SHOWN) > 1:
        unread[_UNREAD_SHOWN:] = [f"Left out {more:,} more files that are no story."]
    return actions, unread


def _variables_for_names(actions: Sequence[Action]) -> Iterator[str]:
    """Point out the speakers that a Ren'Py export knows only by their variable."""
    first: dict[str, Action] = {}
    for action in (each for each in actions if each.file.endswith(".tab")):
        for name in action.performers:
            if name.isidentifier() and name.islower():
                first.setdefault(name, action)
    for name, action in first.items():
        yield (
            f'{action.file}:{action.line}: "{name}" looks like a variable. A module '
            f'would use it as a name. Give the real one: --alias "{name}=NAME"'
        )


def _groups(sources: Sequence[Source]) -> list[tuple[Format, list[Source]]]:
    """Return each call to a reader, in the order of its first file."""
    groups: dict[object, tuple[Format, list[Source]]] = {}
    seen: set[Path] = set()
    for source in sources:
        format = format_of(source.path)
        if not os.path.exists(source.path):
            raise StorycError(f"{source.file}: no such file. Check the path.")
        if not format:
            raise StorycError(
                f"{source.file}: unknown format. Give a file that ends in one of "
                f"{', '.join(FORMATS)}. Compile a character card with --profile."
            )
        if source.path.resolve() in seen:
            raise StorycError(
                f"{source.file}: given twice, which would count each line twice. "
                "Name it once."
            )
        seen.add(source.path.resolve())
        key = format if format.together else source.path
        groups.setdefault(key, (format, []))[1].append(source)
    return list(groups.values())
