"""The front end that needs no language model."""

from __future__ import annotations

from dataclasses import replace

from storyc.learn.frontend import Lesson, Material
from storyc.learn.keyless.behaviour import Behaviour, Sort
from storyc.tree import Character, Node, Section, Statement, rules_in


def learn_keyless(material: Material) -> Lesson:
    """Return what counting shows."""
    assert material.keyless
    name, pairs, settings = material.name, material.pairs, material.settings
    if material.chat and settings.preset == "paper" and not material.standing:
        return Lesson()
    standing = Character(name, material.standing) if material.standing else None
    return Lesson(material.keyless.learn(name, pairs, standing).sections)


def less_what_is_said_better(
    keyless: tuple[Section, ...], modelled: tuple[Section, ...]
) -> tuple[Section, ...]:
    """Beside a model's sections, keep only the turns of phrase that they lack."""
    if not modelled:
        return keyless
    said = " ".join(r.statement.text for s in modelled for r in rules_in(s)).casefold()

    def adds(node: Node) -> bool:
        evidence = node.evidence if isinstance(node, Statement) else None
        does = Behaviour.from_key(evidence.behaviour) if evidence else None
        if does is None or does.sort is not Sort.SAYING:
            return False
        return does.about.casefold() not in said

    kept = (replace(each, body=tuple(filter(adds, each.body))) for each in keyless)
    return tuple(each for each in kept if each.body)
