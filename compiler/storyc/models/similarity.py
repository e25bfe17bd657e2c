"""Texts to vectors whose dot product says how near two texts are in meaning."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from storyc.models.cache import Cache
from storyc.models.hub import model_folder

MODEL = "sentence-transformers/all-MiniLM-L6-v2"
REVISION = "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
_WIDTH = 384
# All that the model has positions for. A passage of 1,800 characters about fills it.
_MOST_TOKENS = 512
_TEXTS_BETWEEN_SAVES = 256


class Similarity:
    """Encodes texts, loading the model only when one is not in the cache."""

    def __init__(self) -> None:
        self._cache = Cache("similarity", f"{MODEL}@{REVISION}/{_MOST_TOKENS}")

    def vectors(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """Return one row of length 1 for each text."""
        known = self._cache.get(texts)
        new = sorted(set(texts) - known.keys(), key=lambda text: (len(text), text))
        for start in range(0, len(new), _TEXTS_BETWEEN_SAVES):
            batch = new[start : start + _TEXTS_BETWEEN_SAVES]
            rows = self._model.encode(
                batch, normalize_embeddings=True, show_progress_bar=False
            )
            fresh = {
                text: row.astype("<f4").tobytes()
                for text, row in zip(batch, rows, strict=True)
            }
            self._cache.put(fresh)
            known.update(fresh)
        packed = b"".join(known[text] for text in texts)
        return np.frombuffer(packed, dtype="<f4").reshape(-1, _WIDTH).astype(np.float32)

    @cached_property
    def _model(self) -> Any:
        with model_folder(MODEL, REVISION, "STORYC_SIMILARITY_DIR") as folder:
            from sentence_transformers import SentenceTransformer

            model = SentenceTransformer(folder, device="cpu")
        model.max_seq_length = _MOST_TOKENS
        return model
