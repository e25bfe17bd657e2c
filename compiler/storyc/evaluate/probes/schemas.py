"""The replies that probing asks for, and the asking."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError
from pydantic.json_schema import GenerateJsonSchema

from storyc.llm import Chat, Prompt, Server, render
from storyc.progress import Progress
from storyc.story.readers.tidy import encodable, one_line

# Room for the longest reply below, and for a paragraph or two from an actor.
_REPLY_TOKENS = 400

_tidied = BeforeValidator(lambda text: one_line(text) if type(text) is str else text)
Remark = Annotated[str, Field(max_length=300), _tidied]
Sentence = Annotated[str, Field(min_length=1, max_length=300), _tidied]
# A weak model may give a field's name for its content.
Paragraph = Annotated[str, Field(min_length=20, max_length=800), _tidied]
Score = Annotated[int, Field(ge=1, le=100)]


class _Untitled(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: object) -> bool:
        return False


class ProbeReply(BaseModel):
    model_config = ConfigDict(frozen=True, strict=True)


class Plan(ProbeReply):
    decision: Sentence
    timeless_axis: Sentence
    life_stages: Annotated[list[Sentence], Field(min_length=1)]


class Scenario(ProbeReply):
    # A title is part of the request, by which replies are cached.
    model_config = ConfigDict(title="Situation")

    scenario: Paragraph
    question: Sentence


class Response(ProbeReply):
    thought: Sentence
    action: Sentence
    speech: Remark = ""


class YesOrNo(ProbeReply):
    model_config = ConfigDict(title="Verdict")

    reason: Remark
    answer: bool


class Guess(ProbeReply):
    phase: int


class Summary(ProbeReply):
    summary: Paragraph


class Fidelity(ProbeReply):
    apf: Score
    rpf: Score
    rae: Score


class Trajectory(ProbeReply):
    alignment: Score
    direction: Score
    pacing: Score


R = TypeVar("R", bound=ProbeReply)
Values = Mapping[str, object]


@dataclass(frozen=True)
class Asker:
    """A model, asked about one character. A reply that cannot be read is None."""

    chat: Chat
    character: str
    title: str
    progress: Progress

    def at(self, step: str) -> Asker:
        """Return the same model, reporting its progress under this name."""
        return replace(self, progress=lambda _, *count: self.progress(step, *count))

    def ask(
        self, template: str, reply: type[R], each: Iterable[Values]
    ) -> list[R | None]:
        """Fill prompts/probes/TEMPLATE once for each set of values."""

        def read(value: Any) -> R:
            try:
                return reply.model_validate(value)
            except ValidationError as error:
                fault = error.errors()[0]
                field = ".".join(map(str, fault["loc"]))
                raise ValueError(f"{field}: {fault['msg']}") from None

        schema = reply.model_json_schema(schema_generator=_Untitled)
        prompts = self._prompts(template, schema, each)
        return self.chat.ask_each(prompts, read, self.progress)

    def say(self, template: str, each: Iterable[Values]) -> list[str | None]:
        """As `ask`, with no format imposed on the reply."""
        prompts = self._prompts(template, None, each)
        return self.chat.ask_each(prompts, encodable, self.progress)

    def _prompts(
        self, template: str, schema: dict[str, Any] | None, each: Iterable[Values]
    ) -> list[Prompt]:
        about = {"character": self.character, "title": self.title}
        return [
            render(f"probes/{template}", schema, _REPLY_TOKENS, **about, **values)
            for values in each
        ]


def askers(
    server: Server, judge: Server | None, character: str, title: str, progress: Progress
) -> tuple[Asker, Asker]:
    """Return a model and its judge. With no other judge, they share one budget."""
    first = Asker(Chat(server), character, title, progress)
    if judge is None or judge == server:
        return first, first
    return first, Asker(Chat(judge), character, title, progress)
