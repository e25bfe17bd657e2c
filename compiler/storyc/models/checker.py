"""The local checker: no key, no server, no GPU."""

from __future__ import annotations

import logging
import threading
from collections import OrderedDict
from collections.abc import Sequence

from storyc.models.claims import as_claim, as_prose
from storyc.models.conditions import Recogniser
from storyc.models.encoder import Encoder
from storyc.models.entailment import Entailment
from storyc.models.language import is_foreign
from storyc.models.lexicon import load_lexicon
from storyc.models.scene import Line, read_line, read_scene, scene_rows
from storyc.models.tagger import Tagger
from storyc.models.tags import Tagged
from storyc.progress import Progress, silent
from storyc.story.storyline import Storyline
from storyc.tree import Answer

# Between these chances of entailment the model cannot tell. Both are low because it
# misses what a scene shows far more often than it sees what is not there.
YES = 0.35
NO = 0.05
# Hundreds of scenes at once, in a few megabytes.
LINES_REMEMBERED = 4096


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
        lines = read_scene(scene)
        if not lines:
            return None
        condition = self._recogniser.recognise(
            question, [each.subject for each in lines]
        )
        with self._lock:
            if condition:
                return condition.answer(self._tagged(lines), self._lexicon)
            text = as_prose(scene_rows(scene))
            chance = self._entailment.chance(text, as_claim(question))
        return True if chance >= YES else None if chance >= NO else False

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
