"""Early stopping against checking every pair, with published rules as candidates."""

import random
from collections import Counter
from functools import cache, partial
from statistics import mean

from storyc.learn.model.checks import Checks, OneByOne
from storyc.learn.model.judge import FALSE_DISCOVERIES
from storyc.learn.model.presets import PRESETS
from storyc.learn.model.settle import Fate, settle
from storyc.models.statements import StatementJudge
from tests.benchmarks.checker import checker_for
from tests.benchmarks.published import top_candidates
from tests.benchmarks.stories import scored_cast, storyline

# Checking one candidate on every pair takes about a minute.
CANDIDATES = 20
ORDERS = 20
SURE_P = FALSE_DISCOVERIES / PRESETS["default"].candidates
LARGE = 200


def sampled():
    every = [
        (story, name, *candidate)
        for story, names in scored_cast().items()
        for name in names
        for candidate in top_candidates(story, name)
    ]
    return sorted(random.Random(0).sample(every, CANDIDATES), key=every.index)


def verdict_on(checks, question, statement, step=None):
    rows = checks.shuffled(range(len(checks.pairs)))
    outcome, _ = settle(
        rows,
        partial(checks.verdicts, statement),
        question and partial(checks.answers, question),
        SURE_P,
        **({"step": step} if step else {}),
    )
    return outcome.fate if outcome.p <= FALSE_DISCOVERIES else Fate.DISCARD


def replay(story, name, question, statement, judge):
    pairs = storyline(story).pairs_for(name)
    pairs = pairs[: len(pairs) // 2]
    oracle = OneByOne(cache(checker_for(story)), cache(judge.verdict))
    checks = partial(Checks, name, pairs, storyline(story).cast(), oracle)
    whole = verdict_on(checks(), question, statement, len(pairs))
    early = [checks(seed) for seed in range(ORDERS)]
    return {
        "pairs": len(pairs),
        "gated": bool(question),
        "fate": whole,
        "same": mean(verdict_on(each, question, statement) is whole for each in early),
        "calls": mean(each.count for each in early),
        # As published, the question is spared only if the statement holds everywhere.
        "every pair": len(pairs) * (1 if whole is Fate.TRAIT else 2),
    }


def scores(results):
    if not results:
        return None
    calls = sum(each["calls"] for each in results)
    return {
        "candidates": len(results),
        "calls a candidate": calls / len(results),
        "times fewer calls": sum(each["every pair"] for each in results) / calls,
        "same verdict": mean(each["same"] for each in results),
        "fates": Counter(each["fate"].name for each in results),
    }


def measure():
    judge = StatementJudge()
    results = [replay(*candidate, judge) for candidate in sampled()]
    return {
        "all": scores(results),
        f"{LARGE} pairs or more": scores([r for r in results if r["pairs"] >= LARGE]),
        "published as traits": scores([r for r in results if not r["gated"]]),
        "published under a gate": scores([r for r in results if r["gated"]]),
    }
