"""The NLI model, for questions and statements that the lexicon does not word."""

from __future__ import annotations

from functools import cached_property
from typing import Any

from storyc.cache import Cache
from storyc.nlp.device import found_device, wanted_device
from storyc.nlp.hub import MODEL, REVISION, model_folder

# The model's own limit. A longer scene loses its oldest words.
MOST_TOKENS = 512


class Entailment:
    """Says how surely a text bears out a claim. It loads at the first not cached."""

    def __init__(self, on_disk: bool = False) -> None:
        self._cache = Cache("claims", f"{MODEL}@{REVISION}") if on_disk else None
        self._device = wanted_device()

    def chance(self, text: str, claim: str) -> float:
        """Return the model's probability that the text entails the claim."""
        if not self._cache:
            return self.run_model(text, claim)
        key = f"{text}\n{claim}"
        if known := self._cache.get([key]):
            return float(known[key])
        chance = self.run_model(text, claim)
        self._cache.put({key: repr(chance).encode()})
        return chance

    def run_model(self, text: str, claim: str) -> float:
        tokenizer, model = self._loaded
        inputs = tokenizer(
            text, claim, truncation=True, max_length=MOST_TOKENS, return_tensors="pt"
        )
        chances = model(**inputs.to(model.device)).logits.softmax(dim=-1)
        return float(chances[0, model.config.label2id["entailment"]])

    @cached_property
    def _loaded(self) -> tuple[Any, Any]:
        device = found_device(self._device)
        with model_folder() as folder:
            from transformers import AutoModelForSequenceClassification, AutoTokenizer

            tokenizer = AutoTokenizer.from_pretrained(folder, truncation_side="left")
            model = AutoModelForSequenceClassification.from_pretrained(
                folder, dtype="float32"
            )
        return tokenizer, model.requires_grad_(False).to(device)
