"""The learned rules and gates that a writer has had a hand in."""

from __future__ import annotations

import re
import warnings
from collections.abc import Iterator

from storyc.errors import StorycError
from storyc.module.emit import emit
from storyc.module.merge.changes import Merge
from storyc.module.merge.claims import Claims
from storyc.module.merge.conflicts import Choices
from storyc.module.merge.items import BODY, Item, outline
from storyc.module.merge.layout import Layout
from storyc.module.merge.match import Matching
from storyc.module.read import module_from
from storyc.module.sidecar import Sidecar
from storyc.tree import Branch, Node, Path, Question, Statement

_EXIT = re.compile(r"\b(?:return|raise)\b")


def edited_nodes(
    module: bytes | None, last: Sidecar | None
) -> tuple[tuple[str, Path, Node], ...]:
    """Return each with its topic and path. To move one would be a conflict."""
    if module is None or last is None or module == emit(last.character).encode():
        return ()
    try:
        read = module_from(module, "")
    except StorycError:
        # The merge reports it, with every other module's faults.
        return ()
    # Python warns of odd escapes in the user's strings each time it reads one.
    with warnings.catch_warnings(action="ignore"):
        base = outline(last.character)
        matching = Matching(base, Layout(read), base)
        merge = Merge(matching, None, Claims(last.edits, matching), Choices("", {}))
        return tuple(
            (section.text, path, node)
            for section in base.arms[BODY]
            for path, node in _edited_in(merge, section)
        )


def _edited_in(merge: Merge, section: Item) -> Iterator[tuple[Path, Node]]:
    mine = merge.matching.edits.forth.get(section)
    code = [each.text for each in mine.rules() if each.is_code] if mine else []
    # Hand-written code may read any answer, and an early exit makes the order matter.
    exits = any(map(_EXIT.search, code))

    def within(arm: tuple[Item, ...], path: Path) -> Iterator[tuple[Path, Node]]:
        for old in arm:
            node = old.node
            if isinstance(node, Statement) and (exits or _is_edited(merge, old)):
                yield path, node
            elif isinstance(node, Branch):
                if code or _is_edited(merge, old):
                    yield path, node
                for answer, inner in old.arms.items():
                    yield from within(inner, (*path, (node.guard, answer)))

    return within(section.arms[BODY], ())


def _is_edited(merge: Merge, old: Item) -> bool:
    matching = merge.matching
    mine = matching.edits.forth.get(old)
    if mine is None or mine in matching.moved or merge.own_comments(mine):
        return True
    if not isinstance(old.node, Branch):
        return merge.claims.holds(old)
    asks = isinstance(old.node.guard, Question)
    return (
        mine.text != old.text
        or (asks and not matching.has_given_name(old, mine))
        or any(each not in matching.edits.back for each in mine.children())
        or any(_is_edited(merge, each) for each in old.children())
    )
