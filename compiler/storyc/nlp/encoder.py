"""Lines to vectors: one pass through the model for each line, ever."""

from __future__ import annotations

import threading
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from storyc.cache import Cache
from storyc.nlp.batches import packed_rows
from storyc.nlp.device import found_device, wanted_device
from storyc.nlp.hub import MODEL, REVISION, model_folder
from storyc.progress import Progress, silent
from storyc.project import encoder_in_use

# A speech shows its move early, and the cost grows with its length.
MOST_TOKENS = 96
# The first tokens of narration are its verb phrase, and are pooled apart.
OPENING_TOKENS = 3
_BATCH = 32
LINES_BETWEEN_SAVES = 128

Vectors = NDArray[np.float16]


@dataclass(frozen=True)
class Pretrained:
    """A model, and how much of it is used."""

    name: str
    revision: str
    layers: int
    width: int


_MODELS = {
    # Of its twelve layers, the ninth says most about what a line does.
    "english": Pretrained(MODEL, REVISION, 9, 768),
    # Its last layer puts a line and its translation in one place, so that a tagger
    # fitted on English examples carries over.
    "multilingual": Pretrained(
        "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
        "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
        12,
        384,
    ),
}


class Encoder:
    """Encodes lines, loading the model only when one is not in the cache."""

    def __init__(self, name: str = "", on_disk: bool = True, device: str = "") -> None:
        self.name = encoder_in_use(name)
        self._pretrained = model = _MODELS[self.name]
        self.scope = (
            f"{model.name}@{model.revision}/{model.layers}"
            f"/{MOST_TOKENS}/{OPENING_TOKENS}"
        )
        """All that a line's vector depends on, but for the line."""
        self._cache = Cache("lines", self.scope) if on_disk else None
        self._device = device or wanted_device()
        self._lock = threading.Lock()

    def __reduce__(self) -> tuple[Any, ...]:
        return _resident, (self.name, self._device)

    def encode(self, texts: Sequence[str], progress: Progress = silent) -> Vectors:
        """Return one row for each text: its mean vector, then its opening's."""
        packed = packed_rows(
            texts, self._run, LINES_BETWEEN_SAVES, self._cache, progress
        )
        return np.frombuffer(packed, dtype="<f2").reshape(
            -1, 2 * self._pretrained.width
        )

    def _run(self, texts: list[str]) -> dict[str, bytes]:
        with self._lock:
            lines = self._model.encode(
                texts,
                batch_size=_BATCH,
                output_value="token_embeddings",
                show_progress_bar=False,
            )
        return {
            text: np.r_[tokens.mean(0), tokens[1 : 1 + OPENING_TOKENS].mean(0)]
            .astype("<f2")
            .tobytes()
            for text, tokens in zip(
                texts, (line.cpu().numpy() for line in lines), strict=True
            )
        }

    @cached_property
    def _model(self) -> Any:
        device = found_device(self._device)
        with model_folder(self._pretrained.name, self._pretrained.revision) as folder:
            from sentence_transformers import SentenceTransformer

            model = SentenceTransformer(
                folder,
                device=device,
                # bfloat16 changes a few tags, and only on some CPUs, so a team would
                # disagree about a module. ONNX is slower, and 8 bits lose many tags.
                model_kwargs={"dtype": "float32"},
                config_kwargs={"num_hidden_layers": self._pretrained.layers},
            )
        model.max_seq_length = MOST_TOKENS
        return model


@cache
def _resident(name: str, device: str) -> Encoder:
    """A worker loads the model once, and serves each batch with it."""
    return Encoder(name, False, device)
