"""A character's scenes in the story, and how each answers the module's guards."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePath

from storyc.errors import StorycError
from storyc.guards import Answer, Certain
from storyc.progress import Progress
from storyc.review.timeline import Moment, moments_of
from storyc.story import Pair, Storyline
from storyc.tree import Character, Path, SourceLine, reach
from storyc_runtime import CheckerError, NoCheckerError, check_scene

LETTERS: dict[Answer, str] = {True: "y", False: "n", None: "u"}
NOT_ASKED = "-"


@dataclass(frozen=True)
class Scenes:
    """One replay. It is empty where there is no story."""

    pairs: tuple[Pair, ...] = ()
    answers: tuple[dict[str, Answer], ...] = ()
    """For each scene, the answer to each guard that it reaches, by the guard's text."""
    moments: tuple[Moment, ...] = ()
    texts: frozenset[str] = frozenset()
    """Every line of the story, since anyone's may be evidence for a fact."""

    @property
    def states(self) -> list[str]:
        """The state in each scene."""
        return [moment.state for moment in self.moments]

    def spells(self, states: Iterable[str]) -> str:
        """Return each scene's state, as its place among these."""
        places = {state: str(place) for place, state in enumerate(states)}
        return " ".join(places[state] for state in self.states)

    def letters(self, path: Path, guard: str) -> str:
        """Return a letter a scene: the answer to the guard at the end of this path."""
        steps = {(above.text, answer) for above, answer in path}
        return "".join(
            (
                LETTERS[given[guard]]
                if guard in given and steps <= given.items()
                else NOT_ASKED
            )
            for given in self.answers
        )

    def find(self, line: SourceLine) -> int | None:
        """Return the scene that ends in this line, which may have moved since."""
        return min(
            self._by_text.get(line.text, ()),
            key=lambda scene: (
                self.pairs[scene].action.chapter != line.chapter,
                abs(self.pairs[scene].action.line - line.line),
            ),
            default=None,
        )

    def lost(self, line: SourceLine) -> bool:
        """Whether the script has lost a line. A profile's was never in it."""
        was_there = PurePath(line.file).name in self._files
        return bool(self.pairs and was_there) and line.text not in self.texts

    @cached_property
    def _files(self) -> set[str]:
        return {PurePath(pair.action.file).name for pair in self.pairs}

    @cached_property
    def _by_text(self) -> dict[str, list[int]]:
        scenes = defaultdict(list)
        for scene, pair in enumerate(self.pairs):
            scenes[pair.action.text].append(scene)
        return scenes


def replay(
    character: Character, story: Storyline, pairs: tuple[Pair, ...], progress: Progress
) -> Scenes:
    """Walk the tree in each scene, with its state and chapter and the checker."""
    answers = []
    try:
        moments = moments_of(character, story, pairs, progress)
        for done, moment in enumerate(moments, start=1):
            answers.append(_answers(character, moment))
            progress(f"Replaying the scenes of {character.name!a}", done, len(pairs))
    except (NoCheckerError, CheckerError) as error:
        raise StorycError(f"{error} With --no-story, no checker is needed.") from error
    texts = frozenset(action.text for action in story.actions)
    return Scenes(pairs, tuple(answers), tuple(moments), texts)


def _answers(character: Character, moment: Moment) -> dict[str, Answer]:
    answers: dict[str, Answer] = {}
    scene, holds = moment.scene, moment.holds

    def ask(question: str) -> Answer:
        if question not in answers:
            # No checker can answer for a story's first line, which has no scene.
            answers[question] = check_scene(scene, question) if scene else None
        return answers[question]

    def noted(guard: Certain) -> bool:
        return bool(answers.setdefault(guard.text, holds(guard)))

    reach(character, ask, noted)
    return answers
