"""How Sallow behaves. Edit freely: storyc never overwrites your edits."""

# ruff: noqa: E501, RUF100, SIM102, SIM114

from storyc_runtime import exchange, in_chapters, takes_turn

FORMAT = 2
CHARACTER = "Sallow"


def voice(scene: str) -> list[str]:
    """Voice"""
    statements: list[str] = []

    if not in_chapters(1, 3):
        # "Captain! And the dear old crew of the dear old Occasionally." (Chapter 4: The Commissioner)
        statements.append("Sallow speaks in exclamations.")

    return statements


def exchanges(scene: str) -> list[str]:
    """Exchanges"""
    statements: list[str] = []

    if not in_chapters(1, 3):
        statements.append(
            exchange(
                "Odo: You don't ask that about a lady.",
                "Sallow: Only we have a survey coming up, and the breaker's yard pays so well for iron.",
            )
        )
        statements.append(
            exchange(
                "Quill: Commissioner Sallow, sir, may I say what an honour it is. Quill, sir. Purser, third class.",
                "Sallow: Quill, of course. Those wonderfully thorough reports. We use them to hold the door.",
            )
        )

    if not in_chapters(1, 8):
        statements.append(
            exchange(
                "Quill: The furnace papers, sir?",
                "Sallow: The vessel is forfeit. Tow her to the breaker's yard, and have somebody take a hammer to that engine.",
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
                "Mara: Purser. Keep that key in your pocket.",
                "Sallow: Regulation two, Quill. How does it go?",
            )
        )
        statements.append(
            exchange(
                "Mara: Commissioner. There's a page in that book that's mine. I haven't read it.",
                "Sallow: Then you'll hardly miss it.",
            )
        )

    if not in_chapters(1, 12):
        statements.append(
            exchange(
                "Odo: Let's not go mad.",
                "Sallow: Then I shall come aboard and take the wheel myself!",
            )
        )
        statements.append(
            exchange(
                "Quill: Twelve. You've also given the clerks a rise.",
                "Sallow: There is a dead woman reading my telegrams aloud in the market square! Come down here this instant!",
            )
        )

    if not in_chapters(1, 13):
        statements.append(
            exchange(
                "Tib: If we pull now, he'll go through with the gates!",
                "Sallow: Pull, woman! He's only a purser!",
            )
        )

    if not in_chapters(1, 14):
        statements.append(
            exchange(
                "Quill: Out you come, Aubrey. Bring your bucket.",
                "Sallow: I may have made errors. I am prepared to express regret.",
            )
        )

    return statements


@takes_turn
def parse_by_scene(scene: str) -> list[str]:
    """Return what guides Sallow's next action in this scene."""
    return [
        *voice(scene),
        *exchanges(scene),
    ]
