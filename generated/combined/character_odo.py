"""How Odo behaves. Edit freely: storyc never overwrites your edits."""

# ruff: noqa: E501, RUF100, SIM102, SIM114

from storyc_runtime import (
    chance,
    check_scene,
    exchange,
    in_chapters,
    in_state,
    takes_turn,
)

FORMAT = 2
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
        *voice(scene),
        *exchanges(scene),
        *arc_of_attention_towards_bess_from(scene),
        *current_state(scene),
    ]
