"""How Bess behaves. Edit freely: storyc never overwrites your edits."""

# ruff: noqa: E501, RUF100, SIM102, SIM114

from storyc_runtime import check_scene

FORMAT = 1
CHARACTER = "Bess"


def identity(scene: str) -> list[str]:
    """Identity"""
    statements: list[str] = []
    # "We know you did, love." (Chapter 2: Green Tickets)
    statements.append("Bess is the one who reassures people.")
    # "Cocoa for the wheelhouse! You look peaky, Mr. Quill. Is it love, or the mince?" (Chapter 5: Not Bees)
    statements.append("Bess likes to tease.")
    # "I've a mutton pie here, Horace, and nobody to appreciate it." (Chapter 6: Gant's Lock)
    statements.append("Bess often brings up Horace.")
    # "There's six thousand people in Lowmarket. There's my sister's girl, with the twins." (Chapter 8: Underby)
    statements.append("Bess often brings up Lowmarket.")

    return statements


def personality(scene: str) -> list[str]:
    """Personality"""
    statements: list[str] = []

    question_asked = check_scene(scene, "Has someone just asked a question?")
    if question_asked is True:
        # "Well, you didn't get this from me. She had a sister, Nell. Kept the sluice at Underby." (Chapter 2: Green Tickets)
        statements.append("Bess tends to answer with facts and reasons.")
    elif question_asked is False:
        pass
    elif question_asked is None:
        statements.append(
            "If someone has just asked a question, Bess tends to answer with facts and reasons."
        )

    return statements


def voice(scene: str) -> list[str]:
    """Voice"""
    statements: list[str] = []
    # "Oh, look at him, there's nothing on him! When did you last eat, duck?" (Chapter 1: The Ten Past Nine)
    statements.append("Bess addresses people as “duck”.")
    # "Mara. Put the inkstand down, love." (Chapter 4: The Commissioner)
    statements.append("Bess calls Mara “love”.")
    # "Come and squash in by me, handsome." (Chapter 3: The Night Watch)
    statements.append("Bess calls Odo “handsome”.")
    # "I know, duck. It's the stale crusts. You may kiss my hand." (Chapter 7: The Orchard)
    statements.append("Bess often says “I know”.")
    # "Don't pay her compliments, duck. I admired her coat once and had to descale the urn." (Chapter 1: The Ten Past Nine)
    statements.append(
        "Bess favours the words “duck”, “love”, “handsome”, “ducks”, “third”, “eat”, “tell” and “husband”."
    )
    statements.append(
        "Bess has said: “Oh, look at him, there's nothing on him! When did you last eat, duck?”"
    )
    statements.append(
        "Bess has said: “When I've wiped my hands, my love. He'll shoot out like a pip otherwise.”"
    )
    statements.append(
        "Bess has said: “My third husband always said, never leave an office with less than you brought. He got seven years.”"
    )

    return statements


def parse_by_scene(scene: str) -> list[str]:
    """Return what guides Bess's next action in this scene."""
    return [
        *identity(scene),
        *personality(scene),
        *voice(scene),
    ]
