"""Whether keyless rules are real and hold on second halves. Only narration has any."""

import random
from dataclasses import replace
from functools import cache
from itertools import combinations
from statistics import median

from storyc.compiling import keyless_learner, learning_pairs
from storyc.learn.frontend import Holdout
from storyc.learn.keyless.holdout import hold_out
from storyc.tree import Branch, reach, rules_of
from tests.benchmarks.stories import kind_of, scored_cast, storyline
from tests.trees import branches_of

SHUFFLES = 3
MANY_PAIRS = 100


def shuffled(pairs, rng):
    """Keep the scenes in place, and deal the character's actions among them."""
    actions = rng.sample([pair.action for pair in pairs], len(pairs))
    return [replace(p, action=a) for p, a in zip(pairs, actions, strict=True)]


@cache
def learner_for(story, shuffle=None):
    pairs = learning_pairs(storyline(story), 0.5)
    if shuffle is not None:
        rng = random.Random(shuffle)
        pairs = {name: shuffled(own, rng) for name, own in pairs.items()}
    return keyless_learner(storyline(story), pairs), pairs


def trees_of(story, shuffle=None):
    learner, pairs = learner_for(story, shuffle)
    return [learner.learn(name, pairs[name]) for name in scored_cast()[story]]


def gated(tree):
    return [rule for rule in rules_of(tree) if rule.gated]


def overlap(one, other, gated_only):
    """Shared rules, and the smaller module's count, with the owners' names hidden."""
    ours, theirs = (
        {
            repr(([(q.text, a) for q, a in r.path], r.statement.text)).replace(
                t.name, "_"
            )
            for r in rules_of(t)
            if r.gated or not (r.path or gated_only)
        }
        for t in (one, other)
    )
    return len(ours & theirs), min(len(ours), len(theirs))


def repeats(tree, rng):
    """Whether any of many random mixes of answers gives one statement twice."""
    for _ in range(200):
        ask = cache(lambda question: rng.choice((True, True, False, None)))
        texts = [rule.statement.text for rule in reach(tree, ask)]
        if len(texts) != len(set(texts)):
            return True
    return False


def is_dead(branch):
    inside = branch.yes + branch.no + branch.unknown
    return all(isinstance(node, Branch) and is_dead(node) for node in inside)


def measure(shuffles=SHUFFLES):
    narrated = (story for story in scored_cast() if kind_of(story) == "narration")
    trees = {story: trees_of(story) for story in narrated}
    everyone = [tree for cast in trees.values() for tree in cast]
    rules = [rule for tree in everyone for rule in gated(tree)]
    by_chance = sum(
        len(gated(tree))
        for story in trees
        for shuffle in range(shuffles)
        for tree in trees_of(story, shuffle)
    )
    held, counts = Holdout(), []
    for story, cast in trees.items():
        learner, pairs = learner_for(story)
        for tree in cast:
            seen = len(pairs[tree.name])
            later = storyline(story).pairs_for(tree.name)[seen:]
            held += hold_out(rules_of(tree), learner.record(tree.name, later))
            counts += [len(gated(tree))] if seen >= MANY_PAIRS else []
    couples = [two for cast in trees.values() for two in combinations(cast, 2)]
    shared = [overlap(*two, gated_only=False) for two in couples]
    shared_gated = [overlap(*two, gated_only=True) for two in couples]
    rng = random.Random(0)
    return {
        "gated rules": len(rules),
        "on shuffled stories, as a share": by_chance / shuffles / len(rules),
        "lift": {"lift": held.lift, "fired": held.fired, "shown": held.shown},
        "median gated rules, 100+ pairs": median(counts),
        "nested rules": sum(len(rule.path) > 1 for rule in rules),
        "rules in False arms": sum(any(not a for _, a in r.path) for r in rules),
        "dead gates": sum(
            is_dead(b)
            for t in everyone
            for s in t.sections
            for b in branches_of(s.body)
        ),
        "modules that can repeat a statement": sum(repeats(t, rng) for t in everyone),
        "shared by two characters": {
            "all rules, worst couple": max(n / max(of, 1) for n, of in shared),
            "gated rules, all couples": sum(n for n, _ in shared_gated)
            / max(1, sum(of for _, of in shared_gated)),
            "couples sharing a third of all rules": sum(
                0 < of <= 3 * n for n, of in shared
            ),
            "couples": len(couples),
            "couples sharing a third of gated rules": sum(
                0 < of <= 3 * n for n, of in shared_gated
            ),
        },
    }
