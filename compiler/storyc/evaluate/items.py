"""What the play test asks a character: scenes to go on with, and questions."""

from __future__ import annotations

import random
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import partial
from itertools import takewhile, zip_longest
from typing import Any

from storyc.evaluate.splits import Split
from storyc.learn.recall import is_thought
from storyc.llm import Chat, render
from storyc.llm.schemas import NUMBER, checked, fields, listed, words
from storyc.story.excerpts import excerpt_for
from storyc.story.storyline import Action, Pair, Storyline

# "Yes." shows neither logic nor voice.
FEWEST_WORDS = 4
COLD_LINES = 3
SAMPLE_LINES = 6
QUESTIONS = 10
FALSE_PREMISES = 0.2
# About 25,000 tokens.
_SCRIPT_CHARACTERS = 100_000
_TOKENS_A_QUESTION = 120


class Test(StrEnum):
    """The measures of `storyc eval`. All but the first need a model."""

    KEYLESS = "keyless"
    MID_SCENE = "mid-scene"
    COLD_OPEN = "cold-open"
    CANON = "canon"


@dataclass(frozen=True)
class PlayItem:
    """A scene, with the real line or the script's answer as its action."""

    test: Test
    name: str
    pair: Pair
    samples: tuple[str, ...]
    """For the judge: other lines of the character's, or those that give the answer."""


def scene_items(
    test: Test, splits: Sequence[Split], sample: int | None, seed: int
) -> list[PlayItem]:
    """Return unseen scenes that share no line, dealt to the characters in turn."""
    rng = random.Random(f"{seed} {test}")
    queues = [
        [(split, pair) for pair in rng.sample(split.unseen, len(split.unseen))]
        for split in splits
    ]
    items: list[PlayItem] = []
    taken: set[int] = set()
    for split, pair in (each for turn in zip_longest(*queues) for each in turn if each):
        if test is Test.COLD_OPEN:
            pair = replace(pair, scene=_opening(pair, split.name))
        lines = set(map(id, (*pair.scene, pair.action)))
        full = sample and sum(item.name == split.name for item in items) >= sample
        if pair.scene and _is_telling(pair) and not full and taken.isdisjoint(lines):
            taken |= lines
            others = [
                each.action.text
                for each in split.unseen
                if id(each.action) not in lines and _is_telling(each)
            ]
            samples = rng.sample(others, min(SAMPLE_LINES, len(others)))
            items.append(PlayItem(test, split.name, pair, tuple(samples)))
    return items


def canon_items(
    chat: Chat, story: Storyline, split: Split, sample: int | None
) -> list[PlayItem]:
    """Have a model write questions that the first part of the script settles."""
    count, last = sample or QUESTIONS, split.learning[-1].index
    room = (chat.server.context or _SCRIPT_CHARACTERS) * 2
    script = excerpt_for(story, split.name, last + 1, min(room, _SCRIPT_CHARACTERS))
    cited = listed(NUMBER, SAMPLE_LINES)
    question = fields(line=words(300), answer=words(400), lines=cited)
    shape = fields(questions=listed(question, count))
    prompt = render(
        "write_canon",
        shape,
        count * _TOKENS_A_QUESTION,
        name=split.name,
        script=script,
        count=count,
        false=round(count * FALSE_PREMISES),
    )
    reply: Any = chat.ask_each([prompt], partial(checked, shape))[0] or {}
    real, items = dict(script), []
    for each in reply.get("questions", ()):
        if lines := tuple(real[at] for at in each["lines"] if at in real):
            scene = (Action(each["line"], ("Player",), spoken=True),)
            answer = replace(story.actions[last], text=each["answer"])
            items.append(
                PlayItem(Test.CANON, split.name, Pair(scene, answer, last), lines)
            )
    return items


def _is_telling(pair: Pair) -> bool:
    text = pair.action.text
    worded = len(text.split()) >= FEWEST_WORDS or (
        not text.isascii() and len(text) >= 3 * FEWEST_WORDS
    )
    return worded and not is_thought(pair.action)


def _opening(pair: Pair, name: str) -> tuple[Action, ...]:
    """Return the last lines by others, if the character is answering one of them."""
    newest = reversed(pair.scene[-COLD_LINES:])
    lines = list(takewhile(lambda action: name not in action.performers, newest))
    return tuple(reversed(lines)) if any(each.performers for each in lines) else ()
