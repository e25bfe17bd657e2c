"""A character's scenes in the story, and how each answers the module's guards."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

from storyc.errors import StorycError
from storyc.progress import Progress
from storyc.story import Pair
from storyc.tree import Answer, Character, Path, SourceLine, reach
from storyc_runtime import CheckerError, NoCheckerError, check_scene

LETTERS: dict[Answer, str] = {True: "y", False: "n", None: "u"}
NOT_ASKED = "-"


@dataclass(frozen=True)
class Scenes:
    """One replay. It is empty where there is no story."""

    pairs: tuple[Pair, ...] = ()
    answers: tuple[dict[str, Answer], ...] = ()
    """For each scene, the answer to each guard that it reaches, by the guard's text."""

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

    @cached_property
    def _by_text(self) -> dict[str, list[int]]:
        scenes = defaultdict(list)
        for scene, pair in enumerate(self.pairs):
            scenes[pair.action.text].append(scene)
        return scenes


def replay(character: Character, pairs: tuple[Pair, ...], progress: Progress) -> Scenes:
    """Walk the tree in each scene, with the current checker."""
    answers = []
    for done, pair in enumerate(pairs, start=1):
        answers.append(_answers(character, pair.scene_text))
        progress(f"Replaying the scenes of {character.name!a}", done, len(pairs))
    return Scenes(pairs, tuple(answers))


def _answers(character: Character, scene: str) -> dict[str, Answer]:
    answers: dict[str, Answer] = {}

    def ask(question: str) -> Answer:
        if question not in answers:
            # No checker can answer for a story's first line, which has no scene.
            answers[question] = check_scene(scene, question) if scene else None
        return answers[question]

    try:
        reach(character, ask)
    except (NoCheckerError, CheckerError) as error:
        raise StorycError(f"{error} With --no-story, no checker is needed.") from error
    return answers
