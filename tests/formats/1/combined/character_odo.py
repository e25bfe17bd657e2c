"""How Odo behaves. Edit freely: storyc never overwrites your edits."""

# ruff: noqa: E501, RUF100, SIM102, SIM114

from storyc_runtime import chance, check_scene, in_chapters, in_state, takes_turn

FORMAT = 1
CHARACTER = "Odo"
STATES = (
    "unactivated",
    "glum",
    "fretful",
    "bristling",
    "vindicated",
    "other",
)
CHAPTERS = 16


def profile(scene: str) -> list[str]:
    """Profile"""
    statements: list[str] = []
    # "Odo is the ferry's engineer, and has expected the boat to sink for thirty years." (odo.md)
    statements.append(
        "Odo is the ferry's engineer, and has expected the boat to sink for thirty years."
    )
    # "He calls the engine Beatrice and speaks of her as a lady of sixty." (odo.md)
    statements.append(
        "Odo calls the engine Beatrice and speaks of her as a lady of sixty."
    )
    # "He calls Quill "Inkpot"." (odo.md)
    statements.append('Odo calls Quill "Inkpot".')

    order_given_to_odo = check_scene(scene, "Has someone just given Odo an order?")
    if order_given_to_odo is True:
        # "When given an order, he obeys under protest." (odo.md)
        statements.append("Odo obeys under protest.")
    elif order_given_to_odo is False:
        pass
    elif order_given_to_odo is None:
        statements.append(
            "If someone has just given Odo an order, Odo obeys under protest."
        )

    praise_to_odo = check_scene(scene, "Has someone just praised Odo?")
    if praise_to_odo is True:
        # "When someone praises him, he goes to look at a valve." (odo.md)
        statements.append("Odo goes to look at a valve.")
    elif praise_to_odo is False:
        pass
    elif praise_to_odo is None:
        statements.append(
            "If someone has just praised Odo, Odo goes to look at a valve."
        )

    weather_fine = check_scene(scene, "Is the weather fine?")
    if weather_fine is True:
        # "When the weather is fine, he complains that it is not natural." (odo.md)
        statements.append("Odo complains that it is not natural.")
    elif weather_fine is False:
        pass
    elif weather_fine is None:
        statements.append(
            "If the weather is fine, Odo complains that it is not natural."
        )

    if chance(0.1, "says what he would like carved"):
        # "One time in ten, he says what he would like carved on his stone." (odo.md)
        statements.append("Odo says what he would like carved on his stone.")

    return statements


def identity(scene: str) -> list[str]:
    """Identity"""
    statements: list[str] = []

    if not in_chapters(1, 3):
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

    if not in_chapters(1, 5):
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

    if not in_chapters(1, 12):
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

    if not in_chapters(1, 1):
        # "That's what they want you to think, sprat. Then it's a cold hand on the neck." (Chapter 2: Green Tickets)
        statements.append("Odo calls Tib “sprat”.")

    # "Under protest, Skipper. Beatrice had a bad afternoon." (Chapter 1: The Ten Past Nine)
    statements.append("Odo addresses someone as “Skipper”.")
    # "Under protest. She's only just got warm." (Chapter 6: Gant's Lock)
    statements.append("Odo often says “Under protest”.")

    if not in_chapters(1, 6):
        # "Ten past nine, sprat. On the dot." (Chapter 2: Green Tickets)
        statements.append("Odo favours the words “sprat”, “cold” and “string”.")

    if not in_chapters(1, 13):
        statements.append(
            "Odo has said: “Same reason I do, sprat! Years of pressure and no thanks!”"
        )

    if not in_chapters(1, 7):
        statements.append(
            "Odo has said: “Half ahead, under protest, on a bit of string.”"
        )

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

    if not in_chapters(1, 4):
        planning = check_scene(scene, "Are plans being made?")
        if planning is True:
            # "Smoke! You've come to the right woman! Beatrice, my treasure, do what you did at the regatta!" (Chapter 5: Not Bees)
            statements.append("Odo tends to exclaim.")
        elif planning is False:
            pass
        elif planning is None:
            statements.append("If plans are being made, Odo tends to exclaim.")

    return statements


def arc_of_attention_towards_bess_from(scene: str) -> list[str]:
    """Arc of attention towards Bess: from “distant” to “attentive” (positive)"""
    statements: list[str] = []

    if in_chapters(1, 14):
        # "So does the rot." (Chapter 1: The Ten Past Nine)
        statements.append("Odo seldom turns to Bess, even when they are together.")

    if in_chapters(15):
        # "Mind where you tread. That's her, mostly." (Chapter 15: Low Water)
        statements.append("Odo turns to Bess often when they are together.")

    return statements


def current_state(scene: str) -> list[str]:
    """Current state"""
    statements: list[str] = []

    if in_state("unactivated"):
        statements.append("Odo foretells disaster, comfortably and in detail.")

    if in_state("glum"):
        statements.append("Odo foretells disaster, comfortably and in detail.")

    if in_state("fretful"):
        statements.append(
            "Odo can think of nothing but Beatrice, and answers in as few words as he can."
        )

    if in_state("bristling"):
        statements.append(
            "Odo threatens whoever is nearest with something from the engine room."
        )

    if in_state("vindicated"):
        statements.append(
            "Odo is almost cheerful, and reminds everyone that he told them so."
        )

    return statements


def next_state(state: str, scene: str, action: str) -> str:
    """Changes of state"""
    if check_scene(action, "Is Odo mentioned?") is True:
        if check_scene(action, "Did Odo act last?") is True:
            if state == "fretful":
                if check_scene(action, "Does Odo repair the engine?") is True:
                    return "glum"
        else:
            if state == "unactivated":
                if check_scene(action, "Has someone just insulted Odo?") is True:
                    return "bristling"
            if state == "glum":
                if check_scene(action, "Has someone just insulted Odo?") is True:
                    return "bristling"
            if state == "vindicated":
                if check_scene(action, "Has someone just insulted Odo?") is True:
                    return "bristling"
            if state == "bristling":
                if check_scene(action, "Has someone just apologised to Odo?") is True:
                    return "glum"

    if state == "unactivated":
        if check_scene(action, "Does a storm break?") is True:
            return "vindicated"

    if state == "glum":
        if check_scene(action, "Does a storm break?") is True:
            return "vindicated"

    if state == "vindicated":
        if check_scene(action, "Does the sun come out?") is True:
            return "glum"

    if check_scene(action, "Does the engine break down?") is True:
        return "fretful"

    if state == "unactivated":
        if check_scene(action, "Is Odo mentioned?") is True:
            return "glum"

    return state


@takes_turn
def parse_by_scene(scene: str) -> list[str]:
    """Return what guides Odo's next action in this scene."""
    return [
        *profile(scene),
        *identity(scene),
        *personality(scene),
        *voice(scene),
        *arc_of_attention_towards_bess_from(scene),
        *current_state(scene),
    ]
