"""What a compile with a model would send, worked out without sending anything."""

from __future__ import annotations

from storyc.learn.frontend import Inputs
from storyc.learn.llm.cost import Estimate
from storyc.learn.llm.paper.grow import FEWEST_PAIRS, Site
from storyc.learn.llm.paper.learner import PaperLearner
from storyc.learn.llm.paper.propose import A_SAMPLE, CANDIDATES, Proposal
from storyc.llm import Chat, Prompt, estimate_tokens
from storyc.nlp.teacher import action_prompt, scene_prompt

_USUAL = Proposal(
    "Has someone just questioned a decision that this character made?",
    "This character tends to stand by a decision when others question it.",
)


def estimate_paper(inputs: Inputs, chat: Chat) -> Estimate:
    """Return the cost of the first level of one character's trees."""
    name, pairs, learner = inputs.name, inputs.pairs, PaperLearner(inputs, chat)
    model_judges = inputs.settings.judged_by == "model"
    trees = learner.trees(name, pairs)
    proposer = learner.proposer(name, trees)
    sent: list[tuple[Prompt, int]] = []
    actions = scenes = 0
    for tree in trees:
        site = Site(tree.topic, tree.rows)
        groups = proposer.samples(site) if len(tree.rows) >= FEWEST_PAIRS else []
        sent += [(proposer.prompt(site, rows), 1) for rows in groups]
        count = len(groups) * A_SAMPLE
        if count > CANDIDATES:
            sent.append((proposer.merging(site, [_USUAL] * count), 1))
        count = min(count, CANDIDATES)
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
