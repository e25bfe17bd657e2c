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


def voice(scene: str) -> list[str]:
    """Voice"""
    statements: list[str] = []
    statements.append(
        "Ansell has said: “The finding against your sister is to be struck out. They are talking of a statue.”"
    )
    statements.append(
        "Ansell has said: “That was Tuesday. This evening it was sixty-four.”"
    )
    statements.append(
        "Ansell has said: “One cannot charge a toll on a field. Come up. I have something in Left Luggage for you.”"
    )

    return statements


def parse_by_scene(scene: str) -> list[str]:
    """Return what guides Ansell's next action in this scene."""
    return [
        *identity(scene),
        *voice(scene),
    ]
