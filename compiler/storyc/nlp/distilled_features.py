"""What a distilled head sees of a case. Saved heads depend on every detail here.

So this shares no wording with the local checker, which is free to improve. To change
anything, add a folder format and keep this for the old one.
"""

from __future__ import annotations

import json
import re
import threading
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from storyc.cache import Cache
from storyc.nlp.hub import MODEL, REVISION, model_folder

BASE = f"{MODEL}@{REVISION}"
# Each case is read twice. A reading is the odds of entailment, then the first token.
READING = 1 + 768
WIDTH = 2 * READING
_LINES = 10
_MOST_TOKENS = 512
_INVERSION = re.compile(
    r"(?i:(is|are|was|were|has|have|does|do|did|will|can) )"
    r"((?:(?:the|an?) )?\S+(?: [A-Z]\S*)*) (.+)"
)

Row = NDArray[np.float32]


class Features:
    """Reads cases with the frozen NLI model, which loads at the first not cached."""

    def __init__(self) -> None:
        self._cache = Cache("features", f"{BASE}/1")
        self._lock = threading.Lock()

    def of_scene(self, scene: str, question: str, on_disk: bool) -> Row:
        """Read the scene, then its last line, which most questions are about."""
        lines = [line for line in scene.splitlines() if line.strip()][-_LINES:]
        claim = " ".join(question.split()).rstrip("?")
        if parts := _INVERSION.fullmatch(claim):
            claim = f"{parts[2]} {parts[1].lower()} {parts[3]}"
        claim = f"{claim[:1].upper()}{claim[1:]}."
        texts = ("\n".join(lines), "".join(lines[-1:]))
        readings = {text: self._read(text, claim, on_disk) for text in set(texts)}
        return np.concatenate([readings[text] for text in texts])

    def of_action(self, action: str, statement: str) -> Row:
        """Read for the statement, then against it: the model has only two classes."""
        claims = (statement, f"It is not true that {statement}")
        return np.concatenate([self._read(action, claim, True) for claim in claims])

    def _read(self, text: str, claim: str, on_disk: bool) -> Row:
        key = json.dumps([text, claim])
        if on_disk and (known := self._cache.get([key])):
            return np.frombuffer(known[key], dtype="<f4")
        with self._lock:
            tokenizer, model = self._loaded
            inputs = tokenizer(
                text,
                claim,
                truncation=True,
                max_length=_MOST_TOKENS,
                return_tensors="pt",
            )
            output = model(**inputs, output_hidden_states=True)
        entailed, other = output.logits[0].tolist()
        first_token = output.hidden_states[-1][0, 0].tolist()
        reading = np.array([entailed - other, *first_token], dtype="<f4")
        if on_disk:
            self._cache.put({key: reading.tobytes()})
        return reading

    @cached_property
    def _loaded(self) -> tuple[Any, Any]:
        with model_folder() as folder:
            from transformers import AutoModelForSequenceClassification, AutoTokenizer

            tokenizer = AutoTokenizer.from_pretrained(folder, truncation_side="left")
            model = AutoModelForSequenceClassification.from_pretrained(
                folder, dtype="float32"
            )
        return tokenizer, model.requires_grad_(False)
