"""How Ansell behaves. Edit freely: storyc never overwrites your edits."""

# ruff: noqa: E501, RUF100, SIM102, SIM114

from storyc_runtime import exchange

FORMAT = 2
CHARACTER = "Ansell"


def exchanges(scene: str) -> list[str]:
    """Exchanges"""
    statements: list[str] = []
    statements.append(
        exchange(
            "Mara: And after the bell?",
            "Ansell: She went back to try the chain again. There is one more page, Captain. It is addressed to you.",
        )
    )
    statements.append(
        exchange(
            'Quill: I kept that one. I\'ve shortened it a bit. It just says "shall be carried".',
            "Ansell: I passed the statue, Captain. They have given her a saw. It is a good likeness, and you have kept it very nicely.",
        )
    )
    statements.append(
        exchange(
            "Bess: You'll have a hot dinner before you say another word, Winnie. I've eleven years of who's left who to get through.",
            "Ansell: Captain, you brought that boat through Pargeter's in fog. Your sister always said you were the best pilot on the river.",
        )
    )
    statements.append(
        exchange(
            "Mara: Then why wasn't it?",
            "Ansell: One cannot charge a toll on a field. Come up. I have something in Left Luggage for you.",
        )
    )
    statements.append(
        exchange(
            "Odo: Twenty-nine inches?",
            "Ansell: That was Tuesday. This evening it was sixty-four.",
        )
    )
    statements.append(
        exchange(
            "Mara: Don't. There's nine parishes want shovelling. Somebody give him a spade.",
            "Ansell: The finding against your sister is to be struck out. They are talking of a statue.",
        )
    )
    statements.append(
        exchange(
            'Bess: "He says it would spoil the Company\'s duck shooting. Eight. Have broken two saws. Going to ring the bell and get them out."',
            "Ansell: The telegram is pinned to the page. She rang for two hours. Four hundred people reached your boat because of it.",
        )
    )
    statements.append(exchange("Mara: We are.", "Ansell: It is a quarter to two."))

    return statements


def parse_by_scene(scene: str) -> list[str]:
    """Return what guides Ansell's next action in this scene."""
    return [*exchanges(scene)]
