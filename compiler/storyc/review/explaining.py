"""Why a module gives the guidance that it does for one scene."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from storyc.codegen.parse import parse
from storyc.codegen.sidecar import read_sidecar, sidecar_path
from storyc.errors import StorycError
from storyc.tree import Answer, Block, Branch, Code, Rule, reach, rules_of
from storyc_runtime import NoCheckerError, check_scene


@dataclass(frozen=True)
class Explanation:
    """One walk through a module."""

    answers: dict[str, Answer]
    """Each question asked, in order."""
    rules: list[Rule]
    """The rules reached. A learned one carries its evidence."""
    has_code: bool
    """Whether the module also holds hand-written code, which is not run."""


def explain_scene(module: str | Path, scene: str) -> Explanation:
    """Walk the module with the current checker. The module is parsed, never run."""
    path = Path(module)
    if not path.is_file():
        raise StorycError(f"{path}: no such file. Name a character_<name>.py module.")
    character = parse(path.read_bytes(), str(path))
    learned = {}
    if sidecar_path(path).exists():
        for rule in rules_of(read_sidecar(sidecar_path(path)).character):
            learned[rule.path, rule.statement.text] = rule.statement
    answers: dict[str, Answer] = {}

    @cache
    def ask(question: str) -> Answer:
        try:
            return answers.setdefault(question, check_scene(scene, question))
        except NoCheckerError as error:
            raise StorycError(str(error)) from error

    rules = [
        replace(
            rule,
            statement=learned.get((rule.path, rule.statement.text), rule.statement),
        )
        for rule in reach(character, ask)
    ]
    return Explanation(
        answers, rules, any(_has_code(s.body) for s in character.sections)
    )


def _has_code(block: Block) -> bool:
    return any(
        isinstance(node, Code)
        or (isinstance(node, Branch) and _has_code(node.yes + node.no + node.unknown))
        for node in block
    )
