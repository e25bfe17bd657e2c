"""The benchmark's stories, which lie beside the checkout and never enter it."""

import json
from functools import cache
from pathlib import Path

from storyc.story import read_story

BENCHMARK = Path(__file__).resolve().parents[3] / "shared" / "benchmark"


def path_of(story):
    return BENCHMARK / "storylines" / f"{story}.json"


@cache
def storyline(story):
    return read_story(path_of(story))


def scored_cast():
    return json.loads((BENCHMARK / "cast.json").read_text(encoding="utf-8"))


def kind_of(story):
    actions = storyline(story).actions
    return (
        "dialogue" if sum(a.spoken for a in actions) > len(actions) / 2 else "narration"
    )


def labels(name):
    rows = (BENCHMARK / "labels" / f"{name}.jsonl").read_text(encoding="utf-8")
    return [json.loads(row) for row in rows.splitlines()]
