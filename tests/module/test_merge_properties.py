from dataclasses import replace

import pytest

from storyc.module.branches.joining import join
from storyc.module.emit import emit
from storyc.module.merge.merging import Merged, merge_module
from storyc.module.parse import parse
from storyc.module.sidecar import Edits, Sidecar
from tests.benchmarks.merge import measure, measure_branches
from tests.module.merging.branches import play_branches
from tests.module.merging.oracle import play
from tests.trees import random_tree, with_exchanges


def test_random_histories_lose_nothing_and_mostly_merge_cleanly():
    found = measure(40)
    assert found["faults"] == []
    assert 0 < found["conflict_rate"] < 0.3


def test_random_branches_join_and_lose_nothing():
    found = measure_branches(3)
    assert found["faults"] == [] and found["with_git_markers"] < found["cases"]


def test_the_oracle_catches_a_join_that_keeps_only_our_sidecar():
    def take_ours(module, sides, prefer):
        joined = join(module, sides, prefer)
        return replace(joined, files=joined.files._replace(sidecar=sides[1].sidecar))

    faults = (kind for seed in range(20) for kind in play_branches(seed, take_ours))
    assert any("counts as a hand edit" in kind for kind in faults)


def few_words(rng):
    return rng.choice(["_", "Mara", "Is it late?", "statements"])


@pytest.mark.parametrize("seed", range(15))
def test_with_repeated_texts_a_commented_module_still_becomes_the_new_tree(seed):
    old, new = (
        with_exchanges(replace(random_tree(s, few_words), name="Mara"), s, few_words)
        for s in (seed, seed + 1)
    )
    module = emit(old).encode() + b"# mine\n"
    merged = merge_module(module, Sidecar(old, {}), new, "m.py", {})
    assert not merged.conflicts
    assert parse(merged.source) == new and merged.source.endswith(b"# mine\n")


def overwrite(module, last, learned, file, prefer):
    return Merged(emit(learned).encode(), False)


def ignore_the_story(module, last, learned, file, prefer):
    return Merged(module, True)


def forget(module, last, *others):
    return merge_module(module, replace(last, edits=Edits()), *others)


@pytest.mark.parametrize(
    "merge, seeds, fault",
    [
        (overwrite, range(5), "an edit was lost"),
        (ignore_the_story, range(5), "a learned rule is missing"),
        (forget, [13], "a removed rule came back"),
    ],
)
def test_the_oracle_catches_a_faulty_merge(merge, seeds, fault):
    rounds = (happened for seed in seeds for happened in play(seed, merge))
    assert any(fault in kind for happened in rounds for kind in happened)
