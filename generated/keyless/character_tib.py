"""How Tib behaves. Edit freely: storyc never overwrites your edits."""

# ruff: noqa: E501, RUF100, SIM102, SIM114

from storyc_runtime import exchange, in_chapters, takes_turn

FORMAT = 2
CHARACTER = "Tib"


def voice(scene: str) -> list[str]:
    """Voice"""
    statements: list[str] = []
    # "Tib, Captain. I've got a letter from the orphanage. It says I'm willing." (Chapter 1: The Ten Past Nine)
    statements.append("Tib calls Mara “Captain”.")
    # "You've got very neat handwriting, Mr. Quill." (Chapter 1: The Ten Past Nine)
    statements.append("Tib calls Quill “Mr. Quill”.")
    # "Aye aye, Captain! Is that the back one?" (Chapter 1: The Ten Past Nine)
    statements.append("Tib often says “Aye aye”.")
    # "There's some water coming up through the floor here. Is that bad?" (Chapter 1: The Ten Past Nine)
    statements.append("Tib often says “Is that bad?”")

    return statements


def exchanges(scene: str) -> list[str]:
    """Exchanges"""
    statements: list[str] = []
    statements.append(
        exchange(
            "Mara: Noted. Stand by the stern rope.",
            "Tib: Aye aye, Captain! Is that the back one?",
        )
    )
    statements.append(
        exchange(
            "Mara: We leave at ten past. Cast off.",
            "Tib: Aye aye, Captain. Sorry, mister! Sorry! It's a lovely hat!",
        )
    )
    statements.append(
        exchange(
            "Bess: Well, I had it from the postmistress that he went into insurance. His mother's never got over it.",
            "Tib: There's some water coming up through the floor here. Is that bad?",
        )
    )
    statements.append(
        exchange(
            "Quill: I shall now empty the fare box. Master Tib, you may observe, from a distance.",
            "Tib: You've got very neat handwriting, Mr. Quill.",
        )
    )

    if not in_chapters(1, 2):
        statements.append(
            exchange(
                "Mara: Deckhand, read me that collar.",
                "Tib: Aye aye, Captain. Only it's got a lot of teeth and I've gone a bit wobbly.",
            )
        )

    if not in_chapters(1, 3):
        statements.append(
            exchange(
                "Odo: Went like lard, didn't he?",
                "Tib: Fourteen, fifteen, seventeen, twenty, twenty-four, twenty-nine. It's going up faster all the time. Is that bad?",
            )
        )

    if not in_chapters(1, 4):
        statements.append(
            exchange(
                "Bess: You stood like a rock, Tib. Here's a jam tart for the shock.",
                "Tib: Did I? I think I was just too stiff to fall over. I'm sorry about the crate.",
            )
        )

    if not in_chapters(1, 5):
        statements.append(
            exchange(
                "Quill: Whom did you meet?",
                "Tib: Eels! Hundreds, Mr. Quill, all going west. They shouldn't be moving till the autumn. They only do that when the water's wrong.",
            )
        )

    if not in_chapters(1, 7):
        statements.append(
            exchange(
                "Quill: That is the most beautiful thing I have ever heard.",
                "Tib: Hello, miss. I like your otter. Sorry we're late. What are the numbers?",
            )
        )

    if not in_chapters(1, 12):
        statements.append(
            exchange("Odo: She's not speaking to me.", "Tib: Do the song, Odo.")
        )

    if not in_chapters(1, 13):
        statements.append(
            exchange("Mara: Good work.", "Tib: Was it? It's the eels, really.")
        )

    return statements


@takes_turn
def parse_by_scene(scene: str) -> list[str]:
    """Return what guides Tib's next action in this scene."""
    return [
        *voice(scene),
        *exchanges(scene),
    ]
