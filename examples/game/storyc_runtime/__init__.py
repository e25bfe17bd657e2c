"""What a character module needs while a game runs. Standard library only."""

from __future__ import annotations

from .cache import Cached
from .chat import ChatChecker
from .checkers import (
    Checker,
    CheckerError,
    FixedAnswers,
    as_answer,
    ask_all,
    exact_answer,
    is_fixed,
    no_checker,
)
from .choice import chosen_checker, use
from .discovery import NoCheckerError, default_checker
from .examples import Exchange, exchange
from .guidance import Guidance, guide, guide_async
from .inquiry import Asked, Overheard
from .remote import ServerChecker
from .states import Step, advance, load_state
from .turns import TurnError, chance, in_chapters, in_state, takes_turn, variable

__all__ = [
    "Asked",
    "Cached",
    "ChatChecker",
    "Checker",
    "CheckerError",
    "Exchange",
    "FixedAnswers",
    "Guidance",
    "NoCheckerError",
    "ServerChecker",
    "Step",
    "TurnError",
    "advance",
    "ask_all",
    "chance",
    "check_scene",
    "exchange",
    "guide",
    "guide_async",
    "in_chapters",
    "in_state",
    "load_state",
    "no_checker",
    "takes_turn",
    "use",
    "variable",
]


def check_scene(scene: str, question: str) -> bool | None:
    """Answer from the text if it tells, else ask the checker. None: nobody can tell."""
    checker = chosen_checker()
    # `guide` has the game's facts, which come first.
    if not (isinstance(checker, Overheard) or is_fixed(checker, question)):
        exact = exact_answer(scene, question)
        if exact is not None:
            return exact
    if checker is None:
        checker = default_checker()
    return as_answer(checker(scene, question), question)
