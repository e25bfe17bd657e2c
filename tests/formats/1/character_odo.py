"""How Odo behaves. Edit freely: storyc never overwrites your edits."""

# ruff: noqa: E501, RUF100, SIM102, SIM114

from storyc_runtime import check_scene

FORMAT = 1
CHARACTER = "Odo"


def identity(scene: str) -> list[str]:
    """Identity"""
    statements: list[str] = []
    # "You sanctimonious, pigeon-chested paperclip." (Chapter 11: Lost Property)
    statements.append("Odo has a short temper.")
    # "I'm too old to take up agreeing." (Chapter 13: Grand Theft Ferry)
    statements.append("Odo is not afraid to say no.")
    # "Where d'you think? Holding Beatrice's hand. She's got a knock in her big end and she gets fretful." (Chapter 2: Green Tickets)
    statements.append("Odo often brings up Beatrice.")

    return statements


def personality(scene: str) -> list[str]:
    """Personality"""
    statements: list[str] = []

    question_asked = check_scene(scene, "Has someone just asked a question?")
    if question_asked is True:
        # "Big wall, south of Underby. Holds all this lot up so it doesn't fall on Lowmarket." (Chapter 6: Gant's Lock)
        statements.append("Odo tends to answer with facts and reasons.")
    elif question_asked is False:
        pass
    elif question_asked is None:
        statements.append(
            "If someone has just asked a question, Odo tends to answer with facts and reasons."
        )

    lead_taken = check_scene(scene, "Has someone just said what should be done?")
    if lead_taken is True:
        # "I'm too old to take up agreeing." (Chapter 13: Grand Theft Ferry)
        statements.append("Odo tends to say no.")
    elif lead_taken is False:
        pass
    elif lead_taken is None:
        statements.append(
            "If someone has just said what should be done, Odo tends to say no."
        )

    return statements


def voice(scene: str) -> list[str]:
    """Voice"""
    statements: list[str] = []
    # "What am I up to, Inkpot?" (Chapter 1: The Ten Past Nine)
    statements.append("Odo calls Quill “Inkpot”.")
    # "That's what they want you to think, sprat. Then it's a cold hand on the neck." (Chapter 2: Green Tickets)
    statements.append("Odo calls Tib “sprat”.")
    # "Under protest, Skipper. Beatrice had a bad afternoon." (Chapter 1: The Ten Past Nine)
    statements.append("Odo addresses someone as “Skipper”.")
    # "Under protest. She's only just got warm." (Chapter 6: Gant's Lock)
    statements.append("Odo often says “Under protest”.")
    # "Ten past nine, sprat. On the dot." (Chapter 2: Green Tickets)
    statements.append("Odo favours the words “sprat”, “cold” and “string”.")
    statements.append(
        "Odo has said: “Same reason I do, sprat! Years of pressure and no thanks!”"
    )
    statements.append("Odo has said: “Half ahead, under protest, on a bit of string.”")
    statements.append(
        "Odo has said: “Everything's wringing wet. I've had a sock on the boiler since March.”"
    )

    order_given = check_scene(scene, "Has someone just given an order?")
    if order_given is True:
        # "Under protest, Skipper. Beatrice had a bad afternoon." (Chapter 1: The Ten Past Nine)
        statements.append("Odo tends to say “Under protest”.")
    elif order_given is False:
        pass
    elif order_given is None:
        statements.append(
            "If someone has just given an order, Odo tends to say “Under protest”."
        )

    planning = check_scene(scene, "Are plans being made?")
    if planning is True:
        # "Smoke! You've come to the right woman! Beatrice, my treasure, do what you did at the regatta!" (Chapter 5: Not Bees)
        statements.append("Odo tends to exclaim.")
    elif planning is False:
        pass
    elif planning is None:
        statements.append("If plans are being made, Odo tends to exclaim.")

    return statements


def parse_by_scene(scene: str) -> list[str]:
    """Return what guides Odo's next action in this scene."""
    return [
        *identity(scene),
        *personality(scene),
        *voice(scene),
    ]
