"""Find the story text that a provider's filter refuses, so that a run can go on."""

from __future__ import annotations

import logging
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from storyc.errors import StorycError
from storyc.llm.prompts import Prompt, render
from storyc.story.storyline import SCENE_LENGTH

REFUSED = object()
"""Stands for the answer to a prompt that the filter would not let through."""

# Story text enters a prompt only as a JSON string.
_LITERAL = re.compile(r'"(?:[^"\\\n]|\\.)*"')
_LEFT_OUT = '"(left out)"'
# Eight parts at a time find one line of a thousand in four rounds.
_PARTS = 8
_SHORT = 24
_PROBE_TOKENS = 16


class ContentFilter:
    """What one provider has been seen to refuse. `refuses` sends prompts to see."""

    def __init__(self, refuses: Callable[[Sequence[Prompt]], list[bool]]) -> None:
        self._refuses = refuses
        self._refused: set[str] = set()

    def cleaned(self, prompt: Prompt) -> Prompt:
        """Return the prompt less the refused text. Numbered lines keep their places."""

        def kept(literal: re.Match[str]) -> str:
            return _LEFT_OUT if literal[0] in self._refused else literal[0]

        system, user = (_LITERAL.sub(kept, x) for x in (prompt.system, prompt.user))
        return replace(prompt, system=system, user=user)

    def search(self, prompts: Iterable[Prompt], model: str) -> None:
        """Split the text of refused prompts until its refused lines are found."""
        texts = (f"{prompt.system}\n{prompt.user}" for prompt in prompts)
        found = (x for text in texts for x in _LITERAL.findall(text))
        spans = [[x for x in dict.fromkeys(found) if x != _LEFT_OUT]]
        if not spans[0]:
            return
        if self._refuses([_probe([])])[0]:
            raise StorycError(
                f"{model}: the provider's content filter refuses even a request with "
                "no story in it. Relax the filter, or name another model."
            )
        while spans:
            split = [_parts(span) for span in spans]
            verdicts = iter(self._refuses([_probe(x) for xs in split for x in xs]))
            refused = [[part for part in parts if next(verdicts)] for parts in split]
            for span, parts in zip(spans, refused, strict=True):
                if not parts and len(span) <= _SHORT:
                    self._leave_out([x for x in span if " " in x], model)
                self._leave_out([part[0] for part in parts if len(part) == 1], model)
            spans = [part for parts in refused for part in parts if len(part) > 1]

    def _leave_out(self, literals: Iterable[str], model: str) -> None:
        for literal in literals:
            if literal not in self._refused:
                self._refused.add(literal)
                logging.getLogger("storyc").warning(
                    "%s: the provider's content filter refuses this text, so the model "
                    "is asked without it: %.160s",
                    model,
                    literal,
                )


def _parts(span: list[str]) -> list[list[str]]:
    size = -(-len(span) // _PARTS)
    # A scene may be refused though none of its lines is, so long parts overlap by one.
    overlap = SCENE_LENGTH if len(span) > _SHORT else 0
    return [span[at : at + size + overlap] for at in range(0, len(span), size)]


def _probe(literals: Sequence[str]) -> Prompt:
    return render("filter_probe", None, _PROBE_TOKENS, literals=literals)
