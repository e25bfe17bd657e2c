"""How Ansell behaves. Edit freely: storyc never overwrites your edits."""

# ruff: noqa: E501, RUF100, SIM102, SIM114

FORMAT = 1
CHARACTER = "Ansell"


def identity(scene: str) -> list[str]:
    """Identity"""
    statements: list[str] = []
    # "She was the only person in the Company who was awake." (Chapter 8: Underby)
    statements.append("Ansell is the one who explains things.")

    return statements


def parse_by_scene(scene: str) -> list[str]:
    """Return what guides Ansell's next action in this scene."""
    return [*identity(scene)]
