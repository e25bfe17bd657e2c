"""Playing a test's scene to the real module."""

from __future__ import annotations

import traceback
from contextvars import copy_context
from dataclasses import dataclass
from pathlib import Path

from storyc.codegen.names import ENTRY
from storyc.errors import StorycError
from storyc.review.scene_tests.importing import imported
from storyc.review.scene_tests.reading import EVERYTHING_ELSE, SceneTest
from storyc.review.scene_tests.wording import sentence
from storyc.tree import Answer
from storyc_runtime import NoCheckerError, check_scene, use


@dataclass(frozen=True)
class Asked:
    """A question that the module asked."""

    question: str
    answer: Answer
    fixed: bool


@dataclass(frozen=True)
class Played:
    """What a module did with a scene."""

    asked: tuple[Asked, ...]
    statements: tuple[str, ...] = ()
    crash: str | None = None


def play(test: SceneTest, module: Path) -> Played:
    """Run the module, with the test's answers first and the current checker next."""
    asked: dict[Asked, None] = {}
    checker_errors: list[Exception] = []
    outside = copy_context()

    def checker(scene: str, question: str) -> Answer:
        fixed = test.fixed.get(sentence(question)) or test.fixed.get(EVERYTHING_ELSE)
        try:
            answer = (
                fixed[1] if fixed else outside.copy().run(check_scene, scene, question)
            )
        except Exception as error:
            checker_errors.append(error)
            raise
        asked[Asked(question, answer, bool(fixed))] = None
        return answer

    result: object = None
    crash = None
    try:
        with use(checker), imported(module) as loaded:
            result = getattr(loaded, ENTRY)(test.scene)
    except (Exception, SystemExit) as error:
        crash = _described(error, module)
    # Not the module's fault, even if its own code caught it.
    for problem in checker_errors:
        ours = isinstance(problem, NoCheckerError | StorycError)
        raise StorycError(
            f"{test.file}:{test.line}: the checker gave no answer. "
            + (str(problem) if ours else f"Mend it, or use another: {problem!r}")
        ) from problem
    if crash:
        return Played(tuple(asked), crash=crash)
    if isinstance(result, list) and all(isinstance(each, str) for each in result):
        return Played(tuple(asked), tuple(result))
    crash = f"{module}: {ENTRY} returned {result!r:.80}, not a list of statements"
    return Played(tuple(asked), crash=crash)


def _described(error: BaseException, module: Path) -> str:
    """Return the exception, and the last line of the module that led to it."""
    lines = [
        f":{line}"
        for frame, line in traceback.walk_tb(error.__traceback__)
        if frame.f_code.co_filename == str(module.resolve())
    ]
    return f"{module}{''.join(lines[-1:])}: {type(error).__name__}: {error}"
