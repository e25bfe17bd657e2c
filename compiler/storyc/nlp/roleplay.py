"""Having a model play a character's next action."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from storyc.llm import Chat, Prompt
from storyc.progress import Progress, silent
from storyc.story.readers.tidy import one_line

# A few sentences: a turn in a conversation, not a monologue.
_ACTION_TOKENS = 120


def playing_prompt(messages: Sequence[Mapping[str, str]], kind: str = "play") -> Prompt:
    """Return the runtime's prompt as a request."""
    system, user = (each["content"] for each in messages)
    return Prompt(system, user, None, _ACTION_TOKENS, kind=kind)


def act(
    chat: Chat, prompts: Sequence[Prompt], progress: Progress = silent
) -> list[str | None]:
    """Return the action for each acting prompt, or None where the model gave none."""
    return chat.ask_each(prompts, _action, progress)


def _action(reply: str) -> str:
    if action := one_line(reply):
        return action
    raise ValueError("it was empty")
