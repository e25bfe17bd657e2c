"""A language model as the checker of scenes and the judge of statements."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Any

from storyc.llm import Chat, Prompt, estimate_tokens, render
from storyc.llm.schemas import NUMBER, checked, fields, listed, one_of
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
from storyc.tree import Answer

# In a longer list a judge's attention thins.
MOST_CHECKS = 25
# A number and a word in JSON, and room for a code fence.
_TOKENS_A_CHECK, _REPLY_TOKENS = 20, 24
_SCHEMA = fields(checks=listed(fields(n=NUMBER, answer=one_of(WORDS)), MOST_CHECKS))

# A lesson's kind, question or statement, scene or action, and name.
_Case = tuple[str, str, str, str]


def scene_prompt(scene: str, questions: Sequence[str]) -> Prompt:
    """Return the request that asks some questions of one scene."""
    values = {"lines": scene_rows(scene), "questions": questions}
    return render("scene_check", _SCHEMA, _tokens(questions), **values)


def action_prompt(name: str, actions: Sequence[str], statement: str) -> Prompt:
    """Return the request that asks whether each action bears out one statement."""
    values = {"name": name, "actions": actions, "statement": statement}
    return render("statement_check", _SCHEMA, _tokens(actions), **values)


class Teacher:
    """Asks the model a list of checks a request, and records each for distilling."""

    def __init__(self, chat: Chat) -> None:
        self._chat = chat
        self._lessons = Lessons()

    def scenes(self, cases: Sequence[tuple[str, str]]) -> list[Answer]:
        """Answer each (scene, question)."""
        keys = [(SCENES, asked, "\n".join(scene_rows(s)), "") for s, asked in cases]
        return [ANSWERS[word] for word in self._ask(keys)]

    def actions(self, cases: Sequence[tuple[str, str, str]]) -> list[Verdict]:
        """Judge each (name, action, statement)."""
        keys = [(ACTIONS, asked, action, name) for name, action, asked in cases]
        return [VERDICTS[word] for word in self._ask(keys)]

    def _ask(self, cases: Sequence[_Case]) -> list[str]:
        alike: dict[tuple[str, str], list[_Case]] = {}
        for case in dict.fromkeys(cases):
            kind, asked, text, name = case
            alike.setdefault((name, text if kind == SCENES else asked), []).append(case)
        runs = [
            run
            for each in alike.values()
            for start in range(0, len(each), MOST_CHECKS)
            for run in self._fitting(each[start : start + MOST_CHECKS])
        ]
        words: dict[_Case, str] = {}

        def read(run: Sequence[_Case], reply: Any) -> None:
            words.update(zip(run, _words(len(run), reply), strict=True))

        try:
            self._chat.ask_all(map(_prompt, runs), [partial(read, x) for x in runs])
        finally:
            # What a stopped run has paid for can still be distilled.
            model = self._chat.server.model
            self._lessons.record(Lesson(model, *c, word) for c, word in words.items())
        return [words[case] for case in cases]

    def _fitting(self, run: list[_Case]) -> list[list[_Case]]:
        """Halve a list of checks until each part fits the model's context."""
        prompt, context = _prompt(run), self._chat.server.context
        half = len(run) // 2
        if half and context and estimate_tokens(prompt) + prompt.max_tokens > context:
            return self._fitting(run[:half]) + self._fitting(run[half:])
        return [run]


def _prompt(run: Sequence[_Case]) -> Prompt:
    kinds, asked, texts, names = zip(*run, strict=True)
    if kinds[0] == SCENES:
        return scene_prompt(texts[0], asked)
    return action_prompt(names[0], texts, asked[0])


def _tokens(checks: Sequence[str]) -> int:
    return _REPLY_TOKENS + _TOKENS_A_CHECK * len(checks)


def _words(count: int, reply: Any) -> list[str]:
    given = {row["n"]: row["answer"] for row in checked(_SCHEMA, reply)["checks"]}
    if missing := [n for n in range(1, count + 1) if n not in given]:
        raise ValueError(f"it left out number {missing[0]} of the {count}")
    return [given[n] for n in range(1, count + 1)]
