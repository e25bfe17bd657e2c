"""What a compile with a model would send, worked out without sending anything."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from storyc.learn.decision_tree.grow import FEWEST_PAIRS, Site
from storyc.learn.model.learner import TRIED, ModelLearner
from storyc.learn.model.propose import A_SAMPLE, Candidate
from storyc.models.chat import Prompt, estimate_tokens
from storyc.models.teacher import action_prompt, scene_prompt
from storyc.story.storyline import Pair

# Checks that settle a candidate, on average in tests/benchmarks/validation.py.
USUAL_CHECKS = 48
_USUAL = Candidate(
    "Has someone just questioned a decision that this character made?",
    "This character tends to stand by a decision when others question it.",
)


@dataclass(frozen=True)
class Estimate:
    """The cost of the first level of one character's trees."""

    name: str
    requests: int
    prompt_tokens: int
    reply_tokens: int
    """The most that the replies are allowed."""
    local_checks: int


def estimate(
    learner: ModelLearner, name: str, pairs: Sequence[Pair], model_judges: bool
) -> Estimate:
    """Return the cost of learning from these pairs with an empty cache."""
    preset, trees = learner.preset, learner.trees(name, pairs)
    proposer = learner.proposer(name, trees)
    sent: list[tuple[Prompt, int]] = []
    actions = scenes = 0
    for tree in trees:
        site = Site(tree.topic, tree.rows)
        groups = proposer.samples(site) if len(tree.rows) >= FEWEST_PAIRS else []
        sent += [(proposer.prompt(site, rows), 1) for rows in groups]
        count = len(groups) * A_SAMPLE
        if count > preset.candidates:
            sent.append((proposer.merging(site, [_USUAL] * count), 1))
        count = min(count, preset.candidates)
        if preset.confirms:
            actions += count * min(len(tree.rows), USUAL_CHECKS + TRIED)
        else:
            actions += count * len(tree.rows)
            scenes += count * len(tree.rows)
    if model_judges and pairs:
        usual = sorted(pairs, key=lambda pair: len(pair.scene_text))[len(pairs) // 2]
        sent += [
            (action_prompt(name, usual.action.in_scene, _USUAL.statement), actions),
            (scene_prompt(usual.scene_text, _USUAL.question), scenes),
        ]
    return Estimate(
        name,
        sum(times for _, times in sent),
        sum(estimate_tokens(prompt) * times for prompt, times in sent),
        sum(prompt.max_tokens * times for prompt, times in sent),
        0 if model_judges else actions + scenes,
    )
