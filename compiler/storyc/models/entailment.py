"""The NLI model, for questions that the lexicon does not word."""

from __future__ import annotations

from functools import cached_property
from typing import Any

from storyc.models.hub import model_folder

# The model's own limit. A longer scene loses its oldest words.
MOST_TOKENS = 512


class Entailment:
    """Says how surely a text bears out a claim. It loads on first use."""

    def chance(self, text: str, claim: str) -> float:
        """Return the model's probability that the text entails the claim."""
        tokenizer, model = self._loaded
        inputs = tokenizer(
            text, claim, truncation=True, max_length=MOST_TOKENS, return_tensors="pt"
        )
        chances = model(**inputs).logits.softmax(dim=-1)
        return float(chances[0, model.config.label2id["entailment"]])

    @cached_property
    def _loaded(self) -> tuple[Any, Any]:
        with model_folder() as folder:
            from transformers import AutoModelForSequenceClassification, AutoTokenizer

            from storyc.models.speedups import speed_up

            tokenizer = AutoTokenizer.from_pretrained(folder, truncation_side="left")
            model = AutoModelForSequenceClassification.from_pretrained(
                folder, dtype="float32"
            )
        speed_up(model.requires_grad_(False))
        return tokenizer, model
