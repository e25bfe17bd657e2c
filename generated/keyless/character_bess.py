"""How Bess behaves. Edit freely: storyc never overwrites your edits."""

# ruff: noqa: E501, RUF100, SIM102, SIM114

from storyc_runtime import exchange, in_chapters, takes_turn

FORMAT = 2
CHARACTER = "Bess"


def identity(scene: str) -> list[str]:
    """Identity"""
    statements: list[str] = []

    if not in_chapters(1, 7):
        # "There's six thousand people in Lowmarket. There's my sister's girl, with the twins." (Chapter 8: Underby)
        statements.append("Bess often brings up Lowmarket.")

    return statements


def voice(scene: str) -> list[str]:
    """Voice"""
    statements: list[str] = []

    if not in_chapters(1, 1):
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
            "Tib: Sorry. Was that a bad question?",
            "Bess: It's under us, duck, more or less. Six miles east and five fathoms down.",
        )
    )
    statements.append(
        exchange(
            "Mara: Cook, the passengers want tea.",
            "Bess: They'll have it when it's brewed, my love, and not for any shouting.",
        )
    )
    statements.append(
        exchange(
            "Tib: Aye aye, Captain. Sorry, mister! Sorry! It's a lovely hat!",
            "Bess: That was the dentist. He's been missing this boat since Easter. They say he's got a lady on the far side who's losing heart.",
        )
    )

    if not in_chapters(1, 2):
        statements.append(
            exchange(
                "Mara: Noted. Cook, pay the otter.",
                "Bess: I've done it already, my love. It's had two kippers and a go of the cocoa.",
            )
        )

    if not in_chapters(1, 3):
        statements.append(
            exchange(
                "Tib: You stole the Commissioner's biscuits?",
                "Bess: My third husband always said, never leave an office with less than you brought. He got seven years.",
            )
        )
        statements.append(exchange("Tib: I'll come!", "Bess: I'll do a pie."))

    if not in_chapters(1, 4):
        statements.append(
            exchange(
                "Odo: Only eleven times. And now it's over, and there's still the coal.",
                "Bess: Come here, handsome, I'll dab you with vinegar. Where did they get you?",
            )
        )

    if not in_chapters(1, 7):
        statements.append(
            exchange(
                "Ansell: The Deputy is staff.",
                "Bess: You'll have a hot dinner before you say another word, Winnie. I've eleven years of who's left who to get through.",
            )
        )

    if not in_chapters(1, 12):
        statements.append(
            exchange(
                "Sallow: It's moving. Why is it moving? I don't want to die.",
                "Bess: We're still on dry land, duck. Oh, look at him. Here, ginger biscuit. I hate you, but nibble it.",
            )
        )

    return statements


@takes_turn
def parse_by_scene(scene: str) -> list[str]:
    """Return what guides Bess's next action in this scene."""
    return [
        *identity(scene),
        *voice(scene),
        *exchanges(scene),
    ]
