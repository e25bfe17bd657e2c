"""From the paths a user gives to one Storyline."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from storyc.errors import StorycError
from storyc.story.formats import FORMATS, Format
from storyc.story.names import merge_spellings, name_key
from storyc.story.source import NoSpeakers, ReadOptions, Source
from storyc.story.storyline import Action, Storyline

# Far more than any game's script, and far fewer than a home folder named by mistake.
MAX_FILES = 10_000
# What lies beside a script, in a script's formats, and is no part of the story.
_NOT_STORY = re.compile(
    r"(?i)[.~].*|tl|node_modules|character_.*\.(?:lock\.json|lines\.jsonl)"
    r"|(?:requests|replies.*)\.jsonl"
    r"|(?:readme|licen[cs]e|changelog|credits|requirements|log|traceback|errors)\.\w+"
)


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
    sources = [
        Source(file, options or ReadOptions())
        for path in given
        for file in (_files_in(path) if os.path.isdir(path) else [path])
    ]
    actions: list[Action] = []
    unread: list[str] = []
    named = set(given)
    for format, group in _groups(sources):
        try:
            actions += format.read(group)
        except NoSpeakers as error:
            if any(source.path in named for source in group):
                raise
            unread.append(str(error))
    if not actions:
        raise NoSpeakers(unread[0])
    notes = [note for source in sources for note in source.notes]
    notes += [f"Left out: {message}" for message in unread]
    names = set(map(name_key, {name for each in actions for name in each.performers}))
    names |= set(map(name_key, (aliases or {}).values()))
    notes += [
        f'Nobody in the story is called "{alias}", so that alias changes nothing.'
        for alias in aliases or ()
        if name_key(alias) not in names
    ]
    merged = merge_spellings(actions, aliases or {})
    variables = {k: x for source in sources for k, x in source.variables.items()}
    return Storyline(merged, (*notes, *_variables_for_names(merged)), variables)


def in_reading_order(path: Path) -> list[str | int]:
    """Sort chapter2 before chapter10."""
    parts = re.split(r"([0-9]+)", path.as_posix().casefold())
    return [int(part) if index % 2 else part for index, part in enumerate(parts)]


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


def _files_in(folder: Path) -> list[Path]:
    files = []
    for count, file in enumerate(_walk(folder)):
        if count == MAX_FILES:
            raise StorycError(
                f"{folder}: more than {MAX_FILES:,} story files. Name the folder that "
                "holds the script."
            )
        files.append(file)
    if not files:
        raise StorycError(
            f"{folder}: no story in this folder. Its files must end in one of "
            f"{', '.join(FORMATS)}."
        )
    return sorted(files, key=in_reading_order)


def _walk(folder: Path) -> Iterator[Path]:
    folders = [folder]
    while folders:
        for path in folders.pop().iterdir():
            if _NOT_STORY.fullmatch(path.name):
                continue
            if path.is_dir() and not path.is_symlink():
                folders.append(path)
            elif path.suffix.lower() in FORMATS and path.is_file():
                yield path


def _groups(sources: Sequence[Source]) -> list[tuple[Format, list[Source]]]:
    """Return each call to a reader, in the order of its first file."""
    groups: dict[object, tuple[Format, list[Source]]] = {}
    seen: set[Path] = set()
    for source in sources:
        format = FORMATS.get(source.path.suffix.lower())
        if not os.path.exists(source.path):
            raise StorycError(f"{source.file}: no such file. Check the path.")
        if not format:
            raise StorycError(
                f"{source.file}: unknown format. Give a file that ends in one of "
                f"{', '.join(FORMATS)}."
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
