"""The papers' measure: a model plays the next action, and a judge scores it."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from storyc.evaluate.methods import Guidance
from storyc.evaluate.splits import Split
from storyc.learn.significance import Numbers
from storyc.models import roleplay
from storyc.models.chat import Chat
from storyc.progress import Progress

PLAYED = "played"


@dataclass(frozen=True)
class Troupe:
    """Who plays, who judges, and how many tries Best@K allows."""

    actor: Chat
    judge: Chat
    best_of: int = 1

    def scores(
        self, split: Split, guidance: Guidance, progress: Progress
    ) -> tuple[dict[str, Numbers], int]:
        """Return each scene's scores, and how many replies could not be read.

        Those have no score: a scene with nothing else is NaN.
        """
        # The first try is the model's likeliest, and the others are sampled.
        prompts = [
            replace(
                roleplay.acting_prompt(split.name, pair.scene_text, said), draw=draw
            )
            for pair, said in zip(split.scored, guidance, strict=True)
            for draw in range(self.best_of)
        ]
        judged = {
            at: roleplay.judging_prompt(
                split.name, split.scored[at // self.best_of].action.in_scene, action
            )
            for at, action in enumerate(roleplay.act(self.actor, prompts, progress))
            if action is not None
        }
        scores = np.full(len(prompts), np.nan)
        verdicts = roleplay.judge(self.judge, list(judged.values()), progress)
        scores[list(judged)] = [roleplay.SCORES.get(each, np.nan) for each in verdicts]
        tries = scores.reshape(-1, self.best_of)
        found = {PLAYED: tries[:, 0]}
        if self.best_of > 1:
            found[f"best of {self.best_of}"] = np.fmax.reduce(tries, axis=1)
        return found, int(np.isnan(scores).sum())
