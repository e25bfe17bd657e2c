"""Which files of a folder are the story.

Where a folder holds an engine's scripts, those are the story: text, JSON and tables
beside them are settings, compiled copies, exports or translations.
"""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from storyc.errors import StorycError
from storyc.story.formats import FORMATS
from storyc.story.readers import rpgmaker
from storyc.story.readers.tidy import encodable
from storyc.story.source import Source

# Far more than any game's script, and far fewer than a home folder named by mistake.
MAX_FILES = 10_000
# Enough to recognise them, on one line.
_NAMES_SHOWN = 5

# A published Twine story is made from the .twee files, so it is not among these.
_SCRIPTS = (".rpy", ".yarn", ".ink", ".dialogue", ".dtl", ".twee", ".tw")
_PAGES = (".html", ".htm")
_TWINE_STORY = re.compile(rb"<tw-storydata [^<>]*\bifid=")
_TWEE_STORY = re.compile(rb"(?m)^(?:\xef\xbb\xbf)?:: *StoryData\b")
# What nobody would look for in the story, and so is passed over in silence.
_NEVER_STORY = re.compile(
    r"(?i)[.~].*|tl|node_modules|storyc_runtime"
    r"|character_.*\.(?:lock\.json|lines\.jsonl)|(?:requests|replies.*)\.jsonl"
    r"|(?:readme|licen[cs]e|changelog|credits|requirements|log|traceback|errors)"
    r"\.(?:txt|md|jsonl?|csv)"
)
_SIDE_FOLDER = re.compile(r"(?i)addons|plugins|docs?|documentation|translations")
# Elsewhere these may well be story: a scene in the library, or a game's own demo.
_UNITY_FOLDER = re.compile(r"Library|Packages|Temp|Logs|Builds?|(Project|User)Settings")
_UNITY_SAMPLES = re.compile(r"(?i)(?:samples?|demos|examples)~?|third[-_ ]?party")
_RENPY_SDK_FOLDER = re.compile(r"launcher|gui|tutorial|the_question|lib|rapt")


@dataclass(frozen=True)
class StoryFiles:
    """The files to read in a folder, and what to say of the rest."""

    files: Sequence[Path]
    notes: Sequence[str]


@dataclass
class _Contents:
    files: list[Path] = field(default_factory=list)
    pages: list[Path] = field(default_factory=list)
    games: list[Path] = field(default_factory=list)
    side_folders: list[Path] = field(default_factory=list)
    links_out: list[Path] = field(default_factory=list)


def find_story(folder: Path) -> StoryFiles:
    """Return the story's files in reading order, or say why there are none."""
    found = _contents(folder)
    story = _scripts(folder, found) or _twine_page(folder, found) or found.files
    notes = []
    if found.links_out:
        notes.append(
            f"{folder}: did not follow links that lead out of the folder: "
            f"{_names(found.links_out, folder)}. Name one to read it."
        )
    if not story:
        raise no_story(folder, [*_left_out([], found.side_folders, folder), *notes])
    others = sorted(set(found.files) - set(story))
    if left := _left_out(others, found.side_folders, folder):
        notes.insert(0, f"{folder}: the story is in {_kinds(story)}. {left[0]}")
    return StoryFiles(sorted(story, key=in_reading_order), [*map(encodable, notes)])


def no_story(folder: Path, reasons: Sequence[str]) -> StorycError:
    """Return the error that says what was looked for, and what was passed over."""
    looked_for = (
        f"{folder}: no story in this folder. Looked for an RPG Maker project, a "
        f"Twine page, and speeches in files that end in {', '.join(FORMATS)}."
    )
    return StorycError(encodable("\n".join([looked_for, *reasons])))


def in_reading_order(path: Path) -> list[str | int]:
    """Sort chapter2 before chapter10."""
    parts = re.split(r"([0-9]+)", path.as_posix().casefold())
    return [int(part) if index % 2 else part for index, part in enumerate(parts)]


def _scripts(folder: Path, found: _Contents) -> list[Path]:
    """Return the engine's scripts: those of the one game, if there is a game."""
    events = {file for game in found.games for file in rpgmaker.story_files(game)}
    scripts = [x for x in found.files if x in events or x.suffix.lower() in _SCRIPTS]
    roots = set(found.games)
    games: dict[Path, list[Path]] = {}
    for file in scripts:
        for game in roots.intersection(file.parents):
            # Ren'Py runs nothing outside game/.
            if not _is_renpy(game) or file.is_relative_to(game / "game"):
                games.setdefault(game, []).append(file)
    _refuse_several(games, folder)
    story = next(iter(games.values()), scripts)
    twee = (file for file in story if file.suffix.lower() in (".twee", ".tw"))
    _refuse_several([x for x in twee if _TWEE_STORY.search(Source(x).data)], folder)
    return story


def _twine_page(folder: Path, found: _Contents) -> list[Path]:
    pages = [page for page in found.pages if _TWINE_STORY.search(Source(page).data)]
    _refuse_several(pages, folder)
    return pages


def _refuse_several(games: Collection[Path], folder: Path) -> None:
    if len(games) > 1:
        raise StorycError(
            encodable(
                f"{folder}: this folder holds {len(games)} games: "
                f"{_names(games, folder)}. Name the folder or the files of one."
            )
        )


def _contents(root: Path) -> _Contents:
    found, real_root = _Contents(), root.resolve()
    waiting = [(root, False)]
    while waiting:
        folder, in_game = waiting.pop()
        paths = _listing(folder)
        if _is_game(folder):
            if not in_game:
                found.games.append(folder)
            elif not rpgmaker.is_project(folder):
                # A game within a game is a build of it, or a plug-in's demo.
                found.side_folders.append(folder)
                continue
            in_game = True
        for path in paths:
            is_folder = os.path.isdir(path)
            if not is_folder and path.suffix.lower() not in (*FORMATS, *_PAGES):
                continue
            if os.path.islink(path):
                # What lies inside is read where it lies.
                if not Path(os.path.realpath(path)).is_relative_to(real_root):
                    found.links_out.append(path)
            elif is_folder and _is_side_folder(real_root / path.relative_to(root)):
                found.side_folders.append(path)
            elif is_folder:
                waiting.append((path, in_game))
            elif os.path.isfile(path):
                is_page = path.suffix.lower() in _PAGES
                (found.pages if is_page else found.files).append(path)
        if len(found.files) + len(found.pages) > MAX_FILES:
            raise StorycError(
                f"{root}: more than {MAX_FILES:,} story files. Name the folder that "
                "holds the script."
            )
    return found


def _listing(folder: Path) -> list[Path]:
    try:
        return [x for x in folder.iterdir() if not _NEVER_STORY.fullmatch(x.name)]
    except OSError as error:
        raise StorycError(
            f"{encodable(str(folder))}: cannot be read ({error.strerror}). Check its "
            "permissions, or name the folder that holds the script."
        ) from None


def _is_game(folder: Path) -> bool:
    return (
        _is_renpy(folder)
        or _is_unity(folder)
        or os.path.isfile(folder / "project.godot")
        or rpgmaker.is_project(folder)
    )


def _is_renpy(folder: Path) -> bool:
    return os.path.isdir(folder / "game") and any((folder / "game").glob("*.rpy"))


def _is_unity(folder: Path) -> bool:
    return all(os.path.isdir(folder / name) for name in ("Assets", "ProjectSettings"))


def _is_side_folder(folder: Path) -> bool:
    name, parent = folder.name, folder.parent
    return bool(
        _SIDE_FOLDER.fullmatch(name)
        or (_UNITY_FOLDER.fullmatch(name) and "Assets" in os.listdir(parent))
        or ("Assets" in parent.parts and _is_from_others(folder))
        or (name == "renpy" and os.path.isdir(folder / "common"))
        or os.path.isfile(folder / ".gdignore")
        or (_RENPY_SDK_FOLDER.fullmatch(name) and os.path.isfile(parent / "renpy.py"))
    )


def _is_from_others(asset: Path) -> bool:
    is_package = os.path.isfile(asset / "package.json")
    return is_package or bool(_UNITY_SAMPLES.fullmatch(asset.name))


def _left_out(files: Sequence[Path], folders: Sequence[Path], root: Path) -> list[str]:
    parts = [_kinds(files)] if files else []
    parts += [f"all in {_names(folders, root)}"] if folders else []
    told = f"Left out {', and '.join(parts)}. Name a file or folder to read it."
    return [told] if parts else []


def _kinds(files: Sequence[Path]) -> str:
    """Return such as "3 .json and 1 .csv files"."""
    counts = Counter(file.suffix.lower() for file in files).most_common()
    kinds = " and ".join(f"{count:,} {suffix}" for suffix, count in counts)
    return f"{kinds} file{'s' if files[1:] else ''}"


def _names(paths: Iterable[Path], root: Path) -> str:
    names = sorted(path.relative_to(root).as_posix() for path in paths)
    more = len(names) - _NAMES_SHOWN
    return ", ".join(names[:_NAMES_SHOWN]) + (f" and {more:,} more" if more > 0 else "")
