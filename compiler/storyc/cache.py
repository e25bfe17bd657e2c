"""Results of model calls, kept on disk under a digest of what was asked."""

from __future__ import annotations

import hashlib
import os
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path

import platformdirs

from storyc.errors import StorycError

# Another compile may be writing a batch.
_WAIT_SECONDS = 60
_SCHEMA = "CREATE TABLE IF NOT EXISTS entries (key BLOB PRIMARY KEY, value BLOB)"


def cache_folder() -> Path:
    """Return where storyc keeps what it can compute again."""
    return Path(os.environ.get("STORYC_CACHE") or platformdirs.user_cache_dir("storyc"))


class Cache:
    """Bytes by text. `scope` names all else that the bytes depend on."""

    def __init__(self, name: str, scope: str) -> None:
        self._path = cache_folder() / f"{name}.sqlite"
        self._scope = scope

    def get(self, texts: Iterable[str]) -> dict[str, bytes]:
        """Return what is kept for any of these texts."""
        query = "SELECT value FROM entries WHERE key = ?"
        with self._open() as database:
            rows = {
                t: database.execute(query, (self._key(t),)).fetchone() for t in texts
            }
        return {text: row[0] for text, row in rows.items() if row}

    def put(self, values: Mapping[str, bytes]) -> None:
        """Keep these values, all or none."""
        rows = [(self._key(text), value) for text, value in values.items()]
        with self._open() as database:
            database.executemany("REPLACE INTO entries VALUES (?, ?)", rows)

    def _key(self, text: str) -> bytes:
        return hashlib.sha256(
            f"{self._scope}\0{text}".encode(errors="replace")
        ).digest()

    @contextmanager
    def _open(self) -> Iterator[sqlite3.Connection]:
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            with (
                closing(sqlite3.connect(self._path, _WAIT_SECONDS)) as database,
                database,
            ):
                database.execute(_SCHEMA)
                yield database
        except (sqlite3.Error, OSError) as error:
            raise StorycError(
                f"{self._path}: cannot use the cache ({error}). Delete the file, or "
                "set STORYC_CACHE to a folder that can be written."
            ) from error
