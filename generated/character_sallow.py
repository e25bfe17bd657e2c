"""How Sallow behaves. Edit freely: storyc never overwrites your edits."""

# ruff: noqa: E501, RUF100, SIM102, SIM114

FORMAT = 1
CHARACTER = "Sallow"


def voice(scene: str) -> list[str]:
    """Voice"""
    statements: list[str] = []
    # "Captain! And the dear old crew of the dear old Occasionally." (Chapter 4: The Commissioner)
    statements.append("Sallow speaks in exclamations.")

    return statements


def parse_by_scene(scene: str) -> list[str]:
    """Return what guides Sallow's next action in this scene."""
    return [*voice(scene)]
