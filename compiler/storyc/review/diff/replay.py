"""Replay a character's scenes through two versions of their rules."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Container, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cache, partial

from storyc.errors import StorycError
from storyc.review.diff.version import ModuleVersion
from storyc.review.exchanges import as_given
from storyc.story.storyline import Pair
from storyc.tree import (
    ANSWERS,
    Answer,
    Block,
    Branch,
    Character,
    Node,
    Question,
    Section,
    Statement,
    reach,
)
from storyc_runtime import NoCheckerError, check_scene

# Enough to see what a change does, in a comment that still fits on a screen.
EXAMPLES_SHOWN = 3


@dataclass(frozen=True)
class SceneChange:
    """A scene with other guidance. With nothing gained or lost, it is the order."""

    file: str
    line: int
    after: str
    """The scene's last line."""
    action: str
    """What the character does next in the story."""
    gained: tuple[str, ...]
    lost: tuple[str, ...]


@dataclass(frozen=True)
class Replay:
    """How many of a character's scenes get other guidance."""

    scenes: int
    changed: int
    lower_bound: bool
    """Whether there is hand-written code, which is not run."""
    examples: tuple[SceneChange, ...]


def replay(
    old: ModuleVersion,
    new: ModuleVersion,
    pairs: Sequence[Pair],
    in_code: Container[str],
) -> Replay:
    """Count the scenes that change. A statement now `in_code` is not counted lost."""
    before, after = (
        tuple(node for each in version.character.guidance for node in _bare(each.body))
        for version in (old, new)
    )
    edits = SequenceMatcher(None, before, after).get_opcodes()
    gone = tuple(n for tag, a, b, _, _ in edits if tag != "equal" for n in before[a:b])
    come = tuple(n for tag, _, _, a, b in edits if tag != "equal" for n in after[a:b])

    changes = []
    for pair in pairs:
        said = partial(_said, ask=cache(partial(_ask, pair.scene_text)), skip=in_code)
        was, now = Counter(said(gone)), Counter(said(come))
        # Only a change of order needs the questions of the rules that stayed.
        if was != now or (was and said(before) != said(after)):
            last = pair.scene[-1].in_scene if pair.scene else ""
            action = pair.action
            differences = tuple(now - was), tuple(was - now)
            changes.append(
                SceneChange(
                    action.file, action.line, last, action.in_scene, *differences
                )
            )
    has_code = any(version.syntax is not None for version in (old, new))
    return Replay(len(pairs), len(changes), has_code, _examples(changes))


def _bare(block: Block) -> Block:
    """Return a block's rules alone: no examples, code or idle questions."""
    nodes: list[Statement | Branch] = []
    for node in block:
        if isinstance(node, Statement):
            nodes.append(Statement(as_given(node)))
        elif isinstance(node, Branch):
            arms = [_bare(node.arm(answer)) for answer in ANSWERS]
            nodes += [Branch(node.guard, *arms)] if any(arms) else []
    return tuple(nodes)


def _ask(scene: str, question: str) -> Answer:
    try:
        return check_scene(scene, question)
    except NoCheckerError as error:
        raise StorycError(str(error)) from error


def _said(
    block: Block, ask: Callable[[str], Answer], skip: Container[str]
) -> list[str]:
    rules = reach(Character("", (Section("", _opened(block)),)), ask)
    return [rule.statement.text for rule in rules if rule.statement.text not in skip]


def _opened(block: Block) -> Block:
    """Take both arms of each chance, state and chapter: any of them may come about."""
    nodes: list[Node] = []
    for node in block:
        if not isinstance(node, Branch):
            nodes.append(node)
        elif isinstance(node.guard, Question):
            nodes.append(Branch(node.guard, *(_opened(node.arm(a)) for a in ANSWERS)))
        else:
            nodes += _opened(node.yes + node.no)
    return tuple(nodes)


def _examples(changes: Sequence[SceneChange]) -> tuple[SceneChange, ...]:
    """Return a scene for each of the commonest ways in which scenes change."""
    ways = Counter((change.gained, change.lost) for change in changes)
    # A story's opening has no line to show before it, so it is the last choice.
    first: dict[object, SceneChange] = {}
    for change in sorted(changes, key=lambda change: not change.after):
        first.setdefault((change.gained, change.lost), change)
    return tuple(first[way] for way, _ in ways.most_common(EXAMPLES_SHOWN))
