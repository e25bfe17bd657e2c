"""The keyless learner, with one thing changed at a time."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from storyc.evaluate.methods import Guidance, Guide
from storyc.learn.keyless.learner import KeylessLearner
from storyc.learn.origins import Origin, part_of
from storyc.review.ranking import Rank
from storyc.story import Pair
from storyc.tree import Character

PAIR_COUNTS = (16, 32, 64, 128, 256, 512, 1024)
# Few enough that the ranking has something to decide.
TIGHT_TOP_K = 3


def ablations(
    learner: KeylessLearner, guide: Guide, module: Character
) -> Iterator[tuple[str, Guidance]]:
    """Yield the guidance of each variant, which has the module's own exchanges."""
    name, pairs = guide.split.name, guide.split.learning
    exchanges = part_of(module, Origin.EXCHANGES).sections

    def learned(some: Sequence[Pair]) -> Character:
        tree = learner.learn(name, some)
        return replace(tree, sections=(*tree.sections, *exchanges))

    tree = learned(pairs)
    yield "no Top-K", replace(guide, top_k=None).walked(tree)
    for rank in Rank:
        tight = replace(guide, top_k=TIGHT_TOP_K, rank=rank)
        yield f"Top-{TIGHT_TOP_K} by {rank}", tight.walked(tree)
    for count in PAIR_COUNTS:
        fewer = learned(pairs[:count]) if count < len(pairs) else tree
        yield f"up to {count:,} pairs", guide.walked(fewer)
