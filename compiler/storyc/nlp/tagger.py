"""Tagging lines with the moves of the lexicon."""

from __future__ import annotations

import io
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import fields
from pathlib import Path

import numpy as np

from storyc.cache import Cache
from storyc.nlp.encoder import Encoder
from storyc.nlp.lexicon import BUILT_IN, Lexicon
from storyc.nlp.scene import Line, model_text, narrated
from storyc.nlp.tagger_head import Head, cues, fit_head
from storyc.nlp.tags import Tagged
from storyc.progress import Progress, silent

_KINDS = {"spoken": True, "narrated": False}
# Bounds the memory that a long story's vectors take.
_LINES_AT_ONCE = 1 << 14


class Tagger:
    """Says what lines do. Speech and narration each have a head of their own."""

    def __init__(
        self, lexicon: Lexicon, encoder: Encoder, progress: Progress = silent
    ) -> None:
        self.lexicon = lexicon
        self.encoder = encoder
        self._progress = progress
        self._heads = _heads_for(lexicon, encoder, progress)

    def tag(self, lines: Iterable[Line]) -> dict[Line, Tagged]:
        """Return each distinct line with its chance of each move."""
        distinct = list(dict.fromkeys(lines))
        vectors = self.encoder.encode(list(map(model_text, distinct)), self._progress)
        moves = self.lexicon.moves
        membership = np.array(
            [
                [p in move.covers for move in moves.values()]
                for p in self.lexicon.plain_moves
            ]
        )
        tags = {}
        for head, rows in self._shares(distinct):
            line_cues = [_cues(distinct[row], self.encoder) for row in rows]
            chances = head.chances(vectors[rows], line_cues) @ membership
            for row, values in zip(rows, chances.tolist(), strict=True):
                line = distinct[row]
                # "..." alone does nothing that could be named.
                wordless = not any(map(str.isalnum, line.text))
                values = [0.0] * len(moves) if wordless else values
                tags[line] = Tagged(line, dict(zip(moves, values, strict=True)))
        return tags

    def _shares(self, lines: Sequence[Line]) -> Iterator[tuple[Head, list[int]]]:
        for spoken, head in self._heads.items():
            rows = [row for row, line in enumerate(lines) if line.spoken is spoken]
            for start in range(0, len(rows), _LINES_AT_ONCE):
                yield head, rows[start : start + _LINES_AT_ONCE]


def _cues(line: Line, encoder: Encoder) -> set[str]:
    found = cues(line.text, line.spoken)
    # Punctuation is the only cue that other languages share with the examples.
    return {
        cue
        for cue in found
        if encoder.name == "english" or not any(map(str.isalnum, cue))
    }


def shipped_heads(encoder: Encoder) -> Path:
    """Return the file of the heads that come fitted on the built-in lexicon."""
    return BUILT_IN / f"tagger-{encoder.name}.npz"


def stamp_of(lexicon: Lexicon, encoder: Encoder) -> str:
    """Name the encoder and the examples that heads must have been fitted on."""
    return f"{encoder.scope}/{lexicon.fingerprint}"


def fit_heads(lexicon: Lexicon, encoder: Encoder, progress: Progress = silent) -> bytes:
    """Fit both heads on the lexicon's examples, and return them as an .npz file."""
    moves = lexicon.plain_moves
    arrays = {"stamp": np.array(stamp_of(lexicon, encoder))}
    for kind, spoken in _KINDS.items():
        examples = [each for each in lexicon.examples if each.spoken is spoken]
        lines = [
            Line("", e.text, True) if spoken else narrated(e.text) for e in examples
        ]
        head = fit_head(
            encoder.encode(list(map(model_text, lines)), progress),
            [_cues(line, encoder) for line in lines],
            [[moves.index(move) for move in each.moves] for each in examples],
            len(moves),
            spoken,
        )
        arrays |= {f"{kind}_{f.name}": getattr(head, f.name) for f in fields(head)}
    file = io.BytesIO()
    np.savez_compressed(file, allow_pickle=False, **arrays)
    return file.getvalue()


def _heads_for(
    lexicon: Lexicon, encoder: Encoder, progress: Progress
) -> Mapping[bool, Head]:
    stamp = stamp_of(lexicon, encoder)
    arrays = np.load(io.BytesIO(shipped_heads(encoder).read_bytes()))
    if arrays["stamp"] != stamp:
        cache = Cache("heads", stamp)
        fitted = cache.get([stamp]) or {
            stamp: fit_heads(lexicon, Encoder(encoder.name), progress)
        }
        cache.put(fitted)
        arrays = np.load(io.BytesIO(fitted[stamp]))
    return {
        spoken: Head(*(arrays[f"{kind}_{field.name}"] for field in fields(Head)))
        for kind, spoken in _KINDS.items()
    }


if __name__ == "__main__":
    from storyc.nlp.lexicon import load_lexicon
    from storyc.settings import ENCODERS

    for each in map(Encoder, ENCODERS):
        shipped_heads(each).write_bytes(fit_heads(load_lexicon(), each))
