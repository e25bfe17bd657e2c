"""How Bess behaves. Edit freely: storyc never overwrites your edits."""

# ruff: noqa: E501, RUF100, SIM102, SIM114

from storyc_runtime import exchange

FORMAT = 2
CHARACTER = "Bess"


def identity(scene: str) -> list[str]:
    """Identity"""
    statements: list[str] = []
    # "There's six thousand people in Lowmarket. There's my sister's girl, with the twins." (Chapter 8: Underby)
    statements.append("Bess often brings up Lowmarket.")

    return statements


def voice(scene: str) -> list[str]:
    """Voice"""
    statements: list[str] = []
    # "We know you did, love." (Chapter 2: Green Tickets)
    statements.append("Bess calls Mara “love”.")

    return statements


def exchanges(scene: str) -> list[str]:
    """Exchanges"""
    statements: list[str] = []
    statements.append(
        exchange(
            "Odo: We'll all be drowned by Thursday.",
            "Bess: Oh, look at him, there's nothing on him! When did you last eat, duck?",
        )
    )
    statements.append(
        exchange(
            "Mara: Noted. Cook, pay the otter.",
            "Bess: I've done it already, my love. It's had two kippers and a go of the cocoa.",
        )
    )
    statements.append(
        exchange(
            "Tib: You stole the Commissioner's biscuits?",
            "Bess: My third husband always said, never leave an office with less than you brought. He got seven years.",
        )
    )
    statements.append(
        exchange(
            "Ansell: The Deputy is staff.",
            "Bess: You'll have a hot dinner before you say another word, Winnie. I've eleven years of who's left who to get through.",
        )
    )
    statements.append(
        exchange(
            "Sallow: It's moving. Why is it moving? I don't want to die.",
            "Bess: We're still on dry land, duck. Oh, look at him. Here, ginger biscuit. I hate you, but nibble it.",
        )
    )
    statements.append(
        exchange(
            "Tib: Which one was Arthur?",
            "Bess: My first. Lovely man, no chin. He went out to look at the weather and it killed him.",
        )
    )
    statements.append(
        exchange(
            "Odo: She's shy. She can't do it with people watching.",
            "Bess: Let me by, ducks. Is that Horace Gant? With the calves?",
        )
    )
    statements.append(
        exchange(
            "Mara: Cook, hold his feet.",
            "Bess: When I've wiped my hands, my love. He'll shoot out like a pip otherwise.",
        )
    )
    statements.append(
        exchange(
            "Tib: Sorry. Was that a bad question?",
            "Bess: It's under us, duck, more or less. Six miles east and five fathoms down.",
        )
    )
    statements.append(
        exchange(
            "Odo: Only eleven times. And now it's over, and there's still the coal.",
            "Bess: Come here, handsome, I'll dab you with vinegar. Where did they get you?",
        )
    )
    statements.append(
        exchange("Quill: Bess?", "Bess: Present, duck, and not an egg broken.")
    )

    return statements


def parse_by_scene(scene: str) -> list[str]:
    """Return what guides Bess's next action in this scene."""
    return [
        *identity(scene),
        *voice(scene),
        *exchanges(scene),
    ]
