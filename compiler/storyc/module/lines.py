"""The file of lines for recall beside a module, and keeping a writer's edits to it."""

from __future__ import annotations

import hashlib
from codecs import BOM_UTF8
from collections.abc import Callable, Collection, Sequence
from pathlib import Path
from typing import NamedTuple

from storyc.errors import StorycError
from storyc.module.branches.threeway import changed, interleaved
from storyc.story.readers.tidy import as_json
from storyc_runtime.recall import MAX_FILE_BYTES, SUFFIX, Recalled, read_row

_WAY_OUT = "Mend it, or delete the file to have it compiled afresh."


def lines_path(module: Path) -> Path:
    """Return where a module's lines lie."""
    return module.with_suffix(SUFFIX)


def read_lines(module: Path) -> list[Recalled] | None:
    """Return the lines that a module recalls from, or None if it has no such file."""
    if not (path := lines_path(module)).exists():
        return None
    return lines_in(path, path.read_bytes())


def lines_in(path: Path, data: bytes) -> list[Recalled]:
    """Read a file of lines from its bytes, which may come from git."""
    rows = _rows_in(path, data)
    return [line for row, line in rows if line and not row.startswith("#")]


def digest_of(line: Recalled) -> str:
    """Name a line by its words alone, so that it is known again wherever it moves."""
    return hashlib.sha256(line.text.encode(errors="replace")).hexdigest()[:10]


def row_digest(line: Recalled) -> str:
    """Return a line's digest, and then one of all its fields, which shows an edit."""
    return f"{digest_of(line)} {hashlib.sha256(_row(line).encode()).hexdigest()[:4]}"


def merged_lines(
    path: Path, before: bytes | None, compiled: Collection[str], new: Sequence[Recalled]
) -> tuple[bytes, tuple[str, ...]]:
    """Return the file for these lines, and the digests that are `compiled` next time.

    A row that the writer deleted stays out, and one that they wrote, changed or put a
    `#` before stays as it is, after the row that it followed.
    """
    digests = tuple(map(row_digest, new))
    if before is None:
        return "".join(f"{_row(line)}\n" for line in new).encode(), digests
    fresh = {digest_of(line): line for line in new}
    ours = set(compiled)
    own: dict[str, list[str]] = {"": []}
    untouched, taken, place = set(), set(), ""
    for row, line in _rows_in(path, before):
        name = digest_of(line) if line else ""
        place = name if name in fresh else place
        if line and not row.startswith("#") and row_digest(line) in ours:
            untouched.add(name)
        else:
            taken.add(name)
            own.setdefault(place, []).append(row)
    deleted = {each.partition(" ")[0] for each in ours} - untouched
    rows = own[""]
    for name, line in fresh.items():
        rows += [] if name in deleted or name in taken else [_row(line)]
        rows += own.get(name, ())
    end = "\r\n" if b"\r\n" in before else "\n"
    mark = BOM_UTF8 if before.startswith(BOM_UTF8) else b""
    # A line may be out of the story for one compile, and must not come back with it.
    away = deleted - fresh.keys()
    digests += tuple(each for each in compiled if each.partition(" ")[0] in away)
    return mark + "".join(row + end for row in rows).encode(), digests


class _Entry(NamedTuple):
    """All that a branch has for one line."""

    rows: str = ""
    digests: tuple[str, ...] = ()
    edited: bool = False


def joined_lines(
    path: Path,
    files: Sequence[bytes],
    compiled: Sequence[Sequence[str]],
    clash: Callable[[bytes, bytes, bytes], bytes],
) -> tuple[bytes, tuple[str, ...]]:
    """Join an ancestor's file, ours and theirs, and their digests, line by line."""
    sides = [_entries(path, *side) for side in zip(files, compiled, strict=True)]
    rows, digests = {}, {}
    for name in {**sides[1], **sides[2]}:
        base, ours, theirs = entries = [side.get(name, _Entry()) for side in sides]
        entry = changed(base, ours, theirs)
        if base not in (ours, theirs) and theirs.edited and not ours.edited:
            entry = theirs
        rows[name], digests[name] = entry.rows.encode(), entry.digests
        if ours.edited and theirs.edited:
            rows[name] = clash(*(each.rows.encode() for each in entries))
    order = interleaved(*sides)
    kept = tuple(digest for name in order for digest in digests[name])
    return b"".join(rows[name] for name in order), kept


def _entries(path: Path, data: bytes, compiled: Sequence[str]) -> dict[str, _Entry]:
    # With no file, no line counts as deleted.
    digests = {each.partition(" ")[0]: each for each in compiled if data}
    found: dict[str, _Entry] = {}
    for row, line in _rows_in(path, data):
        name = digest_of(line) if line else row
        own = row.startswith("#") or not line or row_digest(line) != digests.get(name)
        rows = f"{found[name].rows if name in found else ''}{row}\n"
        mine = (digests[name],) if name in digests else ()
        found[name] = _Entry(rows, mine, own or name in found)
    deleted = (name for name in digests if name not in found)
    return found | {name: _Entry("", (digests[name],), True) for name in deleted}


def _rows_in(path: Path, data: bytes) -> list[tuple[str, Recalled | None]]:
    if len(data) > MAX_FILE_BYTES:
        raise StorycError(f"{path}:1: over {MAX_FILE_BYTES:,} bytes. {_WAY_OUT}")
    try:
        text = data.decode("utf-8-sig")
    except UnicodeError:
        raise StorycError(f"{path}:1: not UTF-8 text. Save it as UTF-8.") from None
    rows: list[tuple[str, Recalled | None]] = []
    for number, row in enumerate(map(str.strip, text.split("\n")), start=1):
        try:
            rows += [(row, read_row(row.lstrip("#")))] if row else []
        except ValueError as error:
            if not row.startswith("#"):
                raise StorycError(f"{path}:{number}: {error}. {_WAY_OUT}") from None
            rows.append((row, None))
    return rows


def _row(line: Recalled) -> str:
    when = {"when": [each.as_json() for each in line.when]} if line.when else {}
    return as_json({"chapter": line.chapter, line.kind: line.text, **when})
