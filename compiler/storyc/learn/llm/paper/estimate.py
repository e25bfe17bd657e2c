"""What a compile with a model would send, worked out without sending anything."""

from __future__ import annotations

from collections.abc import Sequence

from storyc.learn.frontend import Inputs
from storyc.learn.llm.cost import Estimate
from storyc.learn.llm.paper.grow import FEWEST_PAIRS, Site
from storyc.learn.llm.paper.learner import PaperLearner
from storyc.learn.llm.paper.propose import A_SAMPLE, CANDIDATES, Proposal
from storyc.llm import Chat, Prompt, estimate_tokens
from storyc.nlp.teacher import MOST_CHECKS, action_prompt, scene_prompt
from storyc.story.storyline import Pair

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
    local_checks = 0
    for tree in trees:
        site = Site(tree.topic, tree.rows)
        groups = proposer.samples(site) if len(tree.rows) >= FEWEST_PAIRS else []
        sent += [(proposer.prompt(site, rows), 1) for rows in groups]
        count = len(groups) * A_SAMPLE
        if count > CANDIDATES:
            sent.append((proposer.merging(site, [_USUAL] * count), 1))
        count = min(count, CANDIDATES)
        if model_judges and count:
            sent += _checks(name, [pairs[row] for row in tree.rows], count)
        else:
            local_checks += 2 * count * len(tree.rows)
    return Estimate(
        name,
        sum(times for _, times in sent),
        sum(estimate_tokens(prompt) * times for prompt, times in sent),
        sum(prompt.max_tokens * times for prompt, times in sent),
        local_checks,
    )


def _checks(name: str, pairs: Sequence[Pair], count: int) -> list[tuple[Prompt, int]]:
    """Return a node's requests, if none of its `count` candidates is a trait."""
    actions = [pair.action.in_scene for pair in pairs]
    runs = (actions[at : at + MOST_CHECKS] for at in range(0, len(pairs), MOST_CHECKS))
    usual = sorted(pairs, key=lambda pair: len(pair.scene_text))[len(pairs) // 2]
    return [
        *((action_prompt(name, run, _USUAL.statement), count) for run in runs),
        (scene_prompt(usual.scene_text, [_USUAL.question] * count), len(pairs)),
    ]
