"""The play test: a model plays each item under each method, and a judge compares."""

from __future__ import annotations

import random
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from storyc.evaluate.items import PlayItem, Test
from storyc.evaluate.results import PlayedItem
from storyc.llm import Chat, Prompt, render
from storyc.llm.schemas import NUMBER, checked, fields, listed, one_of
from storyc.nlp import roleplay
from storyc.progress import Progress
from storyc.story.storyline import Action, Pair
from storyc_runtime.prompt import Brief

PLAYED = "played"
"""Mid-scene logic, which is the papers' score."""
PLAY = "play"
"""The mean of logic and voice, over mid-scene and cold open."""
_LOGIC = {"same": 100.0, "other": 50.0, "opposed": 0.0}
_TOKENS_A_MARK = 40
# A real line, and a right, an unrelated and an opposite attempt at it.
_TRIAL = PlayItem(
    Test.MID_SCENE,
    "Ilse",
    Pair((Action("Bram: Open the gate."),), Action("No. It stays shut."), 0),
    (),
)
_TRIAL_ATTEMPTS = ["I will not open it.", "What is for supper?", "Of course, at once."]

Mark = dict[str, Any]


@dataclass(frozen=True)
class PlayTest:
    """Who plays, who judges, and how many tries Best@K allows."""

    actor: Chat
    judge: Chat
    disguise: Callable[[str], str]
    best_of: int = 1

    def play(
        self,
        briefs: Mapping[PlayItem, Mapping[str, Brief]],
        progress: Progress,
        warn: Callable[[str], None],
    ) -> list[PlayedItem]:
        """Return each item's attempts and scores. An unreadable reply has neither."""
        prompts = {
            (item, method, draw): self._playing(item, method, brief, draw)
            for item, methods in briefs.items()
            for method, brief in methods.items()
            # The first try is the model's likeliest, and the others are sampled.
            for draw in range(self.best_of if item.test is Test.MID_SCENE else 1)
        }
        replies = roleplay.act(self.actor, list(prompts.values()), progress)
        tries: dict[PlayItem, dict[tuple[str, int], str]] = {
            item: {} for item in briefs
        }
        for (item, method, draw), reply in zip(prompts, replies, strict=True):
            if text := _words(reply or "", self.disguise(item.name)):
                tries[item][method, draw] = text

        shown = {_TRIAL: _TRIAL_ATTEMPTS}
        for item, made in tries.items():
            texts = sorted(set(made.values()))
            shown[item] = random.Random(item.pair.scene_text).sample(texts, len(texts))
        marks = self._marks({k: v for k, v in shown.items() if v}, progress)
        logic = [_LOGIC[mark["logic"]] for mark in marks[_TRIAL].values()]
        if not logic or logic[0] <= max(logic[1:]):
            warn(
                f"Warning: {self.judge.server.model} is no judge, so its scores mean "
                "little: it did not put a right line above an unrelated and an "
                "opposite one. Name an abler model."
            )
        return [self._played(x, tries[x], marks.get(x, {})) for x in briefs]

    def _playing(self, item: PlayItem, method: str, brief: Brief, draw: int) -> Prompt:
        messages = [
            {"content": self.disguise(each["content"])}
            for each in brief.messages(item.pair.scene_text)
        ]
        # So that whoever shares the requests out can give a player one kind only.
        kind = "-".join(["play", item.test, *method.replace("'", "").split()])
        return replace(roleplay.playing_prompt(messages, kind), draw=draw)

    def _marks(
        self, shown: Mapping[PlayItem, Sequence[str]], progress: Progress
    ) -> dict[PlayItem, dict[str, Mark]]:
        prompts = [self._judging(item, texts) for item, texts in shown.items()]
        readers = [
            partial(_read_marks, prompt.schema, len(texts))
            for prompt, texts in zip(prompts, shown.values(), strict=True)
        ]
        replies = self.judge.ask_each(prompts, readers, progress)
        return {
            item: dict(zip(shown[item], marks or (), strict=False))
            for item, marks in zip(shown, replies, strict=True)
        }

    def _judging(self, item: PlayItem, attempts: Sequence[str]) -> Prompt:
        template, mark = "judge_canon", {"verdict": one_of(["true", "vague", "false"])}
        if item.test is not Test.CANON:
            template = "judge_play"
            mark = {"logic": one_of(_LOGIC), "voice": NUMBER}
        marks = listed(fields(attempt=NUMBER, **mark), len(attempts))
        return render(
            template,
            fields(marks=marks),
            _TOKENS_A_MARK * (len(attempts) + 1),
            name=self.disguise(item.name),
            scene=[self.disguise(each.in_scene) for each in item.pair.scene],
            real=self.disguise(item.pair.action.text),
            samples=list(map(self.disguise, item.samples)),
            attempts=attempts,
        )

    def _played(
        self,
        item: PlayItem,
        made: Mapping[tuple[str, int], str],
        marks: Mapping[str, Mark],
    ) -> PlayedItem:
        scores: dict[str, dict[str, float]] = {}
        best = f"best of {self.best_of}"
        for (method, draw), text in made.items():
            if text in marks:
                found, own = _scores(item.test, marks[text]), scores.get(method, {})
                scores[method] = own if draw else found
                if self.best_of > 1 and PLAYED in found:
                    scores[method][best] = max(own.get(best, 0), found[PLAYED])
        return PlayedItem(
            item.test,
            item.name,
            self.disguise(item.pair.scene_text),
            self.disguise(item.pair.action.text),
            {method: text for (method, draw), text in made.items() if not draw},
            scores,
        )


def _words(reply: str, name: str) -> str:
    """Return an attempt without its cue and quotation marks, which could mark it."""
    text = reply.removeprefix(f"{name}:").strip()
    wrapped = len(text) > 1 and text[0] in '"“' and text[-1] in '"”'
    return text[1:-1] if wrapped else text


def _read_marks(shape: Any, count: int, reply: Any) -> list[Mark]:
    marks = sorted(checked(shape, reply)["marks"], key=lambda mark: mark["attempt"])
    if [mark["attempt"] for mark in marks] != list(range(1, count + 1)):
        raise ValueError(f"it must mark each of attempts 1 to {count} once")
    if not all(1 <= mark.get("voice", 1) <= 5 for mark in marks):
        raise ValueError('"voice" must be from 1 to 5')
    return marks


def _scores(test: Test, mark: Mark) -> dict[str, float]:
    if test is Test.CANON:
        return {f"canon {x}": 100.0 * (mark["verdict"] == x) for x in ("true", "false")}
    logic, voice = _LOGIC[mark["logic"]], (mark["voice"] - 1) * 25.0
    return {
        PLAYED if test is Test.MID_SCENE else f"{test} logic": logic,
        f"{test} voice": voice,
        PLAY: (logic + voice) / 2,
    }
