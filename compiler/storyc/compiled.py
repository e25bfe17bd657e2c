"""What a compile gives back for each character."""

from __future__ import annotations

import difflib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from storyc.learn.frontend import Holdout, Inputs
from storyc.learning import LearnedCharacter
from storyc.llm import Usage
from storyc.module.lines import lines_path
from storyc.module.write import WritePlan
from storyc.tree import Character


@dataclass(frozen=True)
class Compiled:
    """One character's result."""

    character: Character
    plan: WritePlan
    lines: int
    """How many of the character's lines were learned from."""
    holdout: Holdout
    """How gated rules fared on scenes not used to find them."""
    usage: Usage | None = None
    """What was asked of the model, for the whole cast."""
    notes: tuple[str, ...] = ()
    """What each front end came to."""

    @property
    def module(self) -> Path:
        """Where the module is."""
        return self.plan.module

    @property
    def changed(self) -> bool:
        """Whether the compile changes the module, or its lines."""
        plan = self.plan
        return plan.before != plan.after or plan.lines_changed or bool(plan.moved_from)

    @property
    def diff(self) -> str:
        """The change to the module's text and to its lines, as a unified diff."""
        plan, rows = self.plan, list[str]()
        for path, *versions in (
            (plan.module, plan.before, plan.after),
            (lines_path(plan.module), plan.lines_before, plan.lines_after),
        ):
            before, after = (
                (each or b"").decode("utf-8-sig", "replace").splitlines()
                for each in versions
            )
            name = path.as_posix()
            rows += difflib.unified_diff(before, after, name, name, lineterm="")
        return "\n".join(rows)


def result_of(
    tree: Character,
    plan: WritePlan,
    inputs: Inputs,
    learned: LearnedCharacter,
    warn: Callable[[str], None],
) -> Compiled:
    """Gather the front ends' figures and notes, and pass their warnings on."""
    parts = learned.parts.values()
    for warning in (each for part in parts for each in part.warnings):
        warn(warning)
    return Compiled(
        tree,
        plan,
        len(inputs.pairs),
        sum((part.holdout for part in parts), Holdout()),
        inputs.chat.usage if inputs.chat else None,
        tuple(note for part in parts for note in part.notes),
    )
