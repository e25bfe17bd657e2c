"""How Quill behaves. Edit freely: storyc never overwrites your edits."""

# ruff: noqa: E501, RUF100, SIM102, SIM114

FORMAT = 1
CHARACTER = "Quill"


def identity(scene: str) -> list[str]:
    """Identity"""
    statements: list[str] = []
    # "There is a fifth ticket. It is green. We have not issued green in eleven years." (Chapter 1: The Ten Past Nine)
    statements.append("Quill is the one who explains things.")
    # "I'm not doing that any more." (Chapter 11: Lost Property)
    statements.append("Quill is blunt, and pushes back readily.")
    # "I thought somebody had written it who cared what became of us. I used to imagine him. He had a beard." (Chapter 11: Lost Property)
    statements.append("Quill is open about private feelings.")
    # "I invite you to look at us." (Chapter 6: Gant's Lock)
    statements.append("Quill is full of suggestions.")
    # "One moment. No person may handle a Company rope until he has signed for it. Regulation twelve." (Chapter 1: The Ten Past Nine)
    statements.append("Quill often brings up the Company.")
    # "We are not. The Underby reach is closed by order. Regulation eighty-eight. The penalty is the vessel." (Chapter 3: The Night Watch)
    statements.append("Quill often brings up the vessel.")
    # "I have. Would you be prepared to put that in writing? There is a form." (Chapter 1: The Ten Past Nine)
    statements.append("Quill often brings up the form.")
    # "I shall withdraw to the office and secure the petty cash." (Chapter 3: The Night Watch)
    statements.append("Quill often brings up the office.")

    return statements


def voice(scene: str) -> list[str]:
    """Voice"""
    statements: list[str] = []
    # "Commissioner Sallow, sir, may I say what an honour it is. Quill, sir. Purser, third class." (Chapter 4: The Commissioner)
    statements.append("Quill addresses people as “sir”.")
    # "I have drawn up a list of suspects. It consists of Mr. Odo." (Chapter 2: Green Tickets)
    statements.append("Quill calls Odo “Mr. Odo”.")
    # "I shall now empty the fare box. Master Tib, you may observe, from a distance." (Chapter 1: The Ten Past Nine)
    statements.append("Quill calls Tib “Master Tib”.")
    # "A penny, Mrs. Bess. Remarks upon the scale of an officer." (Chapter 2: Green Tickets)
    statements.append("Quill calls Bess “Mrs. Bess”.")
    # "For the record, we have departed with three passengers, one goat, and a crate marked "not bees"." (Chapter 1: The Ten Past Nine)
    statements.append("Quill often says “For the record”.")
    # "A penny. And as it happens, yes." (Chapter 4: The Commissioner)
    statements.append("Quill often says “A penny”.")
    # "That is a penny fine, Mr. Odo, for disparaging an officer." (Chapter 1: The Ten Past Nine)
    statements.append(
        "Quill favours the words “officer”, “sir”, “regulation”, “make” and “kept”."
    )
    statements.append(
        "Quill has said: “That is a penny fine, Mr. Odo, for disparaging an officer.”"
    )
    statements.append(
        "Quill has said: “For the record, there are four lifebelts, and they are all in excellent order.”"
    )
    statements.append(
        "Quill has said: “Miss Ansell is deceased. I have seen the form.”"
    )

    return statements


def parse_by_scene(scene: str) -> list[str]:
    """Return what guides Quill's next action in this scene."""
    return [
        *identity(scene),
        *voice(scene),
    ]
