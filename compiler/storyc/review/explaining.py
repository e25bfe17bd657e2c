"""Why a module gives the guidance that it does for one scene."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache
from pathlib import Path

from storyc.errors import StorycError
from storyc.review.evidenced import read_evidenced
from storyc.review.ranking import Rank, top_rules
from storyc.review.turns import holding
from storyc.tree import Answer, Rule, reach
from storyc_runtime import NoCheckerError, check_scene


@dataclass(frozen=True)
class Explanation:
    """One walk through a module."""

    answers: dict[str, Answer]
    """Each question asked, in order."""
    rules: list[Rule]
    """The rules reached, or the best of them. A learned one carries its evidence."""
    has_code: bool
    """Whether the module also holds hand-written code, which is not run."""
    reached: int
    """How many rules were reached, before any were cut."""


def explain_scene(
    module: str | Path,
    scene: str,
    *,
    top_k: int | None = None,
    rank: str = Rank.USABILITY,
    state: str | None = None,
    chapter: int | None = None,
    seed: int | None = None,
) -> Explanation:
    """Walk the module with the current checker. The module is parsed, never run."""
    parsed = read_evidenced(module)
    answers: dict[str, Answer] = {}

    @cache
    def ask(question: str) -> Answer:
        try:
            return answers.setdefault(question, check_scene(scene, question))
        except NoCheckerError as error:
            raise StorycError(str(error)) from error

    holds = holding(parsed.character, scene, state, chapter, seed)
    rules = parsed.with_evidence(reach(parsed.character, ask, holds))
    return Explanation(
        answers, top_rules(rules, top_k, rank), parsed.has_code, len(rules)
    )
