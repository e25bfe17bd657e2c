"""The two procedures: the published one, and ours."""

from __future__ import annotations

from dataclasses import dataclass

from storyc.learn.decision_tree.cluster import MOST_CLUSTERS
from storyc.story.storyline import SCENE_LENGTH


@dataclass(frozen=True)
class Preset:
    """How much is proposed at each node, and how it is validated."""

    samples: int
    candidates: int
    scene_lines: int
    """How much of each scene the proposer reads."""
    relations: int | None
    """The most relation trees, or None for no limit."""
    confirms: bool
    """Whether rules must pass our tests on pairs that did not suggest them."""


PRESETS = {
    "paper": Preset(MOST_CLUSTERS, 8, SCENE_LENGTH, None, confirms=False),
    # Each candidate costs the local judge some seconds, so there are fewer. Short
    # scenes fit a small model's context.
    "default": Preset(3, 5, 4, 4, confirms=True),
}
