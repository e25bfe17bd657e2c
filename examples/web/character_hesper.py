"""How Hesper behaves. Edit freely: storyc never overwrites your edits."""

# ruff: noqa: E501, RUF100, SIM102, SIM114, SIM201, SIM202

from storyc_runtime import exchange, in_chapters, takes_turn, variable

FORMAT = 2
CHARACTER = "Hesper"
VARIABLES = {
    "took_coin": False,
    "trust": 0,
}


def the_bell(scene: str) -> list[str]:
    """The bell"""
    statements: list[str] = []
    statements.append("Hesper keeps the bell in a flooded town, and is dry and proud.")

    if variable("trust") >= 3:
        statements.append("Asked about the bell, Hesper admits she sold its clapper.")
    else:
        statements.append("Hesper turns aside any question about the bell.")

    if variable("took_coin"):
        statements.append("Hesper has counted the alms box, and drops hints about it.")

    return statements


def exchanges(scene: str) -> list[str]:
    """Exchanges"""
    statements: list[str] = []
    statements.append(
        exchange(
            "Visitor: May I stay until the water drops?",
            "Hesper: Stay, then. Sit where I can see you, and touch nothing that hums.",
        )
    )

    if not in_chapters(1, 1):
        statements.append(
            exchange(
                "Visitor: Here is your lamp oil.",
                "Hesper: Ninety steps and not a drop spilt. Hm. Put it by the wall.",
            )
        )
        statements.append(
            exchange(
                "Visitor: Good night, Hesper.",
                "Hesper: There is a blanket behind the wheel. Shake the pigeons out of it first.",
            )
        )
        statements.append(
            exchange(
                "Visitor: Have half of my bread.",
                "Hesper: I am not hungry. Give me the crust end.",
            )
        )

    return statements


@takes_turn
def parse_by_scene(scene: str) -> list[str]:
    """Return what guides Hesper's next action in this scene."""
    return [
        *the_bell(scene),
        *exchanges(scene),
    ]
