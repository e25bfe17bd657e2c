"""The front ends that a compile runs, in the order of their sections in a module."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass

from storyc.learn.arcs.learner import learn_arcs
from storyc.learn.exchanges import learn_exchanges
from storyc.learn.frontend import Inputs, Learned
from storyc.learn.keyless.frontend import learn_keyless
from storyc.learn.llm.cost import Estimate
from storyc.learn.llm.learner import estimate_with_model, learn_with_model
from storyc.learn.origins import Origin
from storyc.learn.profile.learner import learn_profile
from storyc.learn.states.learner import learn_states


@dataclass(frozen=True)
class FrontEnd:
    """A way to learn some of a character's sections."""

    origin: Origin
    learn: Callable[[Inputs], Learned]
    wanted: Callable[[Inputs], object]
    """Whether it runs. If not, what it learned last time is kept."""
    _: KW_ONLY
    option: str = ""
    """What runs it, for telling the writer that its old sections were not checked."""
    from_story: bool = False
    """Whether its statements are held back until the story has reached them."""
    by_chapter: bool = False
    """Whether its sections need the story's number of chapters."""
    oldest_format: int = 1
    """It learns afresh over a sidecar of an older format."""
    estimate: Callable[[Inputs], Estimate] | None = None
    """What it would ask of a model, for --dry-run."""


FRONT_ENDS = [
    FrontEnd(Origin.PROFILE, learn_profile, lambda x: x.profile, option="--profile"),
    FrontEnd(
        Origin.KEYLESS,
        learn_keyless,
        lambda x: x.keyless,
        from_story=True,
        # Format 1 let in keyless statements that are false or silly.
        oldest_format=2,
    ),
    FrontEnd(
        Origin.MODEL,
        learn_with_model,
        lambda x: x.chat and x.pairs,
        option="--model",
        from_story=True,
        estimate=estimate_with_model,
    ),
    FrontEnd(
        Origin.EXCHANGES,
        learn_exchanges,
        lambda x: x.keyless,
        option="a story",
        from_story=True,
    ),
    FrontEnd(
        Origin.ARCS,
        learn_arcs,
        lambda x: x.settings.arcs,
        option="--arcs",
        by_chapter=True,
    ),
    FrontEnd(
        Origin.STATES, learn_states, lambda x: x.settings.states, option="--states"
    ),
]
