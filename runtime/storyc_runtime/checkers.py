"""What a checker is, and the simplest one."""

from __future__ import annotations

from collections.abc import Callable, Mapping

# Quoted, since Python 3.9 cannot evaluate the union.
Checker = Callable[[str, str], "bool | None"]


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
