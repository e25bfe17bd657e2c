"""How Odo behaves. Edit freely: storyc never overwrites your edits."""

# ruff: noqa: E501, RUF100, SIM102, SIM114

from storyc_runtime import exchange

FORMAT = 2
CHARACTER = "Odo"


def voice(scene: str) -> list[str]:
    """Voice"""
    statements: list[str] = []
    # "What am I up to, Inkpot?" (Chapter 1: The Ten Past Nine)
    statements.append("Odo calls Quill “Inkpot”.")
    # "That's what they want you to think, sprat. Then it's a cold hand on the neck." (Chapter 2: Green Tickets)
    statements.append("Odo calls Tib “sprat”.")
    # "Under protest, Skipper. Beatrice had a bad afternoon." (Chapter 1: The Ten Past Nine)
    statements.append("Odo often says “Under protest”.")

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
            "Tib: Is that bad?",
            "Odo: Sprat, I've been gloomy all my life, and I see now I was only playing at it.",
        )
    )
    statements.append(
        exchange(
            "Quill: Where were you at midnight?",
            "Odo: Where d'you think? Holding Beatrice's hand. She's got a knock in her big end and she gets fretful.",
        )
    )
    statements.append(
        exchange(
            "Quill: Mr. Odo.",
            "Odo: I've nothing to call you. I can't even be bothered with Inkpot.",
        )
    )
    statements.append(
        exchange(
            "Bess: Go on.",
            "Odo: That's it. That's all I've got. I'd go and look at a valve, but there aren't any.",
        )
    )
    statements.append(
        exchange(
            "Mara: Nine minutes past. Start her up.",
            "Odo: Under protest. Come on, Beatrice. Come on, my old love. I never left, I was only behind the fence.",
        )
    )
    statements.append(
        exchange(
            "Mara: Against what?",
            "Odo: I'll think of something. It's all going so well, it can't be healthy.",
        )
    )
    statements.append(
        exchange(
            "Tib: But it could be all right.",
            "Odo: It could, sprat. That's what makes it so cruel.",
        )
    )
    statements.append(
        exchange(
            "Bess: He was down there till two, knitting her a cover.",
            "Odo: Young Beatrice feels the cold. She's got her mother's whistle, you know. I had it put in.",
        )
    )
    statements.append(
        exchange(
            "Tib: Oh, Odo. Does she need it?",
            "Odo: Only to stop her going faster and faster till she bursts. I'll have to do it by hand, with string.",
        )
    )
    statements.append(
        exchange(
            "Quill: Conversations between officers are confidential under regulation fifty-one.",
            "Odo: You've gone pink, Inkpot. Did he let you stand on the carpet?",
        )
    )
    statements.append(
        exchange("Bess: I'll do a pie.", "Odo: It'll end in a wet grave. What time?")
    )

    return statements


def parse_by_scene(scene: str) -> list[str]:
    """Return what guides Odo's next action in this scene."""
    return [
        *voice(scene),
        *exchanges(scene),
    ]
