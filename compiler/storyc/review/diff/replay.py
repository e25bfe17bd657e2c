"""Replay a character's scenes through two versions of their rules."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Container, Mapping, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cache, partial

from storyc.errors import StorycError
from storyc.review.diff.version import ModuleVersion
from storyc.review.exchanges import as_given
from storyc.review.scene_values import values_under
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
    Variable,
    reach,
)
from storyc.variables import Value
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

    defaults = [dict(version.character.variables) for version in (old, new)]
    if any(defaults[1].get(name, x) != x for name, x in defaults[0].items()):
        gone, come = before, after

    changes = []
    for pair in pairs:
        ask = cache(partial(_ask, pair.scene_text))
        said, says = (
            partial(_said, ask, values_under(pair.action.conditions, each), in_code)
            for each in defaults
        )
        was, now = Counter(said(gone)), Counter(says(come))
        # Only a change of order needs the questions of the rules that stayed.
        if was != now or (was and said(before) != says(after)):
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
    ask: Callable[[str], Answer],
    values: Mapping[str, Value],
    skip: Container[str],
    block: Block,
) -> list[str]:
    rules = reach(Character("", (Section("", _opened(block, values)),)), ask)
    return [rule.statement.text for rule in rules if rule.statement.text not in skip]


def _opened(block: Block, values: Mapping[str, Value]) -> Block:
    """Take both arms of each chance, state and chapter: any of them may come about."""
    nodes: list[Node] = []
    for node in block:
        if not isinstance(node, Branch):
            nodes.append(node)
        elif isinstance(node.guard, Question):
            arms = (_opened(node.arm(answer), values) for answer in ANSWERS)
            nodes.append(Branch(node.guard, *arms))
        elif isinstance(node.guard, Variable):
            holds = bool(node.guard.comparison.holds_for(values))
            nodes += _opened(node.arm(holds), values)
        else:
            nodes += _opened(node.yes + node.no, values)
    return tuple(nodes)


def _examples(changes: Sequence[SceneChange]) -> tuple[SceneChange, ...]:
    """Return a scene for each of the commonest ways in which scenes change."""
    ways = Counter((change.gained, change.lost) for change in changes)
    # A story's opening has no line to show before it, so it is the last choice.
    first: dict[object, SceneChange] = {}
    for change in sorted(changes, key=lambda change: not change.after):
        first.setdefault((change.gained, change.lost), change)
    return tuple(first[way] for way, _ in ways.most_common(EXAMPLES_SHOWN))
