"""How Sallow behaves. Edit freely: storyc never overwrites your edits."""

# ruff: noqa: E501, RUF100, SIM102, SIM114

from storyc_runtime import exchange

FORMAT = 2
CHARACTER = "Sallow"


def voice(scene: str) -> list[str]:
    """Voice"""
    statements: list[str] = []
    # "Captain! And the dear old crew of the dear old Occasionally." (Chapter 4: The Commissioner)
    statements.append("Sallow speaks in exclamations.")

    return statements


def exchanges(scene: str) -> list[str]:
    """Exchanges"""
    statements: list[str] = []
    statements.append(
        exchange(
            "Quill: The furnace papers, sir?",
            "Sallow: The vessel is forfeit. Tow her to the breaker's yard, and have somebody take a hammer to that engine.",
        )
    )
    statements.append(
        exchange(
            "Odo: Let's not go mad.",
            "Sallow: Then I shall come aboard and take the wheel myself!",
        )
    )
    statements.append(
        exchange(
            "Quill: Commissioner Sallow, sir, may I say what an honour it is. Quill, sir. Purser, third class.",
            "Sallow: Quill, of course. Those wonderfully thorough reports. We use them to hold the door.",
        )
    )
    statements.append(
        exchange(
            "Gant: It wasn't my doing, Bess! They've been here since three! They've sat on my harmonium!",
            "Sallow: Captain. Forgive me if I stay on the bank. What a long way you are from your timetable.",
        )
    )
    statements.append(
        exchange(
            "Mara: I was moving it.",
            "Sallow: The reach stays closed. By the way, how old is that engine of yours?",
        )
    )
    statements.append(
        exchange(
            "Tib: If we pull now, he'll go through with the gates!",
            "Sallow: Pull, woman! He's only a purser!",
        )
    )
    statements.append(
        exchange(
            "Quill: Sir, I think if you were to hear the facts, you would wish to reconsider.",
            "Sallow: Your telegram was so helpful. All of them have been. The safe, please.",
        )
    )
    statements.append(
        exchange(
            "Quill: Twelve. You've also given the clerks a rise.",
            "Sallow: There is a dead woman reading my telegrams aloud in the market square! Come down here this instant!",
        )
    )
    statements.append(
        exchange(
            'Quill: "An officer shall obey the Company in all things."',
            "Sallow: And who took you in, when nobody else had called for you?",
        )
    )
    statements.append(
        exchange(
            "Quill: Out you come, Aubrey. Bring your bucket.",
            "Sallow: I may have made errors. I am prepared to express regret.",
        )
    )

    return statements


def parse_by_scene(scene: str) -> list[str]:
    """Return what guides Sallow's next action in this scene."""
    return [
        *voice(scene),
        *exchanges(scene),
    ]
