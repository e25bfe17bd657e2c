"""Keyless rules when only what clusters suggest is tested, as in the paper."""

from unittest.mock import patch

import numpy as np

from storyc.learn.decision_tree.cluster import samples
from storyc.learn.keyless.propose import LexiconProposer
from tests.benchmarks import rules

propose_all = LexiconProposer.propose


def propose_from_clusters(proposer, site):
    record, rows = proposer.record, np.array(site.rows)
    blank = [0.0] * len(record.lexicon.moves)
    scenes = [[*s[-1].chances.values()] if s else blank for s in record.scenes]
    actions = [[*action.chances.values()] for action in record.actions]
    groups = rows[samples(np.array(scenes)[rows], np.array(actions)[rows], seed=0)]

    def suggested(candidate):
        fired = record.where(candidate.condition, candidate.answer)
        both = fired & record.shows(candidate.behaviour)
        return both[groups].sum(axis=1).max() >= 2

    return list(filter(suggested, propose_all(proposer, site)))


def measure():
    with patch.object(LexiconProposer, "propose", propose_from_clusters):
        results = rules.measure(shuffles=1)
    return {key: results[key] for key in list(results)[:4]}
