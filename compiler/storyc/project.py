"""A game's project file: `storyc.toml`, or `[tool.storyc]` in `pyproject.toml`."""

from __future__ import annotations

import difflib
import glob
import os
import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Annotated, Any

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    TypeAdapter,
    ValidationError,
)

from storyc.errors import StorycError
from storyc.settings import ENCODERS, JUDGES, Settings
from storyc.story.project_folder import in_reading_order
from storyc.story.source import ReadOptions

DEFAULT_OUT = "generated"
_Text = Annotated[str, Field(min_length=1)]
_Texts = Annotated[
    list[_Text],
    BeforeValidator(lambda value: [value] if isinstance(value, str) else value),
    AfterValidator(tuple),
]
_BY_DEFAULT = {
    float: (int | float, "a number"),
    bool: (bool, "true or false"),
    int: (int, "a whole number"),
    str: (str, "text in quotes"),
    tuple: (_Texts, "a list of texts in quotes"),
}
# Each key's type, and how a message words it.
_KEYS: dict[str, tuple[Any, str]] = {
    **{
        each.name: _BY_DEFAULT[type(each.default)]
        for each in (*fields(Settings), *fields(ReadOptions))
        if each.name not in ("chapters", "variables")
    },
    "stories": (_Texts, 'a list of files, such as ["script.txt"]'),
    "profiles": (_Texts, 'a list of files, such as ["mara.md"]'),
    "cast": (_Texts, 'a list of names, such as ["Mara"]'),
    "aliases": (dict[str, _Text], 'a table of names, such as { Skipper = "Mara" }'),
    "chapters": (
        dict[_Text, Annotated[_Texts, Field(min_length=1)]],
        'a table of where each starts, such as { "Act 1" = "start" }',
    ),
    "variables": (dict[_Text, Any], "a table of defaults, such as { trust = 0 }"),
    "out": (str, 'a folder, such as "generated"'),
}


@dataclass(frozen=True)
class Project:
    """What to compile, and how. Paths are as seen from the current folder."""

    stories: tuple[Path, ...] = ()
    cast: tuple[str, ...] = ()
    aliases: Mapping[str, str] = field(default_factory=dict)
    out: Path = Path(DEFAULT_OUT)
    settings: Settings = Settings()
    reading: ReadOptions = ReadOptions()
    profiles: tuple[Path, ...] = ()


def encoder_in_use(name: str = "") -> str:
    """Return the encoder named, or else the environment's, or else the project's."""
    name = name or os.environ.get("STORYC_ENCODER", "").strip()
    if name and name not in ENCODERS:
        raise StorycError(
            f"{name}: no such encoder. Set STORYC_ENCODER to {' or '.join(ENCODERS)}."
        )
    return name or (find_project() or Project()).settings.encoder


def find_project(start: str | Path = ".") -> Project | None:
    """Return the project of this folder, or of the nearest one above it."""
    here = Path(start).resolve()
    for folder in (here, *here.parents):
        for name in ("storyc.toml", "pyproject.toml"):
            path = Path(os.path.relpath(folder / name))
            if path.is_file() and (project := _read(path)):
                return project
        # A project file outside the repository would differ between its clones.
        if (folder / ".git").exists():
            break
    return None


def _read(path: Path) -> Project | None:
    data = path.read_bytes()
    own = path.name == "storyc.toml"
    if not own and b"storyc" not in data:
        return None
    try:
        text = data.decode("utf-8-sig")
        table = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise StorycError(f"{path}: not valid TOML ({error}). Mend it.") from None
    tool = table.get("tool")
    if isinstance(tool, dict) and isinstance(tool.get("storyc"), dict):
        table = tool["storyc"]
    elif not own:
        return None

    def where(key: str) -> str:
        found = re.search(rf"(?m)^[ \t\[]*(?:tool\.storyc\.)?{re.escape(key)}\b", text)
        return f"{path}:{text.count(chr(10), 0, found.start()) + 1 if found else 1}"

    values = dict(_checked(key, value, where(key)) for key, value in table.items())
    if values.get("judge", "") not in ("", *JUDGES):
        values["judge"] = os.path.join(path.parent, values["judge"])
    if values.get("replies"):
        values["replies"] = os.path.join(path.parent, values["replies"])
    try:
        settings, reading = _filled(Settings, values), _filled(ReadOptions, values)
    except StorycError as error:
        # The message opens with an option, which is a key here.
        fault = str(error).removeprefix("--")
        option = re.split("[ :]", fault)[0]
        keys = (k for k in table if k.lower().replace("_", "-").startswith(option))
        key = next(keys, option)
        raise StorycError(f"{where(key)}: {key}{fault.removeprefix(option)}") from None

    def files(key: str) -> tuple[Path, ...]:
        found = (_matching(path.parent, x, where(key)) for x in values.get(key, ()))
        return tuple(dict.fromkeys(file for each in found for file in each))

    return Project(
        files("stories"),
        values.get("cast", ()),
        values.get("aliases", {}),
        path.parent / values.get("out", DEFAULT_OUT),
        settings,
        reading,
        files("profiles"),
    )


def _filled(kind: Any, values: Mapping[str, Any]) -> Any:
    return kind(**{f.name: values[f.name] for f in fields(kind) if f.name in values})


def _checked(key: str, value: Any, where: str) -> tuple[str, Any]:
    name = key.lower().replace("-", "_")
    if name == "base_url":
        # A file that anyone can commit must not choose where the story is sent.
        raise StorycError(
            f"{where}: a project file cannot name a server. Pass --base-url, or set "
            "OPENAI_BASE_URL."
        )
    if name not in _KEYS:
        near = difflib.get_close_matches(name, _KEYS, 1) or sorted(_KEYS)
        raise StorycError(f"{where}: unknown key {key}. Use {', '.join(near)}.")
    kind, wanted = _KEYS[name]
    try:
        return name, TypeAdapter(kind).validate_python(value, strict=True)
    except ValidationError:
        raise StorycError(f"{where}: {key} must be {wanted}.") from None


def _matching(folder: Path, pattern: str, where: str) -> list[Path]:
    if "*" not in pattern:
        return [folder / pattern]
    names = glob.glob(pattern, root_dir=folder, recursive=True)
    found = sorted((folder / name for name in names), key=in_reading_order)
    if not found:
        raise StorycError(f"{where}: no file matches {pattern}. Check the pattern.")
    return found
