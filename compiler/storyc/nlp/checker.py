"""The local checker: no key, no server, no GPU."""

from __future__ import annotations

import logging
import threading
from collections import OrderedDict
from collections.abc import Callable, Sequence
from typing import TypeVar

from storyc.nlp.claims import as_claim, as_prose
from storyc.nlp.conditions import Condition, Form, Recogniser
from storyc.nlp.encoder import Encoder
from storyc.nlp.entailment import Entailment
from storyc.nlp.language import is_foreign
from storyc.nlp.lexicon import Lexicon, load_lexicon
from storyc.nlp.scene import Line, read_line, scene_rows
from storyc.nlp.tagger import Tagger
from storyc.nlp.tags import Tagged
from storyc.progress import Progress, silent
from storyc.story.storyline import Storyline
from storyc.tree import Answer
from storyc_runtime.checkers import AS_CHANCE

# Between these chances of entailment the model cannot tell. Both are low because it
# misses what a scene shows far more often than it sees what is not there.
YES = 0.35
NO = 0.05
# Hundreds of scenes at once, in a few megabytes.
LINES_REMEMBERED = 4096
# Longer than any speech. The rest of a pasted file would only cost time and memory.
LONGEST_LINE = 10_000

_T = TypeVar("_T")


class LocalChecker:
    """Answers the lexicon's questions by the tagger, and any other by an NLI model."""

    def __init__(self, encoder: str = "") -> None:
        self._lexicon = load_lexicon()
        self._recogniser = Recogniser(self._lexicon)
        # What players say is not written to disk.
        self._tagger = Tagger(self._lexicon, Encoder(encoder, on_disk=False))
        self._expects_english = self._tagger.encoder.name == "english"
        self._entailment = Entailment()
        self._tags: OrderedDict[Line, Tagged] = OrderedDict()
        self._room = LINES_REMEMBERED
        self._lock = threading.Lock()

    @classmethod
    def for_story(
        cls, story: Storyline, progress: Progress = silent, encoder: str = ""
    ) -> LocalChecker:
        """Return a checker for a story's scenes, which keeps its results on disk."""
        checker = cls(encoder)
        checker._entailment = Entailment(on_disk=True)
        lines = (read_line(action.in_scene) for action in story.actions)
        checker._tags.update(
            Tagger(checker._lexicon, Encoder(encoder), progress).tag(lines)
        )
        checker._room += len(checker._tags)
        return checker

    def __call__(self, scene: str, question: str) -> Answer:
        return self.batch(scene, [question])[0]

    def batch(self, scene: str, questions: Sequence[str]) -> list[Answer]:
        """Return an answer for each question."""
        return self._ask(scene, questions, Condition.answer, _verdict, None)

    def chances(self, scene: str, questions: Sequence[str]) -> list[float]:
        """Return the models' own chance of yes for each question, uncalibrated."""
        return self._ask(scene, questions, _chance, float, AS_CHANCE[None])

    def _ask(
        self,
        scene: str,
        questions: Sequence[str],
        from_tags: Callable[[Condition, Sequence[Tagged], Lexicon], _T],
        from_entailment: Callable[[float], _T],
        for_no_scene: _T,
    ) -> list[_T]:
        rows = [row[:LONGEST_LINE] for row in scene_rows(scene)]
        if not rows:
            return [for_no_scene] * len(questions)
        lines = list(map(read_line, rows))
        subjects = [line.subject for line in lines]
        results = []
        for question in questions:
            condition = self._recogniser.recognise(question, subjects)
            with self._lock:
                if condition:
                    # Who acted, or was named, can be told without loading the model.
                    plain = [Tagged(line, {}) for line in lines]
                    tags = self._tagged(lines) if condition.entry else plain
                    result = from_tags(condition, tags, self._lexicon)
                else:
                    # Also reading the last or the nearest lines alone gains nothing.
                    chance = self._entailment.chance(as_prose(rows), as_claim(question))
                    result = from_entailment(chance)
            results.append(result)
        return results

    def _tagged(self, lines: Sequence[Line]) -> list[Tagged]:
        if new := [line for line in lines if line not in self._tags]:
            self._tags.update(self._tagger.tag(new))
            if self._expects_english and is_foreign(line.text for line in lines):
                self._expects_english = False
                logging.getLogger("storyc").warning(
                    "This scene does not look English. For modules compiled with "
                    "--encoder multilingual, set STORYC_ENCODER=multilingual."
                )
        for line in lines:
            self._tags.move_to_end(line)
        while len(self._tags) > self._room:
            self._tags.popitem(last=False)
        return [self._tags[line] for line in lines]


def _verdict(entailment: float) -> Answer:
    return True if entailment >= YES else None if entailment >= NO else False


def _chance(condition: Condition, scene: Sequence[Tagged], lexicon: Lexicon) -> float:
    """Return the move's best chance in a line where it would make the answer yes."""
    if not condition.entry or condition.kind is Form.SITUATION:
        return AS_CHANCE[condition.answer(scene, lexicon)]
    move = condition.entry

    def counts(row: int) -> Answer:
        only = [Tagged(t.line, {move: float(i == row)}) for i, t in enumerate(scene)]
        return condition.answer(only, lexicon)

    chances = (each.chances[move] for row, each in enumerate(scene) if counts(row))
    # Rounding can take a sum of chances past 1.
    return min(1.0, max(chances, default=0.0))
