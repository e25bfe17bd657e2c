"""How Tib behaves. Edit freely: storyc never overwrites your edits."""

# ruff: noqa: E501, RUF100, SIM102, SIM114

from storyc_runtime import check_scene

FORMAT = 1
CHARACTER = "Tib"


def identity(scene: str) -> list[str]:
    """Identity"""
    statements: list[str] = []
    # "How long do otters live?" (Chapter 3: The Night Watch)
    statements.append("Tib is curious, and asks a lot of questions.")
    # "It was my fault. I should have said roof sooner. I'm really sorry." (Chapter 7: The Orchard)
    statements.append("Tib is quick to apologise.")
    # "I'm scared too. What if it all goes wrong?" (Chapter 11: Lost Property)
    statements.append("Tib is a worrier.")
    # "Tib, Captain. I've got a letter from the orphanage. It says I'm willing." (Chapter 1: The Ten Past Nine)
    statements.append("Tib often brings up the orphanage.")

    return statements


def personality(scene: str) -> list[str]:
    """Personality"""
    statements: list[str] = []

    question_asked = check_scene(scene, "Has someone just asked a question?")
    if question_asked is True:
        # "A bit, yes." (Chapter 4: The Commissioner)
        statements.append("Tib tends to answer with a yes.")
    elif question_asked is False:
        pass
    elif question_asked is None:
        statements.append(
            "If someone has just asked a question, Tib tends to answer with a yes."
        )

    kindness = check_scene(scene, "Has someone just been kind to someone?")
    if kindness is True:
        # "You did get us off, though. You're the best engineer I've ever met." (Chapter 7: The Orchard)
        statements.append("Tib tends to be warm and supportive.")
    elif kindness is False:
        pass
    elif kindness is None:
        statements.append(
            "If someone has just been kind to someone, Tib tends to be warm and supportive."
        )

    tib_took_part = check_scene(scene, "Has Tib taken part in the scene yet?")
    if tib_took_part is True:
        pass
    elif tib_took_part is False:
        # "It was my fault. I should have said roof sooner. I'm really sorry." (Chapter 7: The Orchard)
        statements.append("Tib tends to apologise.")
    elif tib_took_part is None:
        pass

    return statements


def voice(scene: str) -> list[str]:
    """Voice"""
    statements: list[str] = []
    # "Here! Sorry! I was at the wrong boat. I've been aboard it an hour." (Chapter 1: The Ten Past Nine)
    statements.append("Tib speaks in exclamations.")
    # "Aye aye, Captain! Is that the back one?" (Chapter 1: The Ten Past Nine)
    statements.append("Tib calls Mara “Captain”.")
    # "You've got very neat handwriting, Mr. Quill." (Chapter 1: The Ten Past Nine)
    statements.append("Tib calls Quill “Mr. Quill”.")
    # "Sorry, sir. Who are you, sir?" (Chapter 1: The Ten Past Nine)
    statements.append("Tib often says “Sorry”.")
    # "Aye aye, Captain. Sorry, mister! Sorry! It's a lovely hat!" (Chapter 1: The Ten Past Nine)
    statements.append("Tib often says “Aye aye”.")
    # "There's some water coming up through the floor here. Is that bad?" (Chapter 1: The Ten Past Nine)
    statements.append("Tib often says “Is that bad?”")
    # "Who, me? I only pulled it. It was the bedstead that moved." (Chapter 6: Gant's Lock)
    statements.append("Tib often says “Me?”")
    # "Sorry. Was that a bad question?" (Chapter 1: The Ten Past Nine)
    statements.append("Tib favours the words “bad”, “otter”, “teeth” and “count”.")
    statements.append(
        "Tib has said: “Aye aye, Captain. Only it's got a lot of teeth and I've gone a bit wobbly.”"
    )
    statements.append("Tib has said: “Sorry. Was that a bad question?”")
    statements.append(
        "Tib has said: “Captain? The eels are coming from Underby. If we just keep going the way they aren't...”"
    )

    order_given = check_scene(scene, "Has someone just given an order?")
    if order_given is True:
        # "Aye aye, Captain! Is that the back one?" (Chapter 1: The Ten Past Nine)
        statements.append("Tib tends to say “Aye aye”.")
    elif order_given is False:
        pass
    elif order_given is None:
        statements.append(
            "If someone has just given an order, Tib tends to say “Aye aye”."
        )

    return statements


def with_quill(scene: str) -> list[str]:
    """With Quill"""
    statements: list[str] = []

    quill_acted_last = check_scene(scene, "Did Quill act last?")
    if quill_acted_last is True:
        # "You've got very neat handwriting, Mr. Quill." (Chapter 1: The Ten Past Nine)
        statements.append("Tib tends to call Quill by name.")
    elif quill_acted_last is False:
        pass
    elif quill_acted_last is None:
        statements.append("If Quill acted last, Tib tends to call Quill by name.")

    return statements


def with_odo(scene: str) -> list[str]:
    """With Odo"""
    statements: list[str] = []

    odo_acted_last = check_scene(scene, "Did Odo act last?")
    if odo_acted_last is True:
        # "I'm so sorry, Odo." (Chapter 15: Low Water)
        statements.append("Tib tends to call Odo by name.")
    elif odo_acted_last is False:
        pass
    elif odo_acted_last is None:
        statements.append("If Odo acted last, Tib tends to call Odo by name.")

    return statements


def parse_by_scene(scene: str) -> list[str]:
    """Return what guides Tib's next action in this scene."""
    return [
        *identity(scene),
        *personality(scene),
        *voice(scene),
        *with_quill(scene),
        *with_odo(scene),
    ]
