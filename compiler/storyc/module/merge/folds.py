"""A section that the writer folded into another is folded in the story's trees too."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from storyc.module.merge.items import BODY, Item
from storyc.module.merge.layout import Layout
from storyc.module.merge.match import TELLING_SHARE, Matching
from storyc.tree import Section


def folded_matching(base: Item, layout: Layout, new: Item) -> Matching:
    """Tie the trees together, with each folded section as a part of its host."""
    matching = Matching(base, layout, new)
    hosts = [
        mine
        for mine in layout.root.arms[BODY]
        if mine in matching.edits.back and layout.functions[mine].result
    ]
    for old in matching.base.arms[BODY]:
        if old in matching.edits.forth or old.is_machine:
            continue
        found = [x for x in hosts if _holds_most(old, _strays(matching, x.children()))]
        if len(found) == 1 and not found[0].is_machine:
            host = matching.edits.back[found[0]]
            base, new = (_folded(tree, old.text, host) for tree in (base, new))
    return matching if base is matching.base else Matching(base, layout, new)


def lives_on(matching: Matching, old: Item) -> bool:
    """Whether most of a missing section stands somewhere else, in whatever form."""
    items = list(matching.layout.root.walk())
    code = [x for x in items if x.is_code and x not in matching.edits.back]
    in_code = {text for piece in code for text in matching.strings_in(piece)}
    return _holds_most(old, in_code | _strays(matching, items))


def _strays(matching: Matching, items: Iterable[Item]) -> set[str | None]:
    """Return the words of those items that were not compiled where they stand."""
    strays = (x for x in items if x in matching.moved or x not in matching.edits.back)
    return {text for x in strays for text in (x.text, *x.strings)}


def _holds_most(section: Item, texts: set[str | None]) -> bool:
    found = [texts.issuperset(child.strings) for child in section.children()]
    return any(found) and sum(found) / len(found) >= TELLING_SHARE


def _folded(tree: Item, topic: str, host: Item) -> Item:
    """Return the tree with a section's rules below those of its host."""
    sections = {each.text: each for each in tree.arms[BODY] if not each.is_machine}
    if (guest := sections.get(topic)) is None:
        return tree
    into = sections.get(host.text)
    assert isinstance(host.node, Section) and isinstance(guest.node, Section)
    above = into.node.body if into and isinstance(into.node, Section) else ()
    both = replace(
        host,
        node=replace(host.node, body=above + guest.node.body),
        arms={BODY: (*(into.children() if into else ()), *guest.children())},
    )
    rest = (x for x in tree.arms[BODY] if x is not guest or not into)
    body = tuple(both if x is (into or guest) else x for x in rest)
    return replace(tree, arms={BODY: body})
