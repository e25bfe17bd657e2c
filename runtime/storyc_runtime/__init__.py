"""What a character module needs while a game runs. Standard library only."""

from __future__ import annotations

from .checkers import Checker, FixedAnswers, as_answer
from .choice import chosen_checker, use
from .discovery import NoCheckerError, default_checker

__all__ = ["Checker", "FixedAnswers", "NoCheckerError", "check_scene", "use"]


def check_scene(scene: str, question: str) -> bool | None:
    """Ask the current checker about a scene. None means that it cannot tell."""
    checker = chosen_checker()
    if checker is None:
        checker = default_checker()
    return as_answer(checker(scene, question), question)
