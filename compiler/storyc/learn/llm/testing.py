"""Testing statements on lines and questions on scenes, blind and in bulk."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Protocol

from storyc.learn.llm.ledger import Candidate
from storyc.learn.llm.reading import parted
from storyc.learn.llm.script import WINDOW_BYTES, CharacterScript, Window
from storyc.llm import Chat, Prompt, render
from storyc.llm.schemas import NUMBER, checked, fields, listed
from storyc.nlp.lessons import ACTIONS, SCENES, Lesson, Lessons
from storyc.nlp.scene import scene_rows
from storyc.story.excerpts import LINE_CHARACTERS

# Questions are about the last line or two. One more shows what those are about.
SCENE_LINES = 3
# In a longer list a tester's attention thins.
MOST_SCENES = 100
_STATEMENTS_SHARE = 0.45
_NUMBERS = listed(NUMBER, 1000)
_MARKS = fields(marks=listed(fields(n=NUMBER, shows=_NUMBERS, against=_NUMBERS), 1000))
_ANSWERS = fields(answers=listed(fields(n=NUMBER, yes=_NUMBERS), 1000))

Marks = dict[str, tuple[set[int], set[int]]]
"""For each statement, the places of the lines that show it, and of those against."""


class Judge(Protocol):
    """Who tests what the model proposed."""

    def marks(
        self, script: CharacterScript, window: Window, said: Sequence[Candidate]
    ) -> Marks:
        """Find the lines for and against each statement."""

    def verdicts(self, script: CharacterScript, cases: Mapping[str, set[int]]) -> Marks:
        """Judge each statement on each of its own lines."""

    def answers(
        self, scenes: Sequence[str], questions: Sequence[str]
    ) -> dict[str, set[str]]:
        """Return, for each question, the scenes whose answer is yes."""


@dataclass(frozen=True)
class ModelJudge:
    """Asks the model about many at once, and records its answers for distilling."""

    chat: Chat
    room: int = WINDOW_BYTES
    purpose: str = ""
    """Opens the kind of each request, where they are no part of learning."""

    def marks(
        self, script: CharacterScript, window: Window, said: Sequence[Candidate]
    ) -> Marks:
        """Find the lines for and against each statement."""
        is_fact = {each.text: each.is_fact for each in said}
        own = script.own(window)
        runs = list(parted(_shuffled(is_fact), self.room * _STATEMENTS_SHARE))
        prompts = [
            render(
                "test_statements",
                _MARKS,
                sum(30 if is_fact[text] else 25 + len(own) // 2 for text in run) + 50,
                name=script.name,
                narrates=script.narrates,
                script=[(script.line(at), at in script.pairs) for at in window],
                statements=[(text, is_fact[text]) for text in run],
            )
            for run in runs
        ]
        found: Marks = {}
        for run, rows in zip(runs, self._ask(prompts, runs), strict=True):
            for text, row in zip(run, rows, strict=True):
                shows, against = _places(row, window)
                allowed = set(window if is_fact[text] else own)
                found[text] = shows & allowed, against & allowed
        return found

    def verdicts(self, script: CharacterScript, cases: Mapping[str, set[int]]) -> Marks:
        """Judge each statement on each of its own lines."""
        places = {
            text: sorted(cases[text], key=script.keys.__getitem__)
            for text in _shuffled(cases)
            if cases[text]
        }
        shown = {text: [*map(script.exchange, places[text])] for text in places}
        sized = {f"{text} {shown[text]}": text for text in shown}
        runs = [[*map(sized.__getitem__, x)] for x in parted([*sized], self.room)]
        prompts = [
            render(
                "judge_lines",
                _MARKS,
                sum(25 + 3 * len(places[text]) for text in run) + 50,
                name=script.name,
                statements=[(text, shown[text]) for text in run],
            )
            for run in runs
        ]
        found = {
            text: _places(row, places[text])
            for run, rows in zip(runs, self._ask(prompts, runs), strict=True)
            for text, row in zip(run, rows, strict=True)
        }
        self._record(
            (ACTIONS, text, script.actions[at].in_scene, script.name, word)
            for text, (shows, against) in found.items()
            for at in places[text]
            for word in ["yes" if at in shows else "no" if at in against else "unknown"]
        )
        return found

    def answers(
        self, scenes: Sequence[str], questions: Sequence[str]
    ) -> dict[str, set[str]]:
        """Return, for each question, the scenes whose answer is yes."""
        shown = {scene: "\n".join(_ending(scene)) for scene in scenes if scene}
        asked = _shuffled(questions)
        runs = [
            run[start : start + MOST_SCENES]
            for run in parted(_shuffled(shown.values()) if asked else (), self.room)
            for start in range(0, len(run), MOST_SCENES)
        ]
        prompts = [
            render(
                "answer_questions",
                _ANSWERS,
                len(asked) * (15 + len(run) // 2) + 50,
                scenes=[each.split("\n") for each in run],
                questions=asked,
            )
            for run in runs
        ]
        yes: dict[str, set[str]] = {question: set() for question in asked}
        for run, rows in zip(
            runs, self._ask(prompts, [asked] * len(runs)), strict=True
        ):
            for question, row in zip(asked, rows, strict=True):
                yes[question] |= {run[n - 1] for n in row["yes"] if 1 <= n <= len(run)}
        self._record(
            (SCENES, question, text, "", "yes" if text in texts else "no")
            for question, texts in yes.items()
            for text in shown.values()
        )
        return {q: {x for x in shown if shown[x] in texts} for q, texts in yes.items()}

    def _ask(
        self, prompts: Sequence[Prompt], lists: Sequence[Sequence[str]]
    ) -> list[list[dict[str, Any]]]:
        reads = [
            partial(_numbered, prompt.schema, len(each))
            for prompt, each in zip(prompts, lists, strict=True)
        ]
        named = [replace(each, kind=self.purpose + each.kind) for each in prompts]
        return self.chat.ask_all(named, reads)

    def _record(self, rows: Iterable[tuple[str, str, str, str, str]]) -> None:
        Lessons().record(Lesson(self.chat.server.model, *row) for row in rows)


def _places(row: dict[str, Any], places: Window) -> tuple[set[int], set[int]]:
    """Return the lines that a reply's row numbers. One on both sides is against."""
    shows, against = (
        {places[n - 1] for n in row[side] if 1 <= n <= len(places)}
        for side in ("shows", "against")
    )
    return shows - against, against


def _ending(scene: str) -> list[str]:
    return [row[:LINE_CHARACTERS] for row in scene_rows(scene)[-SCENE_LINES:]]


def _shuffled(texts: Iterable[str]) -> list[str]:
    """Order texts by their content, so that their places tell nothing."""
    return sorted(set(texts), key=lambda text: hashlib.sha256(text.encode()).digest())


def _numbered(shape: Any, count: int, reply: Any) -> list[dict[str, Any]]:
    (rows,) = checked(shape, reply).values()
    by_number = {row["n"]: row for row in rows}
    if missing := [n for n in range(1, count + 1) if n not in by_number]:
        raise ValueError(f"it left out number {missing[0]} of the {count}")
    return [by_number[number] for number in range(1, count + 1)]
