"""What requests and responses hold. These classes are also the OpenAPI page."""

from __future__ import annotations

from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, StrictBool, StrictInt

# Many times the ten lines that a checker reads, and still quick to encode.
MAX_SCENE_CHARS = 20_000
# Wider than a level of any tree that a person can read.
MAX_QUESTIONS = 1024
_MAX_QUESTION_CHARS = 2_000
_MAX_NAME_CHARS = 200
# More than happens between two turns of one character.
_MAX_ACTIONS = 256

Scene = Annotated[
    str,
    Field(
        max_length=MAX_SCENE_CHARS,
        description="One action a line, newest last. Speech is `Name: text`.",
        examples=["Tib: Were you worried, captain?"],
    ),
]
Question = Annotated[str, Field(min_length=1, max_length=_MAX_QUESTION_CHARS)]
Action = Annotated[str, Field(min_length=1, max_length=MAX_SCENE_CHARS)]
Chapter = Annotated[
    StrictInt | None, Field(ge=1, description="From 1. With none, no arc applies.")
]
# The module judges the values: it knows their kinds, and which names it has no use for.
Variables = Annotated[
    dict[str, Any] | None,
    Field(
        description="The game's numbers, booleans and strings, by name. Those left "
        "out take their defaults.",
        examples=[{}],
    ),
]
Addressee = Annotated[
    str | None,
    Field(
        min_length=1,
        max_length=_MAX_NAME_CHARS,
        description="To whom the newest line is spoken.",
        examples=["Mara"],
    ),
]


class _Request(BaseModel):
    # A misspelt field is an error, and so a later release may give any name a meaning.
    model_config = ConfigDict(extra="forbid")


class CheckRequest(_Request):
    scene: Scene
    questions: list[Question] = Field(max_length=MAX_QUESTIONS)
    chances: bool = Field(False, description="Also give each answer's probability.")


class CheckResponse(BaseModel):
    answers: list[bool | None] = Field(description="In order. null: cannot tell.")
    chances: list[float | None] | None = Field(
        description="null unless asked for, and the checker has them."
    )


class GuideRequest(_Request):
    character: str = Field(examples=["Mara"])
    scene: Scene
    facts: dict[str, StrictBool | None] | None = Field(
        None, description="Answers that the game knows, by question.", examples=[{}]
    )
    variables: Variables = None
    to: Addressee = None
    top_k: int | None = Field(None, ge=1, description="The most statements to give.")
    max_chars: int | None = Field(
        None, ge=1, description="The longest `text` to give.", examples=[1000]
    )
    deadline: float | None = Field(
        None,
        ge=0,
        allow_inf_nan=False,
        description="Seconds after which open questions are null.",
        examples=[2],
    )
    state: dict[str, Any] | str | None = Field(
        None,
        description="The last reply's `state`, or a state's name. null: the start.",
        examples=[None],
    )
    actions: list[Action] = Field(
        [],
        max_length=_MAX_ACTIONS,
        description="What has happened since `state`, oldest first.",
        examples=[[]],
    )
    probabilistic: StrictBool = Field(False, description="Keep a chance a state.")
    sample: StrictBool = Field(
        False, description="Draw the state by its chance, not the likeliest."
    )
    chapter: Chapter = None
    seed: StrictInt | None = Field(None, description="Seeds this turn's chances.")


class Asked(BaseModel):
    question: str
    answer: bool | None
    source: str
    level: int


class GuideResponse(BaseModel):
    character: str
    statements: list[str]
    text: str
    messages: list[dict[str, str]] = Field(
        description="The whole prompt for the model that plays the character."
    )
    trace: list[Asked]
    failure: str | None = Field(description="Why some questions went unanswered.")
    unmatched_facts: list[str] = Field(
        description="Facts that match no question of the module, and so did nothing."
    )
    state: dict[str, Any] | None = Field(
        description="To save, and to send next time. null: the character has none."
    )


class Character(BaseModel):
    name: str
    file: str
    states: list[str]
    chapters: int = Field(description="0 if no rule depends on the chapter.")
    variables: dict[str, Any] = Field(description="Those it reads, with defaults.")


class Problem(BaseModel):
    file: str
    message: str


class CharactersResponse(BaseModel):
    characters: list[Character]
    problems: list[Problem] = Field(description="Files that do not load as they are.")


class _Forwarded(BaseModel):
    model_config = ConfigDict(extra="allow")


class Part(_Forwarded):
    text: str | None = None


class ChatMessage(_Forwarded):
    role: str = Field(examples=["user"])
    content: str | list[Part] | None = None
    name: str | None = None


class ChatRequest(_Forwarded):
    model: str = Field(
        description="A character's name. `Mara@3` is Mara in chapter 3.",
        examples=["Mara"],
    )
    chapter: Chapter = None
    variables: Variables = None
    to: Addressee = None
    messages: list[ChatMessage] = Field(min_length=1)
    stream: StrictBool | None = None


class Error(BaseModel):
    message: str


class ErrorResponse(BaseModel):
    error: Error
