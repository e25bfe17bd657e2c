"""How many keyless traits stay as they are when a story grows by its next 5%."""

from statistics import median

from storyc.inputs import learning_pairs
from storyc.learn.keyless.learner import keyless_learner
from storyc.story import Storyline
from storyc.tree import rules_of
from tests.benchmarks.stories import scored_cast, storyline


def learned(story, share, standing):
    actions = storyline(story).actions
    part = Storyline(actions[: int(len(actions) * share)])
    pairs = learning_pairs(part, 1)
    learner = keyless_learner(part, pairs)
    return {
        name: learner.learn(name, pairs.get(name, ()), standing.get(name))
        for name in scored_cast()[story]
    }


def staying(before, after):
    """The share of traits with the same place, words and example afterwards."""
    shares = []
    for name, tree in before.items():
        old = list(rules_of(tree))
        new = set(rules_of(after[name]))
        shares += [sum(rule in new for rule in old) / len(old)] if old else []
    return shares


def measure():
    shares, unsettled = {}, 0
    for story in scored_cast():
        before = learned(story, 0.5, {})
        carried, afresh = learned(story, 0.55, before), learned(story, 0.55, {})
        unsettled += learned(story, 0.55, carried) != carried
        for name, after in (("carried over", carried), ("learned afresh", afresh)):
            shares.setdefault(name, []).extend(staying(before, after))
    return {
        name: {"characters": len(s), "median": median(s), "mean": sum(s) / len(s)}
        for name, s in shares.items()
        if s
    } | {"stories that a further compile would change": unsettled}
