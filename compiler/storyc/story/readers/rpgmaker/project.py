"""Where an RPG Maker MV or MZ project keeps its story."""

from __future__ import annotations

import re
from pathlib import Path

_STORY_FILE = re.compile(r"(?i)(?:Map[0-9]{3,}|CommonEvents|Troops)\.json")


def is_project(folder: Path) -> bool:
    """Say whether this is a project's root, or its data folder."""
    return bool(story_files(folder))


def story_files(folder: Path) -> list[Path]:
    """Return the maps, common events and troops of the project in this folder."""
    for data in (folder, folder / "data", folder / "www" / "data"):
        if (data / "System.json").is_file():
            return sorted(x for x in data.iterdir() if _STORY_FILE.fullmatch(x.name))
    return []


def is_story_file(path: Path) -> bool:
    """Say whether a file is named as a project's story files are, and lies in one."""
    named = bool(_STORY_FILE.fullmatch(path.name))
    return named and path.with_name("System.json").is_file()
