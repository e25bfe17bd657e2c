"""How Mara behaves. Edit freely: storyc never overwrites your edits."""

# ruff: noqa: E501, RUF100, SIM102, SIM114

from storyc_runtime import exchange

FORMAT = 2
CHARACTER = "Mara"


def exchanges(scene: str) -> list[str]:
    """Exchanges"""
    statements: list[str] = []
    statements.append(
        exchange(
            "Quill: Eleven pounds and fourpence. Fivepence, with the Inkpot.",
            "Mara: Nine minutes past. Engineer, start her up.",
        )
    )
    statements.append(
        exchange(
            "Odo: Four. Four, honest.",
            "Mara: Then he can have two. Cook, take the wheel.",
        )
    )
    statements.append(exchange("Tib: Eight.", "Mara: How many crew behind you?"))
    statements.append(
        exchange("Bess: There she is.", "Mara: Deckhand. I told you to go home.")
    )
    statements.append(
        exchange(
            "Odo: Look at her, she's misting up. Soft as a boiled turnip, our Skipper.",
            "Mara: Noted, Engineer. Start her up.",
        )
    )
    statements.append(
        exchange(
            "Odo: It's a symptom. She'll be gone by the weekend.",
            "Mara: Seven minutes past. Mate, take the wheel.",
        )
    )
    statements.append(
        exchange(
            "Bess: Oh, Mr. Quill. Oh, you never.",
            "Mara: Purser. Keep that key in your pocket.",
        )
    )
    statements.append(
        exchange(
            "Quill: For the record, Captain, it chiefly concerned stationery.",
            "Mara: Noted. Engineer, how much coal have we got that the Company doesn't know about?",
        )
    )
    statements.append(
        exchange("Tib: What time do we do it?", "Mara: I don't know, Deckhand.")
    )
    statements.append(
        exchange(
            "Bess: We know you did, love.",
            "Mara: So nobody's there, nobody's writing, and nobody's calling. Engineer, I want two more knots past the gasworks.",
        )
    )
    statements.append(
        exchange(
            "Sallow: Captain. Forgive me if I stay on the bank. What a long way you are from your timetable.",
            "Mara: The Barrage is cracked. Five feet and opening. You read those numbers, and you knew.",
        )
    )
    statements.append(
        exchange("Tib: A bit, yes.", "Mara: Nobody's breaking up my boat.")
    )

    return statements


def parse_by_scene(scene: str) -> list[str]:
    """Return what guides Mara's next action in this scene."""
    return [*exchanges(scene)]
