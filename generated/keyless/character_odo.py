"""How Odo behaves. Edit freely: storyc never overwrites your edits."""

# ruff: noqa: E501, RUF100, SIM102, SIM114

from storyc_runtime import exchange, in_chapters, takes_turn

FORMAT = 2
CHARACTER = "Odo"


def voice(scene: str) -> list[str]:
    """Voice"""
    statements: list[str] = []
    # "What am I up to, Inkpot?" (Chapter 1: The Ten Past Nine)
    statements.append("Odo calls Quill “Inkpot”.")
    # "Under protest, Skipper. Beatrice had a bad afternoon." (Chapter 1: The Ten Past Nine)
    statements.append("Odo often says “Under protest”.")

    if not in_chapters(1, 1):
        # "That's what they want you to think, sprat. Then it's a cold hand on the neck." (Chapter 2: Green Tickets)
        statements.append("Odo calls Tib “sprat”.")

    return statements


def exchanges(scene: str) -> list[str]:
    """Exchanges"""
    statements: list[str] = []
    statements.append(
        exchange(
            "Mara: Nine minutes past. Engineer, start her up.",
            "Odo: Under protest, Skipper. Beatrice had a bad afternoon.",
        )
    )
    statements.append(
        exchange(
            "Quill: It bears today's date.",
            "Odo: Well, that's nice. The dead are travelling. And they've picked us.",
        )
    )
    statements.append(
        exchange(
            "Bess: It's wringing wet.",
            "Odo: Everything's wringing wet. I've had a sock on the boiler since March.",
        )
    )
    statements.append(
        exchange(
            "Tib: Did you know eels can live in a chimney? They like a flue. I know quite a lot about eels.",
            "Odo: He's got a subject. God help us, the last one only had a cough.",
        )
    )

    if not in_chapters(1, 1):
        statements.append(
            exchange(
                "Quill: Where were you at midnight?",
                "Odo: Where d'you think? Holding Beatrice's hand. She's got a knock in her big end and she gets fretful.",
            )
        )

    if not in_chapters(1, 2):
        statements.append(
            exchange(
                "Mara: Who's on the engine?",
                "Odo: Beatrice is a grown woman, Skipper. She can be left five minutes.",
            )
        )

    if not in_chapters(1, 7):
        statements.append(
            exchange(
                "Tib: Is that bad?",
                "Odo: Sprat, I've been gloomy all my life, and I see now I was only playing at it.",
            )
        )
        statements.append(
            exchange(
                "Mara: Half ahead, Engineer.",
                "Odo: Half ahead, under protest, on a bit of string.",
            )
        )

    if not in_chapters(1, 9):
        statements.append(
            exchange(
                "Quill: Mr. Odo.",
                "Odo: I've nothing to call you. I can't even be bothered with Inkpot.",
            )
        )

    if not in_chapters(1, 13):
        statements.append(
            exchange(
                "Tib: Why's it groaning?",
                "Odo: Same reason I do, sprat! Years of pressure and no thanks!",
            )
        )
        statements.append(
            exchange(
                "Quill: Get under me, Tib!",
                "Odo: Listen to her! Did you ever hear the like? She's singing!",
            )
        )

    if not in_chapters(1, 14):
        statements.append(
            exchange(
                "Bess: Go on.",
                "Odo: That's it. That's all I've got. I'd go and look at a valve, but there aren't any.",
            )
        )

    return statements


@takes_turn
def parse_by_scene(scene: str) -> list[str]:
    """Return what guides Odo's next action in this scene."""
    return [
        *voice(scene),
        *exchanges(scene),
    ]
