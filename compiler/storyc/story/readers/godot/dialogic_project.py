"""What a Dialogic project declares outside its timelines: characters and variables."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from storyc.errors import StorycError
from storyc.story.readers.godot.bbcode import plain_text
from storyc.story.source import Source
from storyc.variables import Value

_DISPLAY_NAME = re.compile(r'"display_name": *+&?"((?:\\.|[^"\\])*+)"')
_SECTION = re.compile(r"^\[dialogic\]$(.*?)(?:^\[\w+\]$|\Z)", re.M | re.S)
# Godot writes some strings as &"name", and is otherwise close to JSON.
_STRING_NAME = re.compile(r'(?<![^\s\[{,:])&(?=")')


class DialogicProject:
    """The project that a timeline lies in. With no project.godot, its own folder."""

    def __init__(self, timeline: Source) -> None:
        self._timeline = timeline
        folders = timeline.path.resolve().parents
        root = next((x for x in folders if os.path.isfile(x / "project.godot")), None)
        self._root = root or folders[0]
        found = _SECTION.search(self._text(self._root / "project.godot"))
        self._settings = _STRING_NAME.sub("", found[1]) if found else ""
        self.variables = dict(_flattened(self._setting("variables")))
        files = self._root.rglob("*.dch") if root else self._root.glob("*.dch")
        self._characters = {path.stem: path for path in sorted(files)} | {
            name: self._root / str(path).removeprefix("res://")
            for name, path in self._setting("directories/dch_directory").items()
            if str(path).startswith("res://")
        }

    def display_name(self, character: str) -> str:
        """Return the name that the player sees, or a blank if no file gives it."""
        path = self._characters.get(character)
        found = _DISPLAY_NAME.search(self._text(path)) if path else None
        return plain_text(found[1]) if found else ""

    def _text(self, path: Path) -> str:
        if os.path.isfile(path) and path.resolve().is_relative_to(self._root):
            try:
                return Source(path).text
            except StorycError as error:
                self._timeline.notes.append(f"Left out: {error}")
        return ""

    def _setting(self, key: str) -> dict[str, object]:
        _, found, rest = self._settings.partition(f"\n{key}={{")
        if found:
            with suppress(ValueError, RecursionError):
                return dict(json.JSONDecoder(strict=False).raw_decode("{" + rest)[0])
            self._timeline.notes.append(
                f"{self._root / 'project.godot'}: Dialogic's {key} cannot be read, and "
                "is left out. Save the project in Godot again."
            )
        return {}


def _flattened(variables: dict[str, object]) -> Iterator[tuple[str, Value]]:
    """Yield each default. One in a folder is named `Folder.name`."""
    folders = [("", variables)]
    for prefix, folder in folders:
        for name, value in folder.items():
            if isinstance(value, dict):
                folders.append((f"{prefix}{name}.", value))
            elif isinstance(value, bool | int | float | str):
                yield prefix + name, value
