"""Texts to vectors whose dot product says how near two texts are in meaning."""

from __future__ import annotations

import threading
from collections.abc import Sequence
from functools import cache, cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from storyc.cache import Cache
from storyc.nlp.batches import packed_rows
from storyc.nlp.device import found_device, wanted_device
from storyc.nlp.hub import model_folder

MODEL = "sentence-transformers/all-MiniLM-L6-v2"
REVISION = "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
_WIDTH = 384
# All that the model has positions for. A passage of 1,800 characters about fills it.
_MOST_TOKENS = 512
_TEXTS_BETWEEN_SAVES = 256


class Similarity:
    """Encodes texts, loading the model only when one is not in the cache."""

    def __init__(self, device: str = "") -> None:
        self._cache = Cache("similarity", f"{MODEL}@{REVISION}/{_MOST_TOKENS}")
        self._device = device or wanted_device()
        self._lock = threading.Lock()

    def __reduce__(self) -> tuple[Any, ...]:
        return _resident, (self._device,)

    def vectors(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """Return one row of length 1 for each text."""
        packed = packed_rows(texts, self._run, _TEXTS_BETWEEN_SAVES, self._cache)
        return np.frombuffer(packed, dtype="<f4").reshape(-1, _WIDTH).astype(np.float32)

    def _run(self, texts: list[str]) -> dict[str, bytes]:
        with self._lock:
            rows = self._model.encode(
                texts, normalize_embeddings=True, show_progress_bar=False
            )
        return {
            text: row.astype("<f4").tobytes()
            for text, row in zip(texts, rows, strict=True)
        }

    @cached_property
    def _model(self) -> Any:
        device = found_device(self._device)
        with model_folder(MODEL, REVISION, "STORYC_SIMILARITY_DIR") as folder:
            from sentence_transformers import SentenceTransformer

            model = SentenceTransformer(folder, device=device)
        model.max_seq_length = _MOST_TOKENS
        return model


@cache
def _resident(device: str) -> Similarity:
    """A worker loads the model once, and serves each batch with it."""
    return Similarity(device)
