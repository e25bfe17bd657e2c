"""How Quill behaves. Edit freely: storyc never overwrites your edits."""

# ruff: noqa: E501, RUF100, SIM102, SIM114

from storyc_runtime import exchange

FORMAT = 2
CHARACTER = "Quill"


def voice(scene: str) -> list[str]:
    """Voice"""
    statements: list[str] = []
    # "I have drawn up a list of suspects. It consists of Mr. Odo." (Chapter 2: Green Tickets)
    statements.append("Quill calls Odo “Mr. Odo”.")
    # "I shall now empty the fare box. Master Tib, you may observe, from a distance." (Chapter 1: The Ten Past Nine)
    statements.append("Quill calls Tib “Master Tib”.")
    # "A penny, Mrs. Bess. Remarks upon the scale of an officer." (Chapter 2: Green Tickets)
    statements.append("Quill calls Bess “Mrs. Bess”.")
    # "For the record, we have departed with three passengers, one goat, and a crate marked "not bees"." (Chapter 1: The Ten Past Nine)
    statements.append("Quill often says “For the record”.")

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
            "Tib: Aye aye, Captain!",
            "Quill: Not until he has signed the waiver! Master Tib! You are still holding a Company mug!",
        )
    )
    statements.append(
        exchange(
            "Mara: There is no other way. Why?",
            "Quill: For the record, I merely thought it would be scenic.",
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
            "Mara: Purser, talk to him.",
            "Quill: Very good, Captain. Keeper, under regulation sixty a vessel in distress may demand passage at any hour.",
        )
    )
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
    statements.append(
        exchange(
            "Sallow: Regulation two, Quill. How does it go?",
            'Quill: "An officer shall obey the Company in all things."',
        )
    )
    statements.append(
        exchange(
            "Odo: What's he asking you for?",
            "Quill: Sir, I think if you were to hear the facts, you would wish to reconsider.",
        )
    )
    statements.append(
        exchange(
            "Ansell: She was the only person in the Company who was awake.",
            "Quill: There must be some mistake. The tribunal... may I see the stamp?",
        )
    )
    statements.append(
        exchange(
            "Tib: But you hate danger. You always go and count something.",
            "Quill: I'm terrified, Tib. I thought I'd try doing it anyway and see what happens.",
        )
    )

    return statements


def parse_by_scene(scene: str) -> list[str]:
    """Return what guides Quill's next action in this scene."""
    return [
        *voice(scene),
        *exchanges(scene),
    ]
