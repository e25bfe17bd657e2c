"""The choices that shape a compile."""

from __future__ import annotations

from dataclasses import dataclass

from storyc.errors import StorycError


@dataclass(frozen=True, kw_only=True)
class Settings:
    """How to compile. Each field is also an option of `storyc compile`."""

    learn_fraction: float = 1.0
    """The first part of each character's lines to learn from. The rest test it."""
    seed: int = 0
    unknown: str = "conditional"
    """What None arms hold: the rule as a "conditional" sentence, or "silent"."""

    def __post_init__(self) -> None:
        if not 0 < self.learn_fraction <= 1:
            raise StorycError(
                f"--learn-fraction {self.learn_fraction}: give a number above 0 and "
                "at most 1, such as 0.5 for the first half."
            )
        if self.unknown not in ("conditional", "silent"):
            raise StorycError(f"--unknown {self.unknown}: give conditional or silent.")
