"""From the paths a user gives to one Storyline."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from storyc.errors import StorycError
from storyc.story.names import merge_spellings
from storyc.story.readers.json_lines import read_json_lines
from storyc.story.readers.json_story import read_json
from storyc.story.readers.plain_text import read_plain_text
from storyc.story.readers.tidy import encodable
from storyc.story.storyline import Action, Storyline

# About 300,000 lines of dialogue: several times the script of a very long game.
MAX_FILE_MB = 32

Reader = Callable[[str, str], list[Action]]
"""From a file's text, with LF line ends, and its name, to its actions."""

_READERS: dict[str, Reader] = {
    ".json": read_json,
    ".jsonl": read_json_lines,
    ".ndjson": read_json_lines,
    ".txt": read_plain_text,
    ".md": read_plain_text,
}


def read_story(
    paths: str | Path | Sequence[str | Path], aliases: Mapping[str, str] | None = None
) -> Storyline:
    """Read files in order as one story. `aliases` gives the person for other names."""
    given = [paths] if isinstance(paths, str | Path) else paths
    if not given:
        raise StorycError("No story was given. Name at least one file.")
    actions: list[Action] = []
    seen: set[Path] = set()
    for path in map(Path, given):
        file = encodable(str(path))
        text = _text_of(path, file)
        if path.resolve() in seen:
            raise StorycError(
                f"{file}: given twice, which would count each line twice. Name it once."
            )
        seen.add(path.resolve())
        actions += _READERS[path.suffix.lower()](text, file)
    return Storyline(merge_spellings(actions, aliases or {}))


def _text_of(path: Path, file: str) -> str:
    data = _bytes_of(path, file)
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise StorycError(f"{file}:{line}: not UTF-8 text. Save it as UTF-8.") from None
    if "\0" in text:
        raise StorycError(f"{file}: not UTF-8 text (it holds NULs). Save it as UTF-8.")
    if not text.strip():
        raise StorycError(f"{file}: the file is empty. Give a file with a story in it.")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _bytes_of(path: Path, file: str) -> bytes:
    limit = MAX_FILE_MB * 2**20
    try:
        if path.is_dir():
            raise StorycError(f"{file}: this is a folder. Name the story files in it.")
        if not path.exists():
            raise StorycError(f"{file}: no such file. Check the path.")
        if path.suffix.lower() not in _READERS:
            raise StorycError(
                f"{file}: unknown format. Give a file that ends in one of "
                f"{', '.join(_READERS)}."
            )
        with path.open("rb") as stream:
            data = stream.read(limit + 1)
    except OSError as error:
        raise StorycError(
            f"{file}: cannot be read ({error.strerror}). Check the path and its "
            "permissions."
        ) from None
    if len(data) > limit:
        raise StorycError(
            f"{file}: larger than {MAX_FILE_MB} MB. Split it, and name all the parts."
        )
    return data
