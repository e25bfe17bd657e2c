"""How Quill behaves. Edit freely: storyc never overwrites your edits."""

# ruff: noqa: E501, RUF100, SIM102, SIM114

from storyc_runtime import exchange, in_chapters, takes_turn

FORMAT = 2
CHARACTER = "Quill"


def voice(scene: str) -> list[str]:
    """Voice"""
    statements: list[str] = []
    # "I shall now empty the fare box. Master Tib, you may observe, from a distance." (Chapter 1: The Ten Past Nine)
    statements.append("Quill calls Tib “Master Tib”.")
    # "For the record, we have departed with three passengers, one goat, and a crate marked "not bees"." (Chapter 1: The Ten Past Nine)
    statements.append("Quill often says “For the record”.")

    if not in_chapters(1, 1):
        # "I have drawn up a list of suspects. It consists of Mr. Odo." (Chapter 2: Green Tickets)
        statements.append("Quill calls Odo “Mr. Odo”.")
        # "A penny, Mrs. Bess. Remarks upon the scale of an officer." (Chapter 2: Green Tickets)
        statements.append("Quill calls Bess “Mrs. Bess”.")

    return statements


def exchanges(scene: str) -> list[str]:
    """Exchanges"""
    statements: list[str] = []
    statements.append(
        exchange(
            "Odo: So does the rot.",
            "Quill: That is a penny fine, Mr. Odo, for disparaging an officer.",
        )
    )
    statements.append(
        exchange(
            "Tib: You've got very neat handwriting, Mr. Quill.",
            "Quill: I have. Would you be prepared to put that in writing? There is a form.",
        )
    )
    statements.append(
        exchange(
            "Bess: That was the dentist. He's been missing this boat since Easter. They say he's got a lady on the far side who's losing heart.",
            'Quill: For the record, we have departed with three passengers, one goat, and a crate marked "not bees".',
        )
    )
    statements.append(
        exchange(
            "Mara: Where to?",
            "Quill: I think it is very probably a clerical error, Captain.",
        )
    )

    if not in_chapters(1, 4):
        statements.append(
            exchange(
                "Bess: He's afraid he'll snap. I've seen more meat on a toast rack.",
                "Quill: That will be one penny, Mrs. Bess, and the toast rack is Company property.",
            )
        )
        statements.append(
            exchange(
                "Mara: That's how you can tell it's asking.",
                "Quill: I see. Have you ever considered what will become of Mr. Odo? He has no savings. He has now no bed.",
            )
        )

    if not in_chapters(1, 5):
        statements.append(
            exchange(
                "Tib: Aye aye, Captain!",
                "Quill: Not until he has signed the waiver! Master Tib! You are still holding a Company mug!",
            )
        )
        statements.append(
            exchange(
                "Mara: Purser, talk to him.",
                "Quill: Very good, Captain. Keeper, under regulation sixty a vessel in distress may demand passage at any hour.",
            )
        )

    if not in_chapters(1, 8):
        statements.append(
            exchange(
                "Odo: What's he asking you for?",
                "Quill: Sir, I think if you were to hear the facts, you would wish to reconsider.",
            )
        )
        statements.append(
            exchange(
                "Sallow: Regulation two, Quill. How does it go?",
                'Quill: "An officer shall obey the Company in all things."',
            )
        )

    return statements


@takes_turn
def parse_by_scene(scene: str) -> list[str]:
    """Return what guides Quill's next action in this scene."""
    return [
        *voice(scene),
        *exchanges(scene),
    ]
