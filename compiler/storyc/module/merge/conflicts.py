"""Where an edit and the story disagree: how that is put, and how it is settled."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import PurePath
from typing import Literal

from storyc.errors import StorycError
from storyc.module.literals import string_literal
from storyc.module.merge.items import Item
from storyc.module.sidecar import Conditions
from storyc.story.readers.tidy import HIDDEN
from storyc.tree import Exchange

Side = Literal["mine", "story"]
ALL = "all"
# Short enough to type, and a clash among one compile's conflicts is one in millions.
ID_DIGITS = 7

ANSWER_WORDS = {True: "yes", False: "no", None: "unknown"}


@dataclass(frozen=True)
class Conflict:
    """One disagreement, with both sides in the writer's words."""

    id: str
    file: str
    line: int
    problem: str
    mine: tuple[str, ...]
    story: tuple[str, ...]
    chosen: Side | None = None

    def __str__(self) -> str:
        lines = [f"{self.file}:{self.line}: {self.problem}"]
        for heading, side in (("Yours:", self.mine), ("The story's:", self.story)):
            lines += [f"  {heading}", *(f"    {x}" for x in side or ["(nothing)"])]
        lines.append(f"  Choose with --keep-mine {self.id} or --take-story {self.id}.")
        return "\n".join(re.sub(HIDDEN, lambda m: ascii(m[0])[1:-1], x) for x in lines)


class MergeConflict(StorycError):
    """Conflicts that nobody has settled yet."""

    def __init__(self, conflicts: Sequence[Conflict]) -> None:
        self.conflicts = tuple(conflicts)
        ending = (
            "Nothing was written. Compile again with a choice for each conflict, or "
            f"with --keep-mine {ALL} or --take-story {ALL}."
        )
        super().__init__("\n\n".join([*map(str, conflicts), ending]))


@dataclass(frozen=True)
class Choices:
    """One module's conflicts so far, and the writer's answers to them."""

    file: str
    prefer: Mapping[str, Side]
    conflicts: list[Conflict] = field(default_factory=list)

    def story_wins(
        self,
        about: Item,
        line: int,
        problem: str,
        mine: Iterable[str],
        story: Iterable[str],
    ) -> bool:
        """Record a conflict. Its id depends on no line number and no folder."""
        key = (PurePath(self.file).name, about.topic, about.when, about.text, problem)
        digest = hashlib.sha256(ascii(key).encode()).hexdigest()[:ID_DIGITS]
        side = self.prefer.get(digest, self.prefer.get(ALL))
        self.conflicts.append(
            Conflict(digest, self.file, line, problem, tuple(mine), tuple(story), side)
        )
        return side == "story"


def sentence(when: Conditions, text: str) -> str:
    """Say a rule with its conditions."""
    return f"{_lead(when)}: {string_literal(text)}"


def described(items: Iterable[Item]) -> list[str]:
    """Say all that these items hold."""
    lines = []
    for item in (inner for outer in items for inner in outer.walk()):
        if item.is_code:
            code = item.text.expandtabs(4).split("\n")
            lines += [f"{_lead(item.when)}, the code:"] if item.when else []
            lines += [f"    {x}" if item.when else x for x in code]
        elif isinstance(item.node, Exchange):
            said = " ".join(map(string_literal, item.strings))
            lines.append(f"{_lead(item.when)}, the example: {said}")
        elif item.is_rule:
            lines.append(sentence(item.when, item.text))
        elif item.is_section:
            lines.append(f"The section {string_literal(item.text)}")
        elif item.is_gate and not item.rules():
            lines.append(f"The question {string_literal(item.text)}")
    return lines


def _lead(when: Conditions) -> str:
    steps = [f"{string_literal(text)} is {ANSWER_WORDS[said]}" for text, said in when]
    return f"When {' and '.join(steps)}" if steps else "Always"
