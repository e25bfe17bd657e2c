"""A distilled checker on disk: `checker.json`, and the weights that it names.

The weights' file is named by its digest, so replacing `checker.json` changes the
checker in one step.
"""

from __future__ import annotations

import hashlib
import io
import json
import os
import re
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, NonNegativeInt, PositiveInt, ValidationError

from storyc.errors import StorycError
from storyc.nlp.distilled_features import BASE, WIDTH, Row
from storyc.nlp.lessons import ACTIONS, SCENES, WORDS

FORMAT = 1
_MANIFEST = "checker.json"
_WEIGHTS = re.compile(r"heads-[0-9a-f]{16}\.npz")


class _AnyManifest(BaseModel, extra="allow", strict=True):
    """What marks `checker.json` as ours, whatever its format."""

    kind: Literal["storyc checker"]
    format: PositiveInt
    weights: object = None


class _Manifest(_AnyManifest):
    base: str
    weights: str
    answers: dict[str, list[str]]
    lines: dict[str, NonNegativeInt] = {}


@dataclass(frozen=True)
class AnswerHead:
    """A linear classifier, with a row for each word that its teacher used."""

    words: tuple[str, ...]
    weights: NDArray[np.float32]
    """The last column is the bias."""
    lines: int = 0
    """The most lines in any case that it was taught, or 0 if that is not known."""

    def word(self, row: Row) -> str:
        """Return the likeliest answer to a case."""
        return self.words[int(np.argmax(self.weights @ np.append(row, 1.0)))]


def read_heads(folder: Path) -> dict[str, AnswerHead]:
    """Return the head for scenes, for actions, or both."""
    found = _manifest(folder, "Name a folder that storyc distill wrote.")
    try:
        manifest = _Manifest.model_validate(found.model_dump())
        if manifest.base != BASE:
            raise ValueError("it was trained over another model")
        if not _WEIGHTS.fullmatch(manifest.weights):
            raise ValueError("it names no file of weights")
        data = (folder / manifest.weights).read_bytes()
        if _weights_name(data) != manifest.weights:
            raise ValueError("its weights have been changed")
        arrays = np.load(io.BytesIO(data), allow_pickle=False)
        heads = {
            kind: AnswerHead(
                tuple(words), arrays[kind].astype("<f4"), manifest.lines.get(kind, 0)
            )
            for kind, words in manifest.answers.items()
        }
        if not heads or not all(_fits(*each) for each in heads.items()):
            raise ValueError("its answers do not fit its weights")
    except (OSError, EOFError, KeyError, TypeError, ValueError, BadZipFile) as error:
        reason = str(error)
        if isinstance(error, ValidationError):
            reason = f'"{error.errors()[0]["loc"][0]}" in {_MANIFEST} is damaged'
        raise StorycError(
            f"{folder}: this checker is broken ({reason}). Restore the folder, or run "
            "storyc distill again."
        ) from error
    return heads


def weights_to_replace(folder: Path) -> str | None:
    """Name the weights there now, if any. Refuse a place that is someone else's."""
    if not folder.exists() or (folder.is_dir() and not any(folder.iterdir())):
        return None
    manifest = _manifest(folder, "Nothing was written: give --out a new folder.")
    return str(manifest.weights)


def write_heads(
    folder: Path, heads: Mapping[str, AnswerHead], notes: Mapping[str, Any]
) -> None:
    """Save a checker in one step. `notes` are for people, and are never read back."""
    buffer = io.BytesIO()
    arrays = {kind: head.weights for kind, head in heads.items()}
    np.savez(buffer, allow_pickle=False, **arrays)
    name = _weights_name(buffer.getvalue())
    manifest = {
        "kind": "storyc checker",
        "format": FORMAT,
        "base": BASE,
        "weights": name,
        "answers": {kind: head.words for kind, head in heads.items()},
        "lines": {kind: head.lines for kind, head in heads.items()},
        **notes,
    }
    old = weights_to_replace(folder)
    folder = folder.resolve()
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".storyc-", dir=folder.parent) as scratch:
        draft = Path(scratch, "checker")
        draft.mkdir()
        _fill(draft / name, buffer.getvalue())
        _fill(draft / _MANIFEST, f"{json.dumps(manifest, indent=2)}\n".encode())
        if not folder.exists():
            draft.rename(folder)
            return
        for each in (name, _MANIFEST):
            os.replace(draft / each, folder / each)
    if old and old != name and _WEIGHTS.fullmatch(old):
        (folder / old).unlink(missing_ok=True)


def _manifest(folder: Path, way_out: str) -> _AnyManifest:
    try:
        data = json.loads((folder / _MANIFEST).read_bytes())
        manifest = _AnyManifest.model_validate(data)
    except (OSError, ValueError, RecursionError) as error:
        raise StorycError(
            f"{folder}: not a distilled checker ({_MANIFEST} is missing, damaged or "
            f"another program's). {way_out}"
        ) from error
    if manifest.format > FORMAT:
        raise StorycError(
            f"{folder}: this checker has format {manifest.format}, from a newer "
            "storyc. Upgrade storyc."
        )
    return manifest


def _fits(kind: str, head: AnswerHead) -> bool:
    return (
        kind in (SCENES, ACTIONS)
        and set(head.words) <= set(WORDS)
        and head.weights.shape == (len(head.words), WIDTH + 1)
    )


def _weights_name(data: bytes) -> str:
    return f"heads-{hashlib.sha256(data).hexdigest()[:16]}.npz"


def _fill(path: Path, data: bytes) -> None:
    with path.open("wb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())
