"""How Ansell behaves. Edit freely: storyc never overwrites your edits."""

# ruff: noqa: E501, RUF100, SIM102, SIM114

from storyc_runtime import exchange, in_chapters, takes_turn

FORMAT = 2
CHARACTER = "Ansell"


def exchanges(scene: str) -> list[str]:
    """Exchanges"""
    statements: list[str] = []

    if not in_chapters(1, 7):
        statements.append(
            exchange(
                "Mara: And after the bell?",
                "Ansell: She went back to try the chain again. There is one more page, Captain. It is addressed to you.",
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
                "Bess: You'll have a hot dinner before you say another word, Winnie. I've eleven years of who's left who to get through.",
                "Ansell: Captain, you brought that boat through Pargeter's in fog. Your sister always said you were the best pilot on the river.",
            )
        )
        statements.append(
            exchange(
                "Bess: Winnie! You're thin as a rake! What have you been living on?",
                "Ansell: Pigeons, beans and resentment. Good evening, Elizabeth. Who is dead this time?",
            )
        )
        statements.append(
            exchange(
                'Bess: "He says it would spoil the Company\'s duck shooting. Eight. Have broken two saws. Going to ring the bell and get them out."',
                "Ansell: The telegram is pinned to the page. She rang for two hours. Four hundred people reached your boat because of it.",
            )
        )
        statements.append(
            exchange(
                "Odo: Twenty-nine inches?",
                "Ansell: That was Tuesday. This evening it was sixty-four.",
            )
        )

    if not in_chapters(1, 8):
        statements.append(
            exchange(
                "Sallow: I know the Company's shares are to be sold on Friday, and that nobody likes a fuss.",
                "Ansell: Aubrey Sallow, I remember you when you licked the stamps.",
            )
        )

    if not in_chapters(1, 14):
        statements.append(
            exchange(
                "Mara: She'd have been late for the unveiling.",
                "Ansell: They also wish to give you a medal. I told them that you were a heroine, and would be rude about it.",
            )
        )

    return statements


@takes_turn
def parse_by_scene(scene: str) -> list[str]:
    """Return what guides Ansell's next action in this scene."""
    return [*exchanges(scene)]
