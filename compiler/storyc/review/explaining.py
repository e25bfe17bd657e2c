"""Why a module gives the guidance that it does for one scene."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from storyc.errors import StorycError
from storyc.guards import Answer, Certain, Variable
from storyc.review.evidenced import read_evidenced
from storyc.review.exchanges import set_apart
from storyc.review.ranking import Rank, is_conditional, is_gated, top_rules
from storyc.review.turns import holding
from storyc.tree import Exchange, Rule, reach
from storyc.variables import Value
from storyc_runtime import NoCheckerError, check_scene
from storyc_runtime.inquiry import heard_as
from storyc_runtime.prompt import Brief, brief_of
from storyc_runtime.recall import Memory, memory_beside
from storyc_runtime.turns import values_of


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
    brief: Brief
    """What the playing model is told, recalled lines included."""
    messages: list[dict[str, str]]
    variables: dict[str, Value]
    """The value of each variable that the module has."""
    comparisons: dict[Variable, bool]
    """Each test of variables that was made, in order."""


def explain_scene(
    module: str | Path,
    scene: str,
    *,
    top_k: int | None = None,
    rank: str = Rank.USABILITY,
    state: str | None = None,
    chapter: int | None = None,
    seed: int | None = None,
    variables: Mapping[str, Value] | None = None,
    to: str | None = None,
) -> Explanation:
    """Walk the module with the current checker. The module is parsed, never run."""
    parsed = read_evidenced(module)
    answers: dict[str, Answer] = {}
    heard = heard_as(scene, to)

    @cache
    def ask(question: str) -> Answer:
        try:
            return answers.setdefault(question, check_scene(heard, question))
        except NoCheckerError as error:
            raise StorycError(str(error)) from error

    character = parsed.character
    holds = holding(character, scene, state, chapter, seed, variables, parsed.format)
    values = values_of(dict(character.variables), variables)
    comparisons: dict[Variable, bool] = {}

    def noted(guard: Certain) -> bool:
        if isinstance(guard, Variable):
            comparisons[guard] = holds(guard)
        return holds(guard)

    rules = parsed.with_evidence(reach(character, ask, noted))
    kept = top_rules(rules, top_k, rank)
    said, examples = set_apart(rules)
    memory = memory_beside(str(module), bool(examples))
    in_order = [rule for rule in rules if rule in kept]
    brief = brief_from(character.name, in_order, memory, scene, chapter, values)
    return Explanation(
        answers,
        set_apart(kept)[0],
        parsed.has_code,
        len(said),
        brief,
        brief.messages(heard),
        values,
        comparisons,
    )


def brief_from(
    name: str,
    rules: Sequence[Rule],
    memory: Memory,
    scene: str,
    chapter: int | None,
    variables: Mapping[str, Value],
) -> Brief:
    """Return what `guide` would tell the playing model, given the rules reached."""
    said = sorted(set_apart(rules)[0], key=is_conditional)
    return brief_of(
        name,
        list(dict.fromkeys(rule.statement.text for rule in said)),
        {rule.statement.text for rule in said if not is_gated(rule)},
        [r.statement.lines for r in rules if isinstance(r.statement, Exchange)],
        memory,
        scene,
        chapter,
        variables,
    )
