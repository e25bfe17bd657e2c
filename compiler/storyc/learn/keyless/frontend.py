"""The front end that needs no language model."""

from __future__ import annotations

from dataclasses import replace

from storyc.learn.frontend import Lesson, Material
from storyc.learn.keyless.behaviour import Behaviour, Sort
from storyc.learn.keyless.trial import held_up
from storyc.tree import Character, Node, Section, Statement, rules_in, rules_of

# With fewer firings than this, a ratio would be mostly luck.
_FEWEST_FIRINGS = 10
# The lift below which a recompile would drop a rule.
_NEAR_CHANCE = 1.25


def learn_keyless(material: Material) -> Lesson:
    """Return what counting shows, and how its rules fare on other scenes."""
    assert material.keyless
    name, pairs, settings = material.name, material.pairs, material.settings
    if material.chat and settings.preset == "paper" and not material.standing:
        return Lesson()
    standing = Character(name, material.standing) if material.standing else None
    tree = material.keyless.learn(name, pairs, standing)
    if material.chat or not any(rule.gated for rule in rules_of(tree)):
        return Lesson(tree.sections)
    unseen = material.story.pairs_for(name)[len(pairs) :]
    holdout = held_up(material.keyless, tree, pairs, unseen, settings.seed)
    notes = ["Rules fired too seldom on unseen scenes to say how they hold."]
    if holdout.fired >= _FEWEST_FIRINGS:
        where = "On later scenes" if unseen else "In trials on scenes set aside"
        notes = [f"{where}, rules {holdout.in_words}."]
        if holdout.lift < _NEAR_CHANCE:
            notes.append("That is about chance, so read each rule before you keep it.")
    return Lesson(tree.sections, tuple(notes), holdout=holdout)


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
        is_saying = does is not None and does.sort is Sort.SAYING
        return does is not None and is_saying and does.about.casefold() not in said

    kept = (replace(each, body=tuple(filter(adds, each.body))) for each in keyless)
    return tuple(each for each in kept if each.body)
