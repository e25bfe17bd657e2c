"""A language model as the checker of scenes and the judge of statements."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from storyc.errors import StorycError
from storyc.llm import Chat, Prompt, render
from storyc.nlp.lessons import (
    ACTIONS,
    ANSWERS,
    SCENES,
    VERDICTS,
    WORDS,
    Lesson,
    Lessons,
)
from storyc.nlp.scene import scene_rows
from storyc.nlp.statements import Verdict
from storyc.progress import Progress, silent
from storyc.tree import Answer

# One word of JSON, with room for a code fence.
_REPLY_TOKENS = 24
_SCHEMA = {
    "type": "object",
    "properties": {"answer": {"type": "string", "enum": list(WORDS)}},
    "required": ["answer"],
    "additionalProperties": False,
}


def scene_prompt(scene: str, question: str) -> Prompt:
    """Return the request that asks a question of a scene."""
    lines = scene_rows(scene)
    return render("scene_check", _SCHEMA, _REPLY_TOKENS, lines=lines, question=question)


def action_prompt(name: str, action: str, statement: str) -> Prompt:
    """Return the request that asks whether an action bears out a statement."""
    values = {"name": name, "action": action, "statement": statement}
    return render("statement_check", _SCHEMA, _REPLY_TOKENS, **values)


class Teacher:
    """Asks the model one request a case, and records each answer for distilling."""

    def __init__(self, chat: Chat) -> None:
        self._chat = chat
        self._lessons = Lessons()

    def scenes(
        self, cases: Sequence[tuple[str, str]], progress: Progress = silent
    ) -> list[Answer]:
        """Answer each (scene, question)."""
        prompts = [scene_prompt(*case) for case in cases]
        keys = [(SCENES, asked, "\n".join(scene_rows(s)), "") for s, asked in cases]
        return [ANSWERS[word] for word in self._ask(prompts, keys, progress)]

    def actions(
        self, cases: Sequence[tuple[str, str, str]], progress: Progress = silent
    ) -> list[Verdict]:
        """Judge each (name, action, statement)."""
        prompts = [action_prompt(*case) for case in cases]
        keys = [(ACTIONS, asked, action, name) for name, action, asked in cases]
        return [VERDICTS[word] for word in self._ask(prompts, keys, progress)]

    def _ask(
        self,
        prompts: Sequence[Prompt],
        keys: Sequence[tuple[str, str, str, str]],
        progress: Progress,
    ) -> list[str]:
        chat, model = self._chat, self._chat.server.model
        try:
            words = chat.ask_all(prompts, _read, progress)
        except (StorycError, KeyboardInterrupt):
            # What a stopped run has paid for can still be distilled.
            self._lessons.record(
                Lesson(model, *key, chat.ask(prompt, _read))
                for key, prompt in zip(keys, prompts, strict=True)
                if chat.is_cached(prompt)
            )
            raise
        self._lessons.record(
            Lesson(model, *key, word) for key, word in zip(keys, words, strict=True)
        )
        return words


def _read(reply: Any) -> str:
    answer = reply.get("answer") if isinstance(reply, dict) else None
    word = answer.strip().lower() if isinstance(answer, str) else None
    if word is None or word not in WORDS:
        raise ValueError('"answer" must be "yes", "no" or "unknown"')
    return word
