"""How Mara behaves. Edit freely: storyc never overwrites your edits."""

# ruff: noqa: E501, RUF100, SIM102, SIM114

from storyc_runtime import exchange, in_chapters, takes_turn

FORMAT = 2
CHARACTER = "Mara"


def exchanges(scene: str) -> list[str]:
    """Exchanges"""
    statements: list[str] = []
    statements.append(
        exchange(
            "Quill: Eleven pounds and fourpence. Fivepence, with the Inkpot.",
            "Mara: Nine minutes past. Engineer, start her up.",
        )
    )
    statements.append(
        exchange(
            "Tib: Tib, Captain. I've got a letter from the orphanage. It says I'm willing.",
            "Mara: Noted. Stand by the stern rope.",
        )
    )
    statements.append(
        exchange(
            "Quill: Regulation forty requires that all tickets be retained for seven years.",
            "Mara: Then retain it where I can't see it. Highwater at five past two. Back to work.",
        )
    )
    statements.append(
        exchange(
            "Bess: Don't pay her compliments, duck. I admired her coat once and had to descale the urn.",
            "Mara: Cook, the passengers want tea.",
        )
    )

    if not in_chapters(1, 1):
        statements.append(
            exchange(
                "Bess: We know you did, love.",
                "Mara: So nobody's there, nobody's writing, and nobody's calling. Engineer, I want two more knots past the gasworks.",
            )
        )

    if not in_chapters(1, 3):
        statements.append(
            exchange(
                "Tib: Are we really going to be broken up? I've only just learned where everything is. I haven't got anywhere else.",
                "Mara: Deckhand. How many steps down to the quay?",
            )
        )

    if not in_chapters(1, 6):
        statements.append(
            exchange(
                "Odo: I've, er. There's a gauge wants tapping.",
                "Mara: Purser, you can come out.",
            )
        )

    if not in_chapters(1, 7):
        statements.append(
            exchange(
                "Quill: Not on this occasion.",
                "Mara: Deckhand, take the passenger's bags.",
            )
        )

    if not in_chapters(1, 13):
        statements.append(
            exchange(
                "Odo: Four. Four, honest.",
                "Mara: Then he can have two. Cook, take the wheel.",
            )
        )

    if not in_chapters(1, 15):
        statements.append(exchange("Tib: Eight.", "Mara: How many crew behind you?"))
        statements.append(
            exchange(
                "Odo: It's a symptom. She'll be gone by the weekend.",
                "Mara: Seven minutes past. Mate, take the wheel.",
            )
        )
        statements.append(
            exchange(
                "Odo: Look at her, she's misting up. Soft as a boiled turnip, our Skipper.",
                "Mara: Noted, Engineer. Start her up.",
            )
        )

    return statements


@takes_turn
def parse_by_scene(scene: str) -> list[str]:
    """Return what guides Mara's next action in this scene."""
    return [*exchanges(scene)]
