"""The choices that shape a compile."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from storyc.errors import StorycError
from storyc.variables import Value

JUDGES = ("local", "model")
ENCODERS = ("english", "multilingual")
# A goal is a topic, and is shown in every prompt of its tree.
_LONGEST_GOAL = 200


@dataclass(frozen=True, kw_only=True)
class Settings:
    """How to compile. Each field but `variables` is an option of `storyc compile`."""

    learn_fraction: float = 1.0
    """The first part of each character's lines to learn from. The rest test it."""
    seed: int = 0
    unknown: str = "conditional"
    """What None arms hold: the rule as a "conditional" sentence, or "silent"."""
    encoder: str = "english"
    """Which model tags lines: "multilingual" for a story in another language."""
    states: bool = False
    """Whether to add a state machine, from the profile or else from the story."""
    arcs: bool = False
    """Whether to find how the character changes over the chapters."""
    narrator: str = ""
    """Who tells a story in the first person, and so knows all its narration."""
    variables: Mapping[str, Value] = field(default_factory=dict, hash=False)
    """The defaults of the game's variables, over those that the script declares."""
    model: str = ""
    """The language model that proposes rules. The fields below need one."""
    preset: str = "default"
    """Our procedure, or the published one: "paper"."""
    judge: str = ""
    """Who validates: "local", "model" or a distilled checker's folder."""
    goals: tuple[str, ...] = ()
    """Topics of your own, each of which gets a tree."""
    replies: str = ""
    """A text file in which the model's replies are recorded, to be committed."""

    def __post_init__(self) -> None:
        if not 0 < self.learn_fraction <= 1:
            raise StorycError(
                f"--learn-fraction {self.learn_fraction}: give a number above 0 and "
                "at most 1, such as 0.5 for the first half."
            )
        if self.unknown not in ("conditional", "silent"):
            raise StorycError(f"--unknown {self.unknown}: give conditional or silent.")
        if self.encoder not in ENCODERS:
            raise StorycError(
                f"--encoder {self.encoder}: give {' or '.join(ENCODERS)}."
            )
        for name, default in self.variables.items():
            if not isinstance(default, Value) or (
                isinstance(default, float) and not math.isfinite(default)
            ):
                raise StorycError(
                    f"variables: {name!r} is {default!r:.80}. Give a number, true, "
                    "false or text in quotes, and put a name with a dot in quotes too."
                )
        if self.preset not in ("default", "paper"):
            raise StorycError(f"--preset {self.preset}: give default or paper.")
        if isinstance(self.goals, str) or not all(
            goal.strip() and goal.isprintable() and len(goal) <= _LONGEST_GOAL
            for goal in self.goals
        ):
            raise StorycError(
                f"--goal: give each as one line of at most {_LONGEST_GOAL} characters, "
                'such as "how she treats Finn".'
            )

    @property
    def judged_by(self) -> str:
        """The judge, which is the model itself if none is named."""
        return self.judge or "model"

    def recorded(self) -> dict[str, str | float | list[str]]:
        """Return what a sidecar keeps: nothing that belongs to one machine."""
        keyless: dict[str, str | float | list[str]] = {
            "learn_fraction": self.learn_fraction,
            "seed": self.seed,
            "unknown": self.unknown,
        }
        if self.encoder != "english":
            keyless["encoder"] = self.encoder
        if self.narrator:
            keyless["narrator"] = self.narrator
        keyless |= {name: True for name in ("states", "arcs") if getattr(self, name)}
        if not self.model:
            return keyless
        # A local server may know its model by the path of the file.
        file = Path(self.model)
        return {
            **keyless,
            "model": file.name if file.is_absolute() else self.model,
            "preset": self.preset,
            "judge": self.judged_by if self.judged_by in JUDGES else "distilled",
            "goals": list(self.goals),
        }
