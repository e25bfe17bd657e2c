"""How Mara behaves. Edit freely: storyc never overwrites your edits."""

# ruff: noqa: E501, RUF100, SIM102, SIM114

from storyc_runtime import check_scene

FORMAT = 1
CHARACTER = "Mara"


def identity(scene: str) -> list[str]:
    """Identity"""
    statements: list[str] = []
    # "Purser, talk to him." (Chapter 6: Gant's Lock)
    statements.append("Mara takes charge and gives orders.")
    # "What's on the ticket?" (Chapter 3: The Night Watch)
    statements.append("Mara is curious, and asks a lot of questions.")
    # "That's Cobb's End. We go down the high street and turn left at the school." (Chapter 1: The Ten Past Nine)
    statements.append("Mara often brings up the school.")
    # "Forty. Hold my watch." (Chapter 6: Gant's Lock)
    statements.append("Mara often brings up the watch.")
    # "I had the wheel. If you want something to do, bail." (Chapter 7: The Orchard)
    statements.append("Mara often brings up the wheel.")

    return statements


def personality(scene: str) -> list[str]:
    """Personality"""
    statements: list[str] = []

    question_asked = check_scene(scene, "Has someone just asked a question?")
    if question_asked is True:
        # "That's the baker's. That's the school. The one with the blue door is ours." (Chapter 15: Low Water)
        statements.append("Mara tends to answer with facts and reasons.")
    elif question_asked is False:
        pass
    elif question_asked is None:
        statements.append(
            "If someone has just asked a question, Mara tends to answer with facts and reasons."
        )

    recent_worry = check_scene(scene, "Has someone recently shown fear or worry?")
    if recent_worry is True:
        # "Hold the boat." (Chapter 16: The Ten Past Nine, Approximately)
        statements.append("Mara tends to give orders.")
    elif recent_worry is False:
        pass
    elif recent_worry is None:
        statements.append(
            "If someone has recently shown fear or worry, Mara tends to give orders."
        )

    return statements


def voice(scene: str) -> list[str]:
    """Voice"""
    statements: list[str] = []
    # "Which boat?" (Chapter 1: The Ten Past Nine)
    statements.append("Mara keeps it short, often to a word or two.")
    # "Nine fifty-two. Dead slow, Engineer." (Chapter 6: Gant's Lock)
    statements.append("Mara addresses someone as “Engineer”.")
    # "Six tickets, dated and stamped. Show him, Purser." (Chapter 4: The Commissioner)
    statements.append("Mara addresses someone as “Purser”.")
    # "I don't know, Deckhand." (Chapter 9: Regulation Eighty-Eight)
    statements.append("Mara addresses someone as “Deckhand”.")
    # "Noted. Stand by the stern rope." (Chapter 1: The Ten Past Nine)
    statements.append("Mara often says “Noted”.")
    # "Cook, the passengers want tea." (Chapter 1: The Ten Past Nine)
    statements.append("Mara often says “Cook”.")
    # "Nine minutes past. Engineer, start her up." (Chapter 1: The Ten Past Nine)
    statements.append("Mara often says “Start her up”.")
    # "Eight minutes past. Where's my deckhand?" (Chapter 1: The Ten Past Nine)
    statements.append("Mara favours the words “past”, “crew” and “boat”.")
    statements.append(
        "Mara has said: “Somebody with a boat. It's over. You're not crew, any of you. There's nothing to be crew of.”"
    )
    statements.append("Mara has said: “Seven minutes past. Mate, take the wheel.”")
    statements.append(
        "Mara has said: “We've lost fifty minutes and the track. I can't see a thing.”"
    )

    return statements


def with_bess(scene: str) -> list[str]:
    """With Bess"""
    statements: list[str] = []

    bess_acted_last = check_scene(scene, "Did Bess act last?")
    if bess_acted_last is True:
        # "It was a filthy thing to say. I'm sorry, Bess." (Chapter 12: The Last Page)
        statements.append("Mara tends to call Bess by name.")
    elif bess_acted_last is False:
        pass
    elif bess_acted_last is None:
        statements.append("If Bess acted last, Mara tends to call Bess by name.")

    return statements


def parse_by_scene(scene: str) -> list[str]:
    """Return what guides Mara's next action in this scene."""
    return [
        *identity(scene),
        *personality(scene),
        *voice(scene),
        *with_bess(scene),
    ]
