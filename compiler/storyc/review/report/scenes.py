"""A character's scenes in the story, and how each answers the module's guards."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from contextlib import nullcontext
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePath

from storyc.errors import StorycError
from storyc.guards import Answer, Certain
from storyc.progress import Progress, silent
from storyc.review.report.recorded import Recorded
from storyc.review.timeline import Moment, moments_of
from storyc.story import Pair, Storyline
from storyc.story.storyline import Action
from storyc.tree import Character, Path, SourceLine, reach
from storyc_runtime import CheckerError, NoCheckerError, check_scene, use
from storyc_runtime.checkers import exact_answer

LETTERS: dict[Answer, str] = {True: "y", False: "n", None: "u"}
NOT_REPLAYED = "x"
NOT_ASKED = "-"


@dataclass(frozen=True)
class Scenes:
    """One replay. It is empty where there is no story."""

    pairs: tuple[Pair, ...] = ()
    answers: tuple[dict[str, str], ...] = ()
    """For each scene, the letter of each guard that it reaches, by the guard's text."""
    moments: tuple[Moment, ...] = ()
    texts: frozenset[str] = frozenset()
    """Every line of the story, since anyone's may be evidence for a fact."""
    checked: bool = False
    """Whether a checker was asked."""
    recorded: frozenset[str] = frozenset()
    """The questions whose answers are those recorded at the compile."""
    followed: bool = False
    """Whether the states are known."""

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

        def letter(given: dict[str, str]) -> str:
            steps = {(given.get(x.text), LETTERS[answer]) for x, answer in path}
            missed = {found for found, wanted in steps if found != wanted}
            if missed - {NOT_REPLAYED, None}:
                return NOT_ASKED
            return NOT_REPLAYED if missed else given[guard]

        return "".join(map(letter, self.answers))

    def find(self, line: SourceLine) -> tuple[int, Action] | None:
        """Return the scene that holds this line, which may have moved since."""
        return min(
            self._by_text.get(line.text, ()),
            key=lambda found: (
                found[1].chapter != line.chapter,
                abs(found[1].line - line.line),
                found[0],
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
    def _by_text(self) -> dict[str, list[tuple[int, Action]]]:
        scenes = defaultdict(list)
        for scene, pair in enumerate(self.pairs):
            for action in (*pair.scene, pair.action):
                scenes[action.text].append((scene, action))
        return scenes


def replay(
    character: Character,
    story: Storyline,
    pairs: tuple[Pair, ...],
    recorded: Recorded | None,
    progress: Progress,
) -> Scenes:
    """Walk the tree in each scene. With `recorded`, no checker is asked."""
    checked = recorded is None
    unanswered: set[str] = set()
    used: set[str] = set()
    progress = progress if checked else silent

    def letters(pair: Pair, moment: Moment) -> dict[str, str]:
        given: dict[str, str] = {}

        def answer(question: str) -> str:
            if checked and moment.scene:
                return LETTERS[check_scene(moment.scene, question)]
            exact = exact_answer(moment.scene, question)
            # No checker can answer for a story's first line, which has no scene.
            if recorded is None or exact is not None:
                return LETTERS[exact]
            if (pair.index, question) not in recorded:
                return NOT_REPLAYED
            used.add(question)
            return LETTERS[recorded[pair.index, question]]

        def ask(question: str) -> Answer:
            if question not in given:
                given[question] = answer(question)
            return {"y": True, "n": False}.get(given[question])

        def noted(guard: Certain) -> bool:
            holds = moment.holds(guard)
            lost = guard.states and unanswered
            given[guard.text] = NOT_REPLAYED if lost else LETTERS[holds]
            return holds

        reach(character, ask, noted)
        return given

    answers = []
    try:
        with nullcontext() if checked else use(lambda _, asked: unanswered.add(asked)):
            moments = moments_of(character, story, pairs, progress)
        for done, (pair, moment) in enumerate(zip(pairs, moments, strict=True), 1):
            answers.append(letters(pair, moment))
            progress(f"Replaying the scenes of {character.name!a}", done, len(pairs))
    except (NoCheckerError, CheckerError) as error:
        raise StorycError(f"{error} With --no-story, no checker is needed.") from error
    texts = frozenset(action.text for action in story.actions)
    return Scenes(
        pairs,
        tuple(answers),
        tuple(moments),
        texts,
        checked,
        frozenset(used),
        followed=not unanswered,
    )
