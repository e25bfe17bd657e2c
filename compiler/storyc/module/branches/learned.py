"""What two branches learned, as one sidecar."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import replace

from storyc.learn.origins import Origin
from storyc.module.branches.ledgers import Memory, joined_findings, joined_ledger
from storyc.module.branches.threeway import changed, interleaved, keyed, merged_json
from storyc.module.sidecar import Numbering, Sidecar
from storyc.tree import (
    ANSWERS,
    Block,
    Branch,
    Character,
    Machine,
    Node,
    Path,
    Section,
    Statement,
    rules_in,
)

_Place = tuple[str, Path]
_MEMORIES: dict[str, Callable[[Memory, Memory, Memory], Memory]] = {
    Origin.MODEL: joined_ledger,
    Origin.STATES: joined_findings,
}


def joined_sidecar(
    base: Sidecar, ours: Sidecar, theirs: Sidecar, warn: Callable[[str], None]
) -> Sidecar:
    """Return all but the edits and the recall, which depend on the other files."""
    sides = base, ours, theirs
    return Sidecar(
        _character(*(side.character for side in sides)),
        merged_json(*(side.settings for side in sides)),
        format=min(ours.format, theirs.format),
        memory={
            origin: memory
            for origin in {**ours.memory, **theirs.memory}
            for join in [_MEMORIES.get(origin, changed)]
            if (memory := join(*(x.memory.get(origin, {}) for x in sides)))
        },
        numbering=_numbering(base.numbering, ours.numbering, theirs.numbering, warn),
    )


def _character(base: Character, ours: Character, theirs: Character) -> Character:
    old, mine, other = map(_places, (base, ours, theirs))
    # Where both found a new place for one behaviour, it would be stated twice.
    placed = {does for does, _ in mine - old - other}
    doubled = {each for each in other - old - mine if each[0] in placed}
    trees = base, ours, theirs
    by_topic = [
        keyed(x.sections, lambda s: (isinstance(s, Machine), s.topic)) for x in trees
    ]

    def block(place: _Place, *sides: Block) -> Iterator[Node]:
        found = [keyed(side, _identity) for side in sides]
        for key in interleaved(*found):
            was, left, right = nodes = [side.get(key) for side in found]
            node = changed(was, left, right) if left and right else left or right
            dropped = was and not (left and right)
            if isinstance(node, Branch):
                arms = [
                    tuple(
                        block(
                            (place[0], (*place[1], (node.guard, answer))),
                            *(
                                x.arm(answer) if isinstance(x, Branch) else ()
                                for x in nodes
                            ),
                        )
                    )
                    for answer in ANSWERS
                ]
                if any(arms) or not (dropped or node.yes + node.no + node.unknown):
                    yield Branch(node.guard, *arms)
            elif node and not dropped and (key[0], place) not in doubled:
                yield node

    sections: list[Section] = []
    for key in interleaved(*by_topic):
        was, left, right = found = [side.get(key) for side in by_topic]
        if section := left or right:
            bodies = (each.body if each else () for each in found)
            body = tuple(block((section.topic, ()), *bodies))
            if body or not (section.body or (was and not (left and right))):
                sections.append(replace(section, body=body))
    return Character(
        changed(base.name, ours.name, theirs.name),
        tuple(sorted(sections, key=lambda each: isinstance(each, Machine))),
        changed(base.chapters, ours.chapters, theirs.chapters),
        tuple(sorted(merged_json(*(dict(x.variables) for x in trees)).items())),
    )


def _identity(node: Node) -> Hashable:
    if isinstance(node, Statement):
        return (node.evidence and node.evidence.behaviour) or node.text
    return node.guard.text if isinstance(node, Branch) else node


def _places(tree: Character) -> set[tuple[Hashable, _Place]]:
    rules = (rule for section in tree.sections for rule in rules_in(section))
    return {(_identity(rule.statement), (rule.topic, rule.path)) for rule in rules}


def _numbering(
    base: Numbering | None,
    ours: Numbering | None,
    theirs: Numbering | None,
    warn: Callable[[str], None],
) -> Numbering | None:
    if not (ours and theirs) or base in (ours, theirs):
        return changed(base, ours, theirs)
    old = base.places if base else {}
    places = merged_json(old, ours.places, theirs.places)
    if _repeats([*places.values()]) > max(
        _repeats([*side.places.values()]) for side in (ours, theirs)
    ):
        warn("both branches gave one number to new chapters. They are numbered anew.")
        shared = ours.places.items() & theirs.places.items()
        places = {k: n for k, n in places.items() if k in old or (k, n) in shared}
    return Numbering(places, changed(bool(base and base.kept), ours.kept, theirs.kept))


def _repeats(numbers: Sequence[int]) -> int:
    return len(numbers) - len(set(numbers))
