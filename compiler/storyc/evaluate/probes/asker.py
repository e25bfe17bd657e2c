"""A model that is asked about one character."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from storyc.llm import Chat, Prompt, Server, render
from storyc.llm.schemas import Shape, checked
from storyc.progress import Progress
from storyc.story.readers.tidy import encodable

# Room for a short reply, or for a paragraph or two from an actor.
REPLY_TOKENS = 400

Values = Mapping[str, object]
Answer = dict[str, Any]


@dataclass(frozen=True)
class Asker:
    """Fills the prompts of prompts/probes. A reply that cannot be read is None."""

    chat: Chat
    character: str
    title: str
    progress: Progress

    def at(self, step: str) -> Asker:
        """Return the same model, reporting its progress under this name."""
        return replace(self, progress=lambda _, *count: self.progress(step, *count))

    def ask(
        self,
        template: str,
        shape: Shape,
        values: Values,
        fault: Callable[[Answer], str] = lambda answer: "",
        tokens: int = REPLY_TOKENS,
    ) -> Answer | None:
        """Return a reply of this shape, in which `fault` finds nothing to say."""

        def read(value: object) -> Answer:
            answer: Answer = checked(shape, value)
            if said := fault(answer):
                raise ValueError(said)
            return answer

        prompt = self._prompt(template, shape, tokens, values)
        return self.chat.ask_each([prompt], read)[0]

    def act(self, kind: str, each: Iterable[Values]) -> list[str | None]:
        """Return the actor's answers. `kind` lets a batch be shared out by mode."""
        prompts = (self._prompt("act", None, REPLY_TOKENS, values) for values in each)
        named = (replace(prompt, kind=f"{prompt.kind}-{kind}") for prompt in prompts)
        return self.chat.ask_each(named, encodable, self.progress)

    def _prompt(
        self, template: str, shape: Shape | None, tokens: int, values: Values
    ) -> Prompt:
        about = {"character": self.character, "title": self.title}
        return render(f"probes/{template}", shape, tokens, **about, **values)


def askers(
    server: Server, judge: Server | None, character: str, title: str, progress: Progress
) -> tuple[Asker, Asker]:
    """Return a model and its judge. With no other judge, they share one budget."""
    first = Asker(Chat(server), character, title, progress)
    if judge is None or judge == server:
        return first, first
    return first, Asker(Chat(judge), character, title, progress)
