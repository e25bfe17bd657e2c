"""What a checker is, the simplest ones, and the answers that need none."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache

# Quoted, since Python 3.9 cannot evaluate the union.
Checker = Callable[[str, str], "bool | None"]
# The chance of yes, where only the answer is known.
AS_CHANCE = {True: 1.0, False: 0.0, None: 0.5}
# Rules are learned on scenes of ten lines.
_LINES = 10


class CheckerError(RuntimeError):
    """A checker could not be reached, or its reply made no sense."""


def as_answer(value: object, question: str) -> bool | None:
    """Return True, False or None. Any other value would skip every arm of a rule."""
    if type(value).__module__ == "numpy" and hasattr(value, "tolist"):
        # Comparing a model's score with a threshold gives numpy's own bool.
        value = value.tolist()
    if value is None or isinstance(value, bool):
        return value
    raise TypeError(
        f"The answer to {question!r} was {value!r:.80}. "
        "A checker must answer True, False or None."
    )


def ask_all(
    checker: Checker, scene: str, questions: Sequence[str]
) -> list[bool | None]:
    """Return an answer for each question, in one call if the checker has `batch`."""
    batch = getattr(checker, "batch", None)
    if batch is None or not questions:
        return [as_answer(checker(scene, each), each) for each in questions]
    return as_answers(batch(scene, list(questions)), questions)


def as_answers(values: object, questions: Sequence[str]) -> list[bool | None]:
    """Return one answer for each question. A short list would shift them all."""
    if hasattr(values, "tolist"):
        values = values.tolist()
    if not isinstance(values, (list, tuple)) or len(values) != len(questions):
        raise TypeError(
            f"The answers were {values!r:.80}. "
            f"A checker must give a list of {len(questions)}, one for each question."
        )
    return list(map(as_answer, values, questions))


def newest_lines(scene: str) -> str:
    """Return what a checker reads of a scene, so that a game may pass its whole log."""
    return "\n".join([line for line in scene.splitlines() if line.strip()][-_LINES:])


class FixedAnswers:
    """A checker that looks each question up, whatever the scene."""

    def __init__(
        self, mapping: Mapping[str, bool | None], default: bool | None = None
    ) -> None:
        self._answers = {
            question: as_answer(answer, question)
            for question, answer in mapping.items()
        }
        self._default = as_answer(default, "any other question")

    def __call__(self, scene: str, question: str) -> bool | None:
        return self._answers.get(question, self._default)


def no_checker(scene: str, question: str) -> bool | None:
    """Leave every question open, even where a local checker is installed."""
    return None


def exact_answer(scene: str, question: str) -> bool | None:
    """Answer a question that needs no checker, or return None for any other."""
    # This needs `re`, which takes longer to import than all the rest.
    from .exact import answer_from_lines

    answer = subject_answer(scene, question)
    return answer_from_lines(_newest(scene), question) if answer is None else answer


def subject_answer(scene: str, question: str) -> bool | None:
    """Answer `Has “sister” or “Hina” come up?`, or return None for any other."""
    from .words import has_come_up

    return has_come_up(_newest(scene), question)


def is_fixed(checker: Checker | None, question: str) -> bool:
    """Whether a test's table has this question, and so overrules the scene."""
    return isinstance(checker, FixedAnswers) and question in checker._answers


# A whole log is cut once a turn, and not for each question.
_newest = lru_cache(maxsize=16)(newest_lines)
