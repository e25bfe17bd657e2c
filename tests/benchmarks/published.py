"""The trees that the method's authors learned with GPT-4.1."""

import json

from tests.benchmarks.stories import BENCHMARK


def published_path(story, name):
    return BENCHMARK / "published-trees" / story / f"{name}.json"


def top_candidates(story, name):
    """Return (question or None, statement) for the rules decided at a topic's root."""
    tree = json.loads(published_path(story, name).read_text(encoding="utf-8"))
    found = []
    for root in tree["topics"].values():
        found += [(None, statement) for statement in root["statements"]]
        found += [
            (branch["question"], statement)
            for branch in root["branches"]
            if not branch["node"]["branches"]
            for statement in branch["node"]["statements"]
        ]
    return found
