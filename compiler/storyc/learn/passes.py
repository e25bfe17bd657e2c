"""The passes: functions from tree to tree, run after the front ends."""

from __future__ import annotations

from dataclasses import replace

from storyc.learn.frontend import Inputs
from storyc.learn.keyless.behaviour import Behaviour, Sort
from storyc.learn.origins import Origin, part_of
from storyc.learn.recall import lines_to_recall
from storyc.learn.registry import FRONT_ENDS
from storyc.learn.spoilers import with_spoiler_guards, without_spoiler_guards
from storyc.tree import (
    Branch,
    Character,
    Node,
    Statement,
    mapped,
    rules_of,
    with_variables,
)
from storyc.variables import Comparison


def prune_keyless(tree: Character, inputs: Inputs) -> Character:
    """Beside a model's sections, keep only the turns of phrase that they lack."""
    modelled = part_of(tree, Origin.MODEL)
    if not modelled.sections:
        return tree
    said = " ".join(rule.statement.text for rule in rules_of(modelled)).casefold()

    def adds(node: Node) -> bool:
        evidence = node.evidence if isinstance(node, Statement) else None
        does = Behaviour.from_key(evidence.behaviour) if evidence else None
        if does is None or does.sort is not Sort.SAYING:
            return False
        return does.about.casefold() not in said

    sections = []
    for section in tree.sections:
        if section.origin != Origin.KEYLESS:
            sections.append(section)
        elif body := tuple(filter(adds, section.body)):
            sections.append(replace(section, body=body))
    return replace(tree, sections=tuple(sections))


def guard_spoilers(tree: Character, inputs: Inputs) -> Character:
    """Hold each rule back until the story and the route have reached it."""
    if not inputs.keyless:
        return tree
    origins = {each.origin for each in FRONT_ENDS if each.from_story}
    told = tuple(each for each in tree.sections if each.origin in origins)
    guarded = iter(with_spoiler_guards(without_spoiler_guards(told), inputs))
    sections = (next(guarded) if x.origin in origins else x for x in tree.sections)
    return replace(tree, sections=tuple(sections))


def empty_none_arms(tree: Character, inputs: Inputs) -> Character:
    """With `--unknown silent`, say nothing where a question is not answered."""
    if inputs.settings.unknown != "silent":
        return tree

    def emptied(node: Node) -> Node:
        return replace(node, unknown=()) if isinstance(node, Branch) else node

    return replace(tree, sections=tuple(mapped(x, emptied) for x in tree.sections))


def declare_variables(tree: Character, inputs: Inputs) -> Character:
    """Give a default to each variable that a guard or a line for recall tests."""
    routed = inputs.pairs and any(each.conditions for each in inputs.story.actions)
    lines = lines_to_recall(inputs) if routed else []
    tests = dict.fromkeys(Comparison(*each) for line in lines for each in line.when)
    return with_variables(tree, inputs.story.variables, tests)


PASSES = (prune_keyless, guard_spoilers, empty_none_arms, declare_variables)


def run_passes(tree: Character, inputs: Inputs) -> Character:
    """Return the tree after every pass, in order."""
    for each in PASSES:
        tree = each(tree, inputs)
    return tree
