"""Playing a test's scene to the real module."""

from __future__ import annotations

from contextvars import copy_context
from dataclasses import dataclass
from inspect import signature
from pathlib import Path
from types import ModuleType

from storyc.errors import StorycError
from storyc.guards import Answer
from storyc.module.limits import FORMAT
from storyc.module.names import ENTRY
from storyc.review.scene_tests.importing import crash_in, imported
from storyc.review.scene_tests.reading import EVERYTHING_ELSE, SceneTest
from storyc.review.scene_tests.wording import sentence
from storyc.review.turns import dice, unused
from storyc_runtime import Exchange, NoCheckerError, TurnError, check_scene, use
from storyc_runtime.inquiry import Overheard, heard_as
from storyc_runtime.words import subject_of


@dataclass(frozen=True)
class AskedQuestion:
    """A question that the module asked."""

    question: str
    answer: Answer
    fixed: bool


@dataclass(frozen=True)
class PlayedScene:
    """What a module did with a scene."""

    asked: tuple[AskedQuestion, ...]
    statements: tuple[str, ...] = ()
    crash: str | None = None


def play(test: SceneTest, module: Path) -> PlayedScene:
    """Run the module, with the test's answers first and the current checker next."""
    asked: dict[AskedQuestion, None] = {}
    checker_errors: list[Exception] = []
    outside = copy_context()

    def checker(scene: str, question: str) -> Answer:
        fixed = test.fixed.get(sentence(question))
        # The scene's own words say what has come up.
        if not (fixed or subject_of(question)):
            fixed = test.fixed.get(EVERYTHING_ELSE)
        try:
            answer = (
                fixed[1] if fixed else outside.copy().run(check_scene, scene, question)
            )
        except Exception as error:
            checker_errors.append(error)
            raise
        asked[AskedQuestion(question, answer, bool(fixed))] = None
        return answer

    result: object = None
    crash = None
    try:
        # So that the test's answers overrule those that the text gives.
        with use(Overheard(checker, "", None)), imported(module) as loaded:
            scene = heard_as(test.scene, test.to)
            result = getattr(loaded, ENTRY)(scene, **_keywords(test, loaded))
    except TurnError as error:
        raise StorycError(f"{test.file}:{test.line}: {error}") from error
    except (Exception, SystemExit) as error:
        crash = crash_in(module, error)
    # Not the module's fault, even if its own code caught it.
    for problem in checker_errors:
        ours = isinstance(problem, NoCheckerError | StorycError)
        raise StorycError(
            f"{test.file}:{test.line}: the checker gave no answer. "
            + (str(problem) if ours else f"Mend it, or use another: {problem!r}")
        ) from problem
    if crash:
        return PlayedScene(tuple(asked), crash=crash)
    if isinstance(result, list) and all(isinstance(each, str) for each in result):
        # A word in an example must neither meet an expectation nor break one.
        said = (each for each in result if not isinstance(each, Exchange))
        return PlayedScene(tuple(asked), tuple(said))
    crash = f"{module}: {ENTRY} returned {result!r:.80}, not a list of statements"
    return PlayedScene(tuple(asked), crash=crash)


def _keywords(test: SceneTest, module: ModuleType) -> dict[str, object]:
    for fault in unused(test.variables, getattr(module, "VARIABLES", {})):
        raise TurnError(fault)
    given: dict[str, object] = {
        "state": test.state,
        "chapter": test.chapter,
        "variables": test.variables or None,
        **dice(test.seed, getattr(module, "FORMAT", FORMAT)),
    }
    keywords = {name: value for name, value in given.items() if value is not None}
    if test.to and test.seed is None and hasattr(module, "takes_turn"):
        # The mark of who is spoken to must not change the luck.
        keywords["seed"] = test.scene
    try:
        signature(getattr(module, ENTRY)).bind_partial(**keywords)
    except TypeError:
        raise TurnError(
            "the module takes no state, chapter, seed or variable. Delete those "
            f"lines, or put @takes_turn above its {ENTRY}."
        ) from None
    return keywords
