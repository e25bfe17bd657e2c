"""One file of a story, as a reader receives it."""

from __future__ import annotations

import codecs
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from storyc.errors import StorycError
from storyc.story.chapters import starts_of
from storyc.story.readers.tidy import encodable, uncoloured
from storyc.variables import Value

# About 300,000 lines of dialogue: several times the script of a very long game.
MAX_FILE_MB = 32


class NoSpeakers(StorycError):
    """A file that is sound, but says of no line who speaks it."""


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    """How to read a story's files. Each field is also a key of the project file."""

    encoding: str = "utf-8"
    speaker_column: str = ""
    text_column: str = ""
    chapter_column: str = ""
    sheet: str = ""
    """The one sheet of a workbook to read."""
    keep_hidden: bool = False
    """Whether to read the turns of a chat log that were hidden from the model."""
    chapters: Mapping[str, str | Sequence[str]] = field(
        default_factory=dict, hash=False
    )
    """Chapters in order, each with the labels, nodes or headings where it starts."""

    def __post_init__(self) -> None:
        for start, count in Counter(x for x, _ in starts_of(self.chapters)).items():
            if count > 1:
                raise StorycError(f'chapters: "{start}" is given twice. Give it once.')
        try:
            "".encode(self.encoding)
        except (LookupError, ValueError):
            raise StorycError(
                f"--encoding {self.encoding}: no such encoding. Give a name such as "
                "cp1252, utf-16 or shift_jis."
            ) from None


@dataclass(frozen=True)
class Source:
    """A file, read when first needed."""

    path: Path
    options: ReadOptions = ReadOptions()
    notes: list[str] = field(default_factory=list)
    """What the writer should know of how it was read, such as lines left out."""
    variables: dict[str, Value] = field(default_factory=dict)
    """The defaults of the game variables that it declares."""

    @property
    def file(self) -> str:
        """The file's name, for actions and messages."""
        return encodable(str(self.path))

    def note(self, line: int, message: str) -> None:
        """Tell the writer something about a line, without stopping."""
        self.notes.append(f"{self.file}:{line}: {message}")

    @cached_property
    def data(self) -> bytes:
        """The file's bytes."""
        limit = MAX_FILE_MB * 2**20
        try:
            if self.path.is_dir():
                raise StorycError(f"{self.file}: this is a folder. Name a file in it.")
            if not self.path.exists():
                raise StorycError(f"{self.file}: no such file. Check the path.")
            with self.path.open("rb") as stream:
                data = stream.read(limit + 1)
        except OSError as error:
            raise StorycError(
                f"{self.file}: cannot be read ({error.strerror}). Check the path and "
                "its permissions."
            ) from None
        if len(data) > limit:
            raise StorycError(
                f"{self.file}: larger than {MAX_FILE_MB} MB. Split it, and name all "
                "the parts."
            )
        return data

    @cached_property
    def text(self) -> str:
        """The file's text, with LF line ends and no byte-order mark or colour code."""
        encoding = self.options.encoding
        fault = (
            f"not {codecs.lookup(encoding).name.upper()} text. Save it as UTF-8, or "
            "name its encoding, such as --encoding cp1252 or --encoding utf-16."
        )
        try:
            text = uncoloured(self.data.decode(encoding)).removeprefix("\ufeff")
        except UnicodeError as error:
            line = self.data.count(b"\n", 0, getattr(error, "start", 0)) + 1
            raise StorycError(f"{self.file}:{line}: {fault}") from None
        if "\0" in text:
            raise StorycError(f"{self.file}: {fault}")
        if not text.strip():
            raise NoSpeakers(
                f"{self.file}: the file is empty. Give a file with a story in it."
            )
        return text.replace("\r\n", "\n").replace("\r", "\n")
