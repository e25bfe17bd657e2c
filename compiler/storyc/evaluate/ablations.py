"""The keyless learner, with one thing changed at a time."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from storyc.evaluate.methods import Guidance, Guide
from storyc.learn.decision_tree.cluster import samples
from storyc.learn.decision_tree.grow import DEPTH_LIMIT, Finding, Site
from storyc.learn.keyless.evidence import supported, tally
from storyc.learn.keyless.judge import TagJudge
from storyc.learn.keyless.learner import KeylessLearner, grown
from storyc.learn.keyless.propose import FEWEST_SHOWN, Candidate, LexiconProposer
from storyc.learn.origins import Origin, part_of
from storyc.review.ranking import Rank
from storyc.story import Pair
from storyc.tree import Character, Section

PAIR_COUNTS = (16, 32, 64, 128, 256, 512, 1024)
# Few enough that the ranking has something to decide.
TIGHT_TOP_K = 3
# As many as the published method keeps at a node.
UNTESTED = 8


def ablations(
    learner: KeylessLearner, guide: Guide, module: Character
) -> Iterator[tuple[str, Guidance]]:
    """Yield the guidance of each variant, which has the module's own exchanges."""
    name, pairs = guide.split.name, guide.split.learning
    exchanges = part_of(module, Origin.EXCHANGES).sections

    def learned(some: Sequence[Pair] = pairs, **options: Any) -> Character:
        tree = learner.learn(name, some, **options)
        return replace(tree, sections=(*tree.sections, *exchanges))

    growths = {"no validation": unvalidated, "with clustering": clustered}
    for label, grow in growths.items():
        yield label, guide.walked(learned(grow=grow))
    for depth in range(DEPTH_LIMIT):
        tree = learned(grow=partial(grown, depth=depth))
        yield f"depth {depth}", guide.walked(tree)
    tree = learned()
    yield "no Top-K", replace(guide, top_k=None).walked(tree)
    for rank in Rank:
        tight = replace(guide, top_k=TIGHT_TOP_K, rank=rank)
        yield f"Top-{TIGHT_TOP_K} by {rank}", tight.walked(tree)
    for count in PAIR_COUNTS:
        fewer = learned(pairs[:count]) if count < len(pairs) else tree
        yield f"up to {count:,} pairs", guide.walked(fewer)


def unvalidated(proposer: LexiconProposer) -> tuple[Section, ...]:
    """Keep the proposer's first guesses untested."""
    return grown(proposer, depth=1, judge=_Credulous)


def clustered(proposer: LexiconProposer) -> tuple[Section, ...]:
    """Test only what a cluster of like pairs suggests, as the published method does."""
    return grown(proposer, judge=_Choosy)


class _Credulous(TagJudge):
    def validate(self, site: Site, candidates: Sequence[Candidate]) -> list[Finding]:
        record, findings = self._record, []
        for each in sorted(candidates, key=lambda each: -each.weight)[:UNTESTED]:
            shown, scenes = record.shows(each.behaviour), self._fired(each)
            counts = tally(shown, scenes), tally(shown, np.ones_like(shown))
            said = supported(
                each.statement, record, each.behaviour.key, shown.astype(float), counts
            )
            findings.append(Finding(said, self._gate(each), each.answer))
        return findings


class _Choosy(TagJudge):
    def validate(self, site: Site, candidates: Sequence[Candidate]) -> list[Finding]:
        record, rows = self._record, np.array(site.rows)
        blank = [0.0] * len(record.lexicon.moves)
        scenes = [[*s[-1].chances.values()] if s else blank for s in record.scenes]
        actions = [[*action.chances.values()] for action in record.actions]
        groups = rows[samples(np.array(scenes)[rows], np.array(actions)[rows], seed=0)]

        def suggested(candidate: Candidate) -> bool:
            both = self._fired(candidate) & record.shows(candidate.behaviour)
            return bool(both[groups].sum(axis=1).max() >= FEWEST_SHOWN)

        return super().validate(site, list(filter(suggested, candidates)))
