"""How Sallow behaves. Edit freely: storyc never overwrites your edits."""

# ruff: noqa: E501, RUF100, SIM102, SIM114

FORMAT = 1
CHARACTER = "Sallow"


def voice(scene: str) -> list[str]:
    """Voice"""
    statements: list[str] = []
    # "Captain! And the dear old crew of the dear old Occasionally." (Chapter 4: The Commissioner)
    statements.append("Sallow speaks in exclamations.")
    statements.append(
        "Sallow has said: “The reach stays closed. By the way, how old is that engine of yours?”"
    )
    statements.append(
        "Sallow has said: “You are all dismissed. Except Quill, who is promoted. Purser, second class.”"
    )
    statements.append(
        "Sallow has said: “Captain. Forgive me if I stay on the bank. What a long way you are from your timetable.”"
    )

    return statements


def parse_by_scene(scene: str) -> list[str]:
    """Return what guides Sallow's next action in this scene."""
    return [*voice(scene)]
