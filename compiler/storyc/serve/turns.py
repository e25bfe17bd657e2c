"""One turn of a character: the new actions move the state on, and then it guides."""

from __future__ import annotations

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from random import Random
from types import ModuleType
from typing import Any

from storyc.module.limits import FORMAT
from storyc.review.turns import dice
from storyc.serve.loading import has_states
from storyc.story.storyline import SCENE_LENGTH
from storyc_runtime import Checker, Guidance, advance, guide, load_state

Saved = dict[str, Any]
# So that a long catching up leaves time for the scene's own questions.
_SHARE_FOR_ACTIONS = 0.5


@dataclass(frozen=True)
class TurnRequest:
    """What a request says of one turn. forms.GuideRequest describes each field."""

    scene: str
    facts: Mapping[str, bool | None] | None = None
    variables: Mapping[str, object] | None = None
    to: str | None = None
    top_k: int | None = None
    max_chars: int | None = None
    state: Saved | str | None = None
    actions: Sequence[str] = ()
    probabilistic: bool = False
    sample: bool = False
    chapter: int | None = None
    seed: int | None = None
    replayed: bool = False
    """Whether the actions are a whole chat, sent again on every turn."""


def take_turn(
    module: ModuleType, turn: TurnRequest, checker: Checker, end: float
) -> tuple[Guidance, Saved | None]:
    """Return the guidance by the time `end`, and the state to save if there is one."""
    keywords: dict[str, Any] = {}
    saved, failure = None, None
    if has_states(module) or turn.state is not None:
        saved, failure = _caught_up(module, turn, checker, end)
        keywords["state"] = saved["state"]
    if turn.chapter is not None:
        keywords["chapter"] = turn.chapter
    keywords |= dice(turn.seed, getattr(module, "FORMAT", FORMAT))
    guidance = guide(
        module,
        turn.scene,
        checker=checker,
        facts=turn.facts,
        variables=turn.variables,
        to=turn.to,
        top_k=turn.top_k,
        max_chars=turn.max_chars,
        deadline=max(0, end - time.monotonic()),
        **keywords,
    )
    if failure:
        said = f"The actions were not applied: send them again. {failure}"
        guidance = guidance._replace(failure=said)
    return guidance, saved


def _addressees(turn: TurnRequest) -> list[str | None]:
    """Return to whom each action is spoken, where that is known."""
    speakers = [action.partition(":")[0] for action in turn.actions]
    if turn.replayed:
        # Else a line that moved the state would no longer do so a turn later.
        return [turn.to if who == speakers[-1] else None for who in speakers]
    return [None for _ in speakers[1:]] + [turn.to for _ in speakers[-1:]]


def _caught_up(
    module: ModuleType, turn: TurnRequest, checker: Checker, end: float
) -> tuple[Saved, str | None]:
    """Apply all the actions or none, so that a client knows what to send again."""
    end -= (end - time.monotonic()) * (1 - _SHARE_FOR_ACTIONS)
    saved = before = load_state(module, turn.state)
    lines = turn.scene.splitlines()
    # The scene may end with the actions, or with the newest of them.
    shared = min(len(lines), len(turn.actions))
    if shared and lines[-shared:] == list(turn.actions[-shared:]):
        del lines[-shared:]
    # Not the seed itself, or a rare state would always come with the same luck.
    rng = Random(None if turn.seed is None else f"state {turn.seed}")
    for action, to in zip(turn.actions, _addressees(turn), strict=True):
        step = advance(
            module,
            saved,
            action,
            scene="\n".join(lines[-SCENE_LENGTH:]),
            checker=checker,
            facts=turn.facts,
            variables=turn.variables,
            to=to,
            deadline=max(0, end - time.monotonic()),
            probabilistic=turn.probabilistic or turn.sample,
            rng=rng if turn.sample else None,
        )
        if step.failure:
            return before, step.failure
        saved = {**step.saved, "guessed": True} if step.guessed else step.saved
        lines.append(action)
    return saved, None
