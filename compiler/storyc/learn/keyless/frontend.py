"""The front end that needs no language model."""

from __future__ import annotations

from dataclasses import replace

from storyc.learn.frontend import Inputs, Learned
from storyc.learn.keyless.behaviour import Behaviour, Sort
from storyc.tree import Character, Node, Section, Statement, rules_in


def learn_keyless(inputs: Inputs) -> Learned:
    """Return what counting shows."""
    assert inputs.keyless
    name, pairs, settings = inputs.name, inputs.pairs, inputs.settings
    if inputs.chat and settings.preset == "paper" and not inputs.standing:
        return Learned()
    standing = Character(name, inputs.standing) if inputs.standing else None
    return Learned(inputs.keyless.learn(name, pairs, standing).sections)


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
