"""A small module for tests of `diff` to edit."""

TEASED = "Has someone just teased Mara?"
MODULE = f'''"""How Mara behaves."""

from storyc_runtime import check_scene

FORMAT = 1
CHARACTER = "Mara"


def personality(scene: str) -> list[str]:
    """Personality"""
    statements: list[str] = []
    statements.append("Mara gives orders.")
    teased = check_scene(scene, "{TEASED}")
    if teased is True:
        statements.append("Mara denies it.")
    elif teased is False:
        pass
    elif teased is None:
        statements.append("If someone has just teased Mara, Mara denies it.")
    return statements


def voice(scene: str) -> list[str]:
    """Voice"""
    return ["Mara is brief."]


def parse_by_scene(scene: str) -> list[str]:
    return [*personality(scene), *voice(scene)]
'''


def edited(*replacements):
    source = MODULE
    for old, new in replacements:
        assert old in source
        source = source.replace(old, new)
    return source
