"""The lexicon: the moves, situations and manners that storyc can recognise."""

from __future__ import annotations

import hashlib
import os
import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import storyc_templates
from storyc.errors import StorycError
from storyc.story.readers.tidy import one_line

BUILT_IN = Path(storyc_templates.__file__).parent / "lexicon"
NO_MOVE = "none"


@dataclass(frozen=True)
class Move:
    """Something that a line can do, and the words for it."""

    name: str
    just: str
    does: str
    trait: str
    label: str = ""
    at: str = ""
    toward: str = ""
    replies: Mapping[str, str] = field(default_factory=dict)
    """How format 1 worded each move made in answer, for `check` to recognise."""
    members: Sequence[str] = ()

    @property
    def covers(self) -> frozenset[str]:
        """The plain moves that count as this one."""
        return frozenset(self.members or (self.name,))


@dataclass(frozen=True)
class Situation:
    """A state of affairs that several recent moves add up to."""

    name: str
    question: str
    clause: str
    moves: Sequence[str]


@dataclass(frozen=True)
class Manner:
    """A way of speaking that shows on the page."""

    name: str
    pattern: str
    does: str
    trait: str


@dataclass(frozen=True)
class Example:
    """A line that shows some moves, or none."""

    text: str
    moves: tuple[str, ...]
    spoken: bool


@dataclass(frozen=True)
class Lexicon:
    """What the tagger is fitted on, and the words of questions and traits."""

    moves: Mapping[str, Move]
    situations: Mapping[str, Situation]
    manners: Mapping[str, Manner]
    examples: tuple[Example, ...]

    @cached_property
    def plain_moves(self) -> tuple[str, ...]:
        """The moves that have examples of their own, in the tagger's order."""
        return tuple(name for name, move in self.moves.items() if not move.members)

    @cached_property
    def fingerprint(self) -> str:
        """A digest of all that the tagger learns from."""
        content = repr((self.plain_moves, self.examples))
        return hashlib.sha256(content.encode()).hexdigest()


def load_lexicon() -> Lexicon:
    """Return the built-in lexicon, extended by the folder in STORYC_LEXICON."""
    extra = os.environ.get("STORYC_LEXICON")
    if extra and not Path(extra).is_dir():
        raise StorycError(f"{extra}: not a folder. Mend or unset STORYC_LEXICON.")
    return _read((BUILT_IN, Path(extra)) if extra else (BUILT_IN,))


@cache
def _read(folders: tuple[Path, ...]) -> Lexicon:
    kinds = {"moves": Move, "situations": Situation, "manners": Manner}
    tables: dict[str, dict[str, Any]] = {table: {} for table in kinds}
    origin: dict[str, Path] = {}
    for path in (path for folder in folders for path in sorted(folder.glob("*.toml"))):
        try:
            for table, entries in tomllib.loads(_text(path)).items():
                for name, entry in entries.items():
                    if table == "situations":
                        # Unused, but lexicons written for format 1 have it.
                        entry.pop("invites", None)
                    tables[table][name] = _checked(kinds[table](name=name, **entry))
                    origin[name] = path
        except (ValueError, LookupError, TypeError, AttributeError, re.error) as error:
            raise StorycError(
                f"{path}: not a lexicon file ({error}). docs/keyless.md has the format."
            ) from error
    moves: dict[str, Move] = tables["moves"]
    plain = {name for name, move in moves.items() if not move.members}
    examples = tuple(
        example
        for folder in folders
        for path in sorted(folder.glob("examples/*.txt"))
        for example in _examples(path, plain)
    )
    shown = {move for example in examples for move in example.moves}
    needs = [(name, move.covers) for name, move in moves.items()]
    needs += [(name, each.moves) for name, each in tables["situations"].items()]
    for name, needed in needs:
        if missing := sorted(set(needed) - shown):
            raise StorycError(
                f"{origin[name]}: {name} needs the move {missing[0]}, which has no "
                "example lines. Add some under examples/."
            )
    return Lexicon(moves, tables["situations"], tables["manners"], examples)


def _checked(entry: Any) -> Any:
    for key, value in vars(entry).items():
        kind = {"replies": dict, "members": list, "moves": list}
        if value != () and not isinstance(value, kind.get(key, str)):
            raise TypeError(f"{entry.name}.{key} has the wrong type")
    if isinstance(entry, Manner):
        re.compile(entry.pattern)
    return entry


def _text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        raise StorycError(f"{path}: not UTF-8 text. Save it as UTF-8.") from error


def _examples(path: Path, known: set[str]) -> Iterator[Example]:
    spoken = not path.name.lower().startswith("narrated")
    for number, row in enumerate(map(one_line, _text(path).splitlines()), start=1):
        if not row or row.startswith("#"):
            continue
        label, _, text = row.partition(":")
        moves = tuple(move.strip().lower() for move in label.split(","))
        if not text.strip() or set(moves) - known - {NO_MOVE}:
            raise StorycError(
                f"{path}:{number}: expected `move: example line`, with a move that "
                "the lexicon defines. docs/keyless.md says where they are."
            )
        yield Example(text.strip(), tuple(m for m in moves if m != NO_MOVE), spoken)
